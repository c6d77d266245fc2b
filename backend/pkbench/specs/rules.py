"""Whether a case can run, by its algorithm's entry in the catalogue."""

from pkbench.catalogue.schema import Algorithm
from pkbench.specs.parameters import Axes


def broken_rule(axes: Axes, algorithm: Algorithm) -> str | None:
    """The reason of the first rule that forbids this case."""
    return next((rule.reason for rule in algorithm.rules if rule.is_broken_by(axes)), None)
