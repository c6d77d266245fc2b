"""Values in the unit that suits them, with the digits that their intervals deserve."""

import math
from typing import NamedTuple

from pkbench.figures.model import Measure, Value

_TIMES = ((1e9, "s"), (1e6, "ms"), (1e3, "µs"))
_PREFIXES = ((1e9, "G"), (1e6, "M"), (1e3, "k"))
_USUAL_DIGITS, _MOST_DIGITS = 3, 5


class Unit(NamedTuple):
    """A unit for display. `size` is how many of the raw values make one."""

    size: float
    name: str

    def after(self, number: str) -> str:
        return f"{number}{self.name}" if self.name in ("", "×", "%") else f"{number} {self.name}"

    def titled(self, title: str) -> str:
        return title if self.name in ("", "×") else f"{title} ({self.name})"


def unit_for(measure: Measure, magnitude: float) -> Unit:
    """The largest unit in which this magnitude is at least one."""
    raw = measure.unit
    if raw == "%":
        return Unit(0.01, raw)
    scalable = raw == "B" or raw.endswith("/s")
    larger = _TIMES if raw == "ns" else [(size, prefix + raw) for size, prefix in _PREFIXES if scalable]
    return next((Unit(size, name) for size, name in larger if abs(magnitude) >= size * 0.9995), Unit(1, raw))


def digits_of(one: Value, unit: Unit) -> tuple[str, str | None]:
    """The value and its interval, without the unit. They get more digits where three would hide a difference."""
    if one.low is None or one.high is None or one.low == one.high:
        return _rounded(one.value / unit.size, _USUAL_DIGITS), None
    for digits in range(_USUAL_DIGITS, _MOST_DIGITS + 1):
        value, low, high = (_rounded(number / unit.size, digits) for number in (one.value, one.low, one.high))
        # A ratio that is surely not 1 must not read as if it could be.
        touches_one = unit.name == "×" and not one.low <= 1 <= one.high and 1 in (float(low), float(high))
        if low != high and not touches_one:
            break
    return value, f"{low} to {high}"


def amount_of(one: Value, measure: Measure) -> tuple[str, str | None]:
    """The value with its own unit, and its interval in that unit."""
    unit = unit_for(measure, one.value)
    value, interval = digits_of(one, unit)
    return unit.after(value), interval


def _rounded(number: float, digits: int) -> str:
    if number and not 1e-6 <= abs(number) < 1e12:
        return f"{number:.{digits - 1}e}"
    power = math.floor(math.log10(abs(float(f"{number:.{digits}g}")))) if number else digits
    return f"{number:.{max(0, digits - 1 - power)}f}"
