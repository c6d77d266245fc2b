"""Whether a case can run, by its algorithm's entry in the catalogue."""

from pkbench.catalogue.schema import Algorithm, holds
from pkbench.specs.parameters import Axes


def broken_rule(axes: Axes, algorithm: Algorithm) -> str | None:
    """The reason of the first rule that forbids this case."""
    broken = (rule for rule in algorithm.rules if holds(rule.when, axes) and not holds(rule.require, axes))
    return next((rule.reason for rule in broken), None)
