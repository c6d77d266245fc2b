"""Results for a terminal: one table for each phase, with only the axes that vary."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table

from pkbench.catalogue.schema import COMMON_AXES, as_text
from pkbench.cli.answer import answer_lines
from pkbench.cli.client import Client
from pkbench.cli.files import printable
from pkbench.experiments.schemas import SlurmJob
from pkbench.metrics import MetricUnit, ResultMetric
from pkbench.results.display import constants_table, metric_columns, metric_text, work_notes
from pkbench.results.references import describe_reference
from pkbench.results.schemas import ExperimentAnswer
from pkbench.specs.parameters import SIZE_AXES, label, naming_axes
from pkbench.units import counted, format_ns, format_rate, three_digits

type Row = dict[str, Any]

_SHORT_TITLES = {"implementation": "impl", "message_length": "length", "processes": "procs", "key_bits": "bits"}
_SHORT_METRICS = {
    "operations_per_s": "operations",
    "operations_per_core_per_s": "per core",
    "peak_memory_bytes": "memory",
}


class _Column(NamedTuple):
    title: str
    cells: Sequence[str]
    justify: Literal["left", "right"] = "right"


def print_results(client: Client, experiment: dict[str, Any], reference: str | None) -> None:
    """The answer first. If no reference was asked for and the workers do not vary, the tables take the answer's."""
    path = f"/experiments/{experiment['id']}"
    answer = ExperimentAnswer.model_validate(
        client.json("GET", f"{path}/answer", params={"reference": reference} if reference else {})
    )
    reference = reference or answer.gains_reference or answer.reference
    rows: list[Row] = client.json("GET", f"{path}/results", params={"reference": reference})
    options = experiment["option_names"]
    names = ["algorithm", *COMMON_AXES, *options]
    columns = naming_axes([{name: row[name] for name in names} for row in rows])
    units = {one["name"]: one["length_unit"] for one in client.json("GET", "/catalogue")["algorithms"]}
    console = _console()

    raised = dict.fromkeys(flag for row in rows for flag in row["flags"])
    if lines := list(answer_lines(answer)):
        for line in lines + [f"Read with care: {', '.join(raised)}."] * bool(raised):
            console.print(printable(line), soft_wrap=True)
        console.print()
    console.print(printable(experiment["name"]), style="bold")
    given = ["algorithm", *COMMON_AXES, *experiment["spec"].get("options", {})]
    if shared := label(rows[0], [name for name in given if len({row.get(name) for row in rows}) == 1], units):
        console.print(shared)
    if machine := experiment["machine"]:
        cores = counted(machine["usable_cores"], "usable core")
        console.print(printable(f"{machine['name']}: {machine['cpu_model']}, {cores}"))
    # A server of an earlier release has no such field.
    for job in experiment.get("slurm_jobs", []):
        console.print(printable(SlurmJob.model_validate(job).describe()), soft_wrap=True)
    console.print(f"Speedup is against {printable(describe_reference(reference))}.")
    for phase in dict.fromkeys(row["phase"] for row in rows):
        console.print(f"\n{phase}", style="bold")
        for place, table in enumerate(_tables([row for row in rows if row["phase"] == phase], columns, options, units)):
            console.line(place)
            console.print(table)
    if constants := constants_table(rows, options, columns):
        console.print("\nsizes", style="bold")
        named, *sizes = (_Column(title.lower(), cells) for title, *cells in zip(*constants, strict=True))
        console.print(_table([named._replace(justify="left"), *sizes]))

    notes = [f"{flag['name']}: {flag['advice']}" for flag in client.json("GET", "/flags") if flag["name"] in raised]
    notes += [row["warning"] for row in rows if row["warning"]]
    notes += work_notes(rows)
    notes += [
        f"No speedup: {label(row, columns or names, units)}: {why}"
        for row in rows
        if (why := _not_compared(row, options))
    ]
    notes += [f"Failed: {label(row, columns or names, units)}: {row['error']}" for row in rows if row["error"]]
    console.print()
    for note in dict.fromkeys(notes):
        console.print(printable(note), soft_wrap=True)


def print_comparison(client: Client, group: list[dict[str, Any]]) -> None:
    """Each machine against the first."""
    first, console = group[0], _console()
    for other in group[1:]:
        names = [printable(experiment["machine"]["name"]) for experiment in (first, other)]
        table = _plain_table("case", "phase", *names, "ratio", "95% interval")
        for row in client.json("GET", "/comparison", params={"experiment": [first["id"], other["id"]]})["rows"]:
            times, cell = [format_ns(cell["median_ns"]) for cell in row["cells"]], row["cells"][1]
            interval = _span(cell["ratio_low"], cell["ratio_high"])
            table.add_row(printable(row["label"]), row["phase"], *times, _number(cell["ratio"]), interval)
        console.print(f"\nTime on {names[1]} over time on {names[0]}, unpaired", style="bold")
        console.print(table)


def _console() -> Console:
    # Wide enough that nothing is ever cut; a narrow terminal wraps instead.
    return Console(markup=False, highlight=False, emoji=False, width=500)


def _plain_table(*titles: str) -> Table:
    return Table(*titles, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def _tables(rows: list[Row], naming: list[str], options: list[str], units: Mapping[str, str]) -> list[Table]:
    """Rates stand beside the times. Several other metrics would make that too wide, and get a second table."""
    metrics = metric_columns(rows, options)
    others = [metric for metric in metrics if metric.unit is not MetricUnit.OPERATIONS_PER_S]
    apart = others if len(others) > 1 else []
    names = _names(rows, naming, units)
    columns = [
        _Column("median", [format_ns(row["median_ns"]) if row["median_ns"] else "" for row in rows]),
        _Column("throughput", [_throughput(row, units.get(row["algorithm"]), metrics) for row in rows]),
        *_metrics(rows, [metric for metric in metrics if metric not in apart]),
        _Column("speedup", ["baseline" if _is_baseline(row) else _number(row["speedup"]) for row in rows]),
        _Column("95% interval", ["" if _is_baseline(r) else _span(r["speedup_low"], r["speedup_high"]) for r in rows]),
        _Column("efficiency", [f"{row['efficiency']:.0%}" if row["efficiency"] else "" for row in rows]),
        _Column("checked", ["FAILED" if row["error"] else "yes" if row["verified"] else "no" for row in rows], "left"),
        _Column("flags", [" ".join(row["flags"]) for row in rows], "left"),
    ]
    return [_table(names + part) for part in (columns, _metrics(rows, apart)) if part]


def _table(columns: list[_Column]) -> Table:
    """Without its empty columns."""
    filled = [column for column in columns if any(column.cells)]
    table = _plain_table()
    for column in filled:
        table.add_column(column.title, justify=column.justify)
    for cells in zip(*(column.cells for column in filled), strict=True):
        table.add_row(*cells)
    return table


def _names(rows: list[Row], naming: list[str], units: Mapping[str, str]) -> list[_Column]:
    """Among several algorithms, each has its size in the same cell."""
    joined = ["algorithm", *SIZE_AXES] if "algorithm" in naming else []

    def cell(row: Row, name: str) -> str:
        if name == "message_length" and row["algorithm"] in units:
            return label(row, [name], units)
        return "" if row[name] is None else as_text(row[name])

    return [_Column("algorithm", [label(row, joined) for row in rows], "left")] + [
        _Column(_SHORT_TITLES.get(name, name), [cell(row, name) for row in rows], "left")
        for name in naming
        if name not in joined
    ]


def _metrics(rows: list[Row], metrics: list[ResultMetric]) -> list[_Column]:
    return [
        _Column(_SHORT_METRICS.get(metric.name, metric.title.lower()), [metric_text(row, metric) for row in rows])
        for metric in metrics
    ]


def _throughput(row: Row, unit: str | None, metrics: list[ResultMetric]) -> str:
    """A length that counts operations would only repeat the operations a second."""
    repeated = unit != "bytes" and any(metric.rate_of and row[metric.name] is not None for metric in metrics)
    if repeated or not row["throughput_per_s"]:
        return ""
    return format_rate(row["throughput_per_s"], "B" if unit == "bytes" else "op")


def _not_compared(row: Row, options: list[str]) -> str | None:
    return None if "not_compared" in options else row.get("not_compared")


def _is_baseline(row: Row) -> bool:
    return bool(row["baseline_case"] == row["case"] and row["rounds"])


def _number(value: float | None) -> str:
    return "" if value is None else three_digits(value)


def _span(low: float | None, high: float | None) -> str:
    return "" if low is None else f"{_number(low)} to {_number(high)}"
