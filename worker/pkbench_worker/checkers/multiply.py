from collections.abc import Mapping
from typing import Any

import gmpy2

from pkbench_worker.checkers.checker import Checker
from pkbench_worker.checkers.curves import Curve
from pkbench_worker.checkers.seeded import seeded_below, seeded_bits

LONGEST_MESSAGE = 1 << 24


def alternating_bits(length: int) -> int:
    return int(("10" * length)[:length], 2)


class MultiplyChecker(Checker):
    phases = ("multiply",)

    def __init__(self, request: Mapping[str, Any], curve: Curve) -> None:
        super().__init__()
        self.item_count = request["message_length"]
        self._curve = curve
        self._seed: int = request["seed"]
        self._options: Mapping[str, Any] = request.get("options", {})

    def is_right(self, phase: str, index: int, item: bytes) -> bool:
        expected = self._expected(index)
        return item in (expected, expected[: self._curve.field_bytes])  # Some libraries give x only.

    def _expected(self, index: int) -> bytes:
        curve = self._curve
        # Base i is this multiple of the generator, so every point below takes one multiplication.
        base = seeded_below("point", self._seed, 0, curve.order - LONGEST_MESSAGE) + index
        operation = self._options.get("operation", "multiply")
        if operation.startswith("field"):
            x, y = curve.multiply(base, curve.generator) or (0, 0)
            results = {
                "field-add": x + y,
                "field-multiply": x * y,
                "field-invert": gmpy2.powmod(x, curve.p - 2, curve.p),
            }
            return curve.element_bytes(results[operation])
        multiples = {
            "multiply": self._scalar(index) * (1 if self._options.get("base") == "fixed" else base),
            "point-double": 4 * base,
            "point-add": 2 * base + 2 * (base + 1),
        }
        return curve.to_bytes(curve.multiply(multiples[operation] % curve.order, curve.generator))

    def _scalar(self, index: int) -> int:
        alternating = self._options.get("scalars") == "alternating"
        if self._curve.name == "Curve25519":
            scalar = alternating_bits(255) if alternating else seeded_bits("scalar", self._seed, index, 255)
            return scalar & ~7 | 1 << 254
        order = self._curve.order
        return (
            alternating_bits(order.bit_length() - 1)
            if alternating
            else seeded_below("scalar", self._seed, index, order)
        )
