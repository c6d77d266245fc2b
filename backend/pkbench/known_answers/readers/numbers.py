"""The little arithmetic that it takes to turn a file's numbers into questions."""

from collections.abc import Mapping
from typing import Any


def padded(number: int, bits: int) -> str:
    """Hex for the bytes that hold so many bits; longer only if the number does not fit."""
    return f"{number:0{(bits + 7) // 8 * 2}x}"


def is_on_curve(x: int, y: int, curve: Mapping[str, Any]) -> bool:
    p = int(curve["p"], 16)
    coefficients = (curve["A"], "1", "0") if curve["form"] == "montgomery" else ("0", curve["a"], curve["b"])
    a2, a4, a6 = (int(digits, 16) for digits in coefficients)
    return x < p and y < p and (y * y - x**3 - a2 * x * x - a4 * x - a6) % p == 0
