"""What can be drawn or tabled of a result, by the names that the dashboard has for it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from pkbench.figures.model import Measure, Value
from pkbench.metrics import MetricUnit, ResultMetric, metrics_beside
from pkbench.results.display import Cells

_UNITS = {MetricUnit.BYTES: "B", MetricUnit.OPERATIONS_PER_S: "op/s", MetricUnit.RATIO: "", MetricUnit.NUMBER: ""}


@dataclass(frozen=True)
class Quantity:
    measure: Measure
    # The result columns of the value, and of any bounds.
    columns: list[str]
    has_baseline: bool = False
    # The column that says how many operations the value covers at once.
    batch: str | None = None
    without_algorithms: Collection[str] = ()

    def of(self, row: Cells) -> Value | None:
        if row.get(self.columns[0]) is None or row["algorithm"] in self.without_algorithms:
            return None
        return Value(**{name: row[column] for name, column in zip(Value.model_fields, self.columns, strict=False)})

    def remark(self, row: Cells) -> str:
        """The words that must stand wherever the row's value does: its batch size, if above 1."""
        size = row.get(self.batch) if self.batch else None
        return f"batch of {size}" if size and size > 1 else ""


def _bounded(name: str, unit: str = "") -> list[str]:
    return [f"{name}{bound}{unit}" for bound in ("", "_low", "_high")]


SPEEDUP = Quantity(Measure(title="Speedup", unit="×", parity=1), _bounded("speedup"), has_baseline=True)
TIME = Quantity(Measure(title="Median time", unit="ns"), _bounded("median", "_ns"))
_DIAGNOSTICS = {
    "efficiency": Quantity(Measure(title="Efficiency", unit="%"), _bounded("efficiency"), has_baseline=True),
    "cpu": Quantity(Measure(title="CPU utilisation", unit="%"), _bounded("cpu_utilization")),
    "karp-flatt": Quantity(Measure(title="Karp-Flatt serial fraction"), _bounded("karp_flatt")),
}


def quantities(
    option_names: Collection[str], length_units: Mapping[str, str | None], own: Sequence[ResultMetric]
) -> dict[str, Quantity]:
    """All quantities by name. `length_units` says for each algorithm what its message's length counts, if known."""
    metrics = {metric.name: quantity_of(metric) for metric in metrics_beside(option_names, own) if metric.columns}
    return {"speedup": SPEEDUP, "time": TIME, "throughput": _throughput(length_units), **metrics, **_DIAGNOSTICS}


def quantity_of(metric: ResultMetric) -> Quantity:
    measure = Measure(title=metric.title, unit=_UNITS.get(metric.unit, metric.unit))
    return Quantity(measure, metric.columns, batch=metric.batch)


def _throughput(length_units: Mapping[str, str | None]) -> Quantity:
    """The quantity for throughput.

    Bytes and operations do not go on one axis, so where both occur it has only bytes.
    """
    in_bytes = "bytes" in length_units.values()
    others = [name for name, unit in length_units.items() if in_bytes and unit != "bytes"]
    measure = Measure(title="Throughput" + " in bytes" * bool(others), unit="B/s" if in_bytes else "/s")
    return Quantity(measure, _bounded("throughput", "_per_s"), without_algorithms=others)
