"""Who is faster than whom.

Medians of ratios are not transitive, and need not agree with ratios of medians. So one number, the speedup over the
baseline, gives both the bars and their order, and a direct comparison of two rivals can only take a win away. No
choice of baseline can then turn a win into a loss.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pkbench.results.baselines import Baseline
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate, ratio


def is_decided(paired: Estimate, top: Estimate, bottom: Estimate) -> bool:
    """Whether a ratio of two things shows a difference, in the direction in which their own values rank them."""
    return paired.excludes(1) and top.value != bottom.value and (paired.value > 1) == (top.value > bottom.value)


@dataclass(frozen=True, eq=False)
class Rival:
    series: Series
    speedup: Estimate
    # By round, for the baseline's amount of work.
    wall_ns: Mapping[int, float]
    paired: bool
    _wins: dict["Rival", bool] = field(default_factory=dict, init=False, repr=False)

    def beats(self, other: "Rival") -> bool:
        """Whether it is ahead of the other, and their direct ratio surely agrees."""
        if other not in self._wins:
            ahead = self.speedup.value > other.speedup.value
            lead = ratio(other.wall_ns, self.wall_ns, paired=self.paired) if ahead else None
            self._wins[other] = lead is not None and is_decided(lead, self.speedup, other.speedup)
        return self._wins[other]


def fastest_first(members: Iterable[tuple[Series, Baseline]], measured: Measured) -> list[Rival]:
    """Those that have a speedup over their baseline, which is the same series for all."""
    rivals = []
    for series, baseline in members:
        if (speedup := baseline.speedup_of(series, measured)) and (work := baseline.work_of(series)):
            wall_ns = {round_: ns / work for round_, ns in series.wall_ns.items()}
            rivals.append(Rival(series, speedup, wall_ns, measured.experiment.paired))
    return sorted(rivals, key=lambda rival: -rival.speedup.value)


def ranks(in_order: list[Rival]) -> list[int]:
    """As in sport: 1, 1, 3. A rival shares the rank before it unless one that has that rank beats it."""
    found: list[int] = []
    first = 0
    for place, rival in enumerate(in_order):
        if any(ahead.beats(rival) for ahead in in_order[first:place]):
            first = place
        found.append(first + 1)
    return found
