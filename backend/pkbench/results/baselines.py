"""What one series is compared with, and on what terms."""

from typing import NamedTuple

from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate

SAME_WORK = "the same work"
WHOLE_RUN = "the time of a whole run"
PER_OPERATION = "time per operation"


class Baseline(NamedTuple):
    series: Series
    compared: str = SAME_WORK
    # Whether each side's time is divided by its count of operations.
    per_operation: bool = False

    def work_of(self, series: Series) -> float | None:
        """How many times the baseline's work a series does."""
        if not self.per_operation:
            return series.case.work_scale / self.series.case.work_scale
        own, others = series.constant("operations"), self.series.constant("operations")
        return own / others if own and others else None

    def speedup_of(self, series: Series, measured: Measured) -> Estimate | None:
        found = measured.time_ratio(self.series, series)
        return found.times(work) if found and (work := self.work_of(series)) else None


class NoBaseline(NamedTuple):
    reason: str


type Baselines = dict[Series, Baseline | NoBaseline]
