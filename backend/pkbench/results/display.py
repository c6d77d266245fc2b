"""Which metrics and notes a table for people shows, and in what words. The CLI and the report share it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pkbench.metrics import MetricUnit, ResultMetric, Summary, metrics_beside
from pkbench.specs.parameters import SIZE_AXES, label
from pkbench.units import format_bytes, format_ns, format_rate, three_digits

type Cells = Mapping[str, Any]


def metric_columns(
    rows: Sequence[Cells], option_names: Collection[str], own: Sequence[ResultMetric] = ()
) -> list[ResultMetric]:
    """The metrics that some row has, except constants.

    A rate per core is left out if it only repeats the whole rate.
    """
    metrics = [metric for metric in _present(rows, option_names, own) if metric.summary is not Summary.CONSTANT]
    one_core = all(row["ideal_speedup"] == 1 for row in rows)
    return [metric for metric in metrics if not (metric.per_core and one_core)]


def metric_text(row: Cells, metric: ResultMetric) -> str:
    value = row.get(metric.name)
    if value is None:
        return ""
    batch = row.get(metric.batch, 1) if metric.batch else 1
    return _amount(value, metric) + (f" (batch of {batch})" if batch and batch > 1 else "")


def constants_table(rows: Sequence[Cells], option_names: Collection[str], naming: Collection[str]) -> list[list[str]]:
    """The table of constant metrics: a header and a line for each algorithm and size, or nothing.

    Other axes are named only if they matter.
    """
    metrics = [metric for metric in _present(rows, option_names) if metric.summary is Summary.CONSTANT]
    described = [(row, cells) for row in rows if any(cells := tuple(metric_text(row, metric) for metric in metrics))]

    def ambiguous(names: Collection[str]) -> bool:
        lines = {(label(row, names), cells) for row, cells in described}
        return len({name for name, _ in lines}) < len(lines)

    names = {"algorithm", *SIZE_AXES, *naming}
    for name in naming:
        if name not in ("algorithm", *SIZE_AXES) and not ambiguous(names - {name}):
            names.remove(name)
    lines = dict.fromkeys((label(row, names), *cells) for row, cells in described)
    return [["Algorithm", *(metric.title for metric in metrics)], *map(list, lines)] if lines else []


def work_notes(rows: Sequence[Cells]) -> list[str]:
    """How each implementation's work differs from that of the others."""
    several = len({row["algorithm"] for row in rows}) > 1
    return [
        (row["library"] or row["implementation"] or "") + f" for {row['algorithm']}" * several + f": {row['work']}"
        for row in rows
        if row["work"]
    ]


def _present(
    rows: Sequence[Cells], option_names: Collection[str], own: Sequence[ResultMetric] = ()
) -> list[ResultMetric]:
    shown = (metric for metric in metrics_beside(option_names, own) if not metric.diagnostic)
    return [metric for metric in shown if any(row.get(metric.name) is not None for row in rows)]


def _amount(value: float, metric: ResultMetric) -> str:
    match metric.unit:
        case MetricUnit.NANOSECONDS:
            return format_ns(value)
        case MetricUnit.OPERATIONS_PER_S:
            return format_rate(value, "op")
        case _ if metric.summary is Summary.CONSTANT:
            return f"{value} {metric.unit}"
        case MetricUnit.BYTES:
            return format_bytes(value)
        case MetricUnit.INSTRUCTIONS:
            return f"{value:,.0f}"
    return three_digits(value)
