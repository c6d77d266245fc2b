"""How a published ratio stands beside ours. A result on other hardware does not refute a paper."""

import enum

from pkbench.papers.figures import Figure
from pkbench.papers.presets import Paper
from pkbench.results.statistics import Estimate

_ALLOWANCE = 0.10
# An interval that reaches further than this factor from a published ratio would fit a quite different one as well.
_WIDEST = 1.25


class Verdict(enum.StrEnum):
    """How a published ratio compares with ours. The first that applies is given."""

    MISPRINTED = "misprinted"
    ABOVE_HARDWARE = "above-hardware"
    NEEDS_MORE_CORES = "needs-more-cores"
    NOT_RUN = "not-run"
    DIFFERS = "differs"
    INCONCLUSIVE = "inconclusive"
    CONSISTENT = "consistent"


def judge(figure: Figure, paper: Paper, ours: Estimate | None, usable_cores: int | None) -> Verdict | None:
    """A figure's verdict, or None for an absolute time. `usable_cores` are the cores that its case can use."""
    if figure.metric == "time":
        return None
    speedup = figure.value * figure.workers if figure.metric == "efficiency" else figure.value
    if figure.misprinted:
        return Verdict.MISPRINTED
    if speedup > paper.hardware_threads:
        return Verdict.ABOVE_HARDWARE
    if usable_cores is not None and min(figure.workers, paper.cores) > usable_cores:
        return Verdict.NEEDS_MORE_CORES
    if ours is None or ours.low is None or ours.high is None:
        return Verdict.NOT_RUN
    if not ours.low * (1 - _ALLOWANCE) <= figure.value <= ours.high * (1 + _ALLOWANCE):
        return Verdict.DIFFERS
    if ours.low < figure.value / _WIDEST or ours.high > figure.value * _WIDEST:
        return Verdict.INCONCLUSIVE
    return Verdict.CONSISTENT
