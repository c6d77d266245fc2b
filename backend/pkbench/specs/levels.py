"""Security levels: the one that a case reaches, and the size that reaches one."""

from pkbench.catalogue.schema import Algorithm, Value, holds
from pkbench.specs.parameters import Axes


def level_of(axes: Axes, algorithm: Algorithm) -> int | None:
    return next((level.bits for level in algorithm.security_levels if holds(level.when, axes)), None)


def usual_size(algorithm: Algorithm, bits: int) -> dict[str, Value] | None:
    """The axes of the smallest usual size that reaches a level, if there is one."""
    reaching = (level.usual for level in algorithm.security_levels if level.bits >= bits)
    return next((usual for usual in reaching if usual is not None), None)


def size_axes(algorithm: Algorithm) -> set[str]:
    """The axes by which a spec can give an algorithm's size."""
    return {"curve", "key_bits", *(name for level in algorithm.security_levels for name in level.when)}
