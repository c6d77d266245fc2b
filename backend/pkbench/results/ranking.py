"""Who is faster than whom.

Medians of ratios are not transitive, and need not agree with ratios of medians. So one number, the speedup over the
baseline, gives both the bars and their order, and a direct comparison of two rivals can only take a win away. No
choice of baseline can then turn a win into a loss.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pkbench.results.baselines import Baseline
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate, is_surely_longer, ratio


@dataclass(frozen=True, eq=False)
class Rival:
    series: Series
    speedup: Estimate
    # The time in each round, scaled to the baseline's amount of work.
    wall_ns: Mapping[int, float]
    paired: bool
    _wins: dict["Rival", bool] = field(default_factory=dict, init=False, repr=False)

    def beats(self, other: "Rival") -> bool:
        """Whether this rival has the larger speedup, and the interval of their direct ratio agrees."""
        if other not in self._wins:
            self._wins[other] = self.speedup.value > other.speedup.value and self._surely_quicker(other)
        return self._wins[other]

    def _surely_quicker(self, other: "Rival") -> bool:
        if not self.paired:
            return is_surely_longer(other._ordered_ns, self._ordered_ns)
        lead = ratio(other.wall_ns, self.wall_ns, paired=True)
        return lead is not None and lead.low is not None and lead.low > 1

    @cached_property
    def _ordered_ns(self) -> "array[float]":
        return array("d", sorted(self.wall_ns.values()))


def fastest_first(members: Iterable[tuple[Series, Baseline]], measured: Measured) -> list[Rival]:
    """The members that have a speedup, the fastest first. All must have the same series as their baseline."""
    rivals = []
    for series, baseline in members:
        if (speedup := baseline.speedup_of(series, measured)) and (work := baseline.work_of(series)):
            wall_ns = {round_: ns / work for round_, ns in series.wall_ns.items()}
            rivals.append(Rival(series, speedup, wall_ns, measured.experiment.paired))
    return sorted(rivals, key=lambda rival: -rival.speedup.value)


def ranks(in_order: list[Rival]) -> list[int]:
    """Competition ranks, such as 1, 1, 3. A rival shares the rank before it unless one of that rank beats it."""
    found: list[int] = []
    first = 0
    for place, rival in enumerate(in_order):
        if any(ahead.beats(rival) for ahead in in_order[first:place]):
            first = place
        found.append(first + 1)
    return found


class Placing(NamedTuple):
    # None if there are no intervals to rank by.
    rank: int | None
    tied: bool


def placings(in_order: list[Rival], baseline: Rival | None) -> list[Placing]:
    """Each rival's rank and tie.

    It is tied if it shares its rank, or cannot be told from the fastest or the baseline.
    """
    if len(in_order) != 1 and all(rival.speedup.low is None for rival in in_order if rival is not baseline):
        return [Placing(None, False)] * len(in_order)
    places = ranks(in_order)
    sharing, leader = Counter(places), in_order[0]

    def tied(rival: Rival, rank: int) -> bool:
        with_baseline = baseline not in (None, rival) and not rival.speedup.excludes(1)
        return sharing[rank] > 1 or with_baseline or (rival is not leader and not leader.beats(rival))

    return [Placing(rank, tied(rival, rank)) for rival, rank in zip(in_order, places, strict=True)]
