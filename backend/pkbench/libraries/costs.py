"""What a few operations cost together, and how two such costs compare."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pkbench.libraries.schemas import Ratio
from pkbench.papers.reproduction import Interval
from pkbench.results.flags import Flag, flags_of
from pkbench.results.ranking import is_decided
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate, median_of, ratio


@dataclass(frozen=True, eq=False)
class Cost:
    """One operation of each series. They are summed round by round, so that the sum has an interval."""

    measured: Measured
    steps: tuple[Series, ...]

    @cached_property
    def by_round(self) -> dict[int, float]:
        """Only the rounds that every step has."""
        rounds = set.intersection(*(set(step.wall_ns) for step in self.steps))
        return {
            round_: sum(step.wall_ns[round_] / (step.case.message_length or 1) for step in self.steps)
            for round_ in rounds
        }

    @cached_property
    def time(self) -> Estimate:
        """Only for a cost with rounds."""
        return median_of(self.by_round.values())

    @property
    def time_ns(self) -> Interval:
        return Interval.model_validate(self.time)

    @property
    def per_s(self) -> Interval:
        return Interval.model_validate(self.time.inverse().times(1e9))

    @property
    def flags(self) -> list[Flag]:
        own_speedups = {step: self.measured.speedup(step, self.measured.baseline(step)) for step in self.steps}
        return in_order(flag for step, own in own_speedups.items() for flag in flags_of(step, self.measured, own))

    def over(self, other: "Cost", baseline: str) -> Ratio | None:
        """Its time over the other's, which is also the other's speed over its own."""
        paired = ratio(self.by_round, other.by_round, paired=self.measured.experiment.paired)
        if paired is None:
            return None
        # The median of the rounds' ratios could contradict the order of the medians that stand beside it.
        found = Estimate(self.time.value / other.time.value)
        if paired.low is not None and paired.high is not None:
            found = Estimate(found.value, min(paired.low, found.value), max(paired.high, found.value))
        return Ratio(**found._asdict(), baseline=baseline, decided=is_decided(paired, self.time, other.time))


def in_order(flags: Iterable[Flag]) -> list[Flag]:
    raised = set(flags)
    return [flag for flag in Flag if flag in raised]
