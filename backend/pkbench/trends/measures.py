"""What a trend can follow, and its value in each round."""

from collections.abc import Iterator

from pydantic import Field

from pkbench.metrics import MetricUnit, ResultMetric, metrics_beside
from pkbench.results.series import Measured, Series
from pkbench.schema import Schema


class TrendMeasure(Schema):
    name: str
    title: str
    unit: MetricUnit
    more_is_better: bool | None = Field(description="Null for a column of an imported table")


TIME = TrendMeasure(name="time", title="Time", unit=MetricUnit.NANOSECONDS, more_is_better=False)
SPEEDUP = TrendMeasure(name="speedup", title="Speedup", unit=MetricUnit.RATIO, more_is_better=True)
# The one diagnostic metric that is also a cost, and so has a trend.
_CPU_TIME = "cpu_ns"


def by_round(series: Series, measured: Measured) -> Iterator[tuple[TrendMeasure, dict[int, float]]]:
    """Each measure that a series has, with its value in each round."""
    if not series.wall_ns:
        return
    yield TIME, series.wall_ns
    if (serial := measured.baseline(series)) and serial is not series:
        scale = series.case.work_scale / serial.case.work_scale
        # Imported rounds are not pairs, so each stands against the serial median.
        serial_ns = serial.wall_ns if measured.experiment.paired else dict.fromkeys(series.wall_ns, _median(serial))
        if speedups := {n: scale * serial_ns[n] / ns for n, ns in series.wall_ns.items() if serial_ns.get(n)}:
            yield SPEEDUP, speedups
    for metric in metrics_beside((TIME.name, SPEEDUP.name), measured.experiment.own_metrics):
        if (metric.diagnostic and metric.name != _CPU_TIME) or metric.per_core:
            continue
        if values := series.metric(metric.rate_of or metric.name):
            rates = {n: count * 1e9 / series.wall_ns[n] for n, count in values.items()}
            yield _measure_of(metric), rates if metric.rate_of else values


def _median(series: Series) -> float:
    return series.time.value if series.wall_ns else 0


def _measure_of(metric: ResultMetric) -> TrendMeasure:
    better = metric.unit in (MetricUnit.OPERATIONS_PER_S, MetricUnit.BITS)
    direction = None if metric.unit is MetricUnit.NUMBER else better
    return TrendMeasure(name=metric.name, title=metric.title, unit=metric.unit, more_is_better=direction)
