"""What a few operations cost together, and how such costs compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pkbench.libraries.schemas import Ratio
from pkbench.papers.reproduction import Interval
from pkbench.results.answer import USUAL_BASELINE
from pkbench.results.flags import Flag, flags_among
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate, median_of, ratio


@dataclass(frozen=True, eq=False)
class Cost:
    """The time of one operation of each step. The times are summed round by round, so that the sum has an interval."""

    measured: Measured
    steps: tuple[Series, ...]

    @cached_property
    def by_round(self) -> dict[int, float]:
        """The summed time in nanoseconds, in each round that every step has."""
        rounds = set.intersection(*(set(step.wall_ns) for step in self.steps))
        return {
            round_: sum(step.wall_ns[round_] / (step.case.message_length or 1) for step in self.steps)
            for round_ in rounds
        }

    @cached_property
    def time(self) -> Estimate:
        """The median summed time with its interval. The cost must have rounds."""
        return median_of(self.by_round.values())

    @property
    def time_ns(self) -> Interval:
        return Interval.model_validate(self.time)

    @property
    def per_s(self) -> Interval:
        return Interval.model_validate(self.time.inverse().times(1e9))

    @property
    def flags(self) -> list[Flag]:
        return flags_among(self.steps, self.measured)

    def speedup_over(self, other: "Cost") -> Estimate | None:
        """The results' statistic: the median over the rounds of the other's time over its own."""
        # Over an even number of rounds, the median of the inverses is not quite the inverse of the median. So a pair
        # is always divided the same way round, which is that of an experiment's answer.
        baseline, rival = sorted((other, self), key=_precedence)
        found = ratio(baseline.by_round, rival.by_round, paired=self.measured.experiment.paired)
        return found if found is None or baseline is other else found.inverse()


def _precedence(cost: Cost) -> tuple[bool, int]:
    case = cost.steps[0].case
    return case.implementation != USUAL_BASELINE, case.number


def as_ratio(estimate: Estimate | None, baseline: str) -> Ratio | None:
    return Ratio(**estimate._asdict(), baseline=baseline, decided=estimate.excludes(1)) if estimate else None


def fastest_first(costs: Sequence[Cost]) -> list[Cost]:
    """The costs in order: the one that fares best against its strongest rival, then the others by speedup over it."""

    def speedup(cost: Cost, other: Cost) -> float:
        return found.value if (found := cost.speedup_over(other)) else 0

    def worst(cost: Cost) -> float:
        return min((speedup(cost, other) for other in costs if other is not cost), default=1)

    leader = max(costs, key=worst, default=None)
    return sorted(costs, key=lambda cost: (cost is not leader, -speedup(cost, leader or cost)))
