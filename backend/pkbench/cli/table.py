"""Results for a terminal: one table for each phase, with only the axes that vary."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from pkbench.catalogue.schema import COMMON_AXES, as_text
from pkbench.cli.client import Client
from pkbench.cli.files import printable
from pkbench.specs.parameters import label, varying
from pkbench.units import counted, format_ns, format_rate, three_digits

type Row = dict[str, Any]

_SHORT_TITLES = {"implementation": "impl", "message_length": "length", "processes": "procs", "key_bits": "bits"}
_BASELINES = {"own": "each case's own serial run", "fastest": "the fastest serial run of the same work"}


def print_results(client: Client, experiment: dict[str, Any], reference: str) -> None:
    rows: list[Row] = client.json("GET", f"/experiments/{experiment['id']}/results", params={"reference": reference})
    names = ["algorithm", *COMMON_AXES, *experiment["option_names"]]
    columns = varying({name: row[name] for name in names} for row in rows)
    console = _console()

    console.print(printable(experiment["name"]), style="bold")
    named = ["algorithm", *COMMON_AXES, *experiment["spec"].get("options", {})]
    console.print(label(rows[0], [name for name in named if len({row.get(name) for row in rows}) == 1]))
    if machine := experiment["machine"]:
        cores = counted(machine["usable_cores"], "usable core")
        console.print(printable(f"{machine['name']}: {machine['cpu_model']}, {cores}"))
    console.print(f"Speedup is against {_BASELINES.get(reference, f'the serial run of {reference}')}.")
    for phase in dict.fromkeys(row["phase"] for row in rows):
        console.print(f"\n{phase}", style="bold")
        console.print(_table([row for row in rows if row["phase"] == phase], columns))

    raised = {flag for row in rows for flag in row["flags"]}
    notes = [f"{flag['name']}: {flag['advice']}" for flag in client.json("GET", "/flags") if flag["name"] in raised]
    notes += [row["warning"] for row in rows if row["warning"]]
    notes += [f"{row['library'] or row['kernel']}: {row['work']}" for row in rows if row["work"]]
    notes += [f"Failed: {label(row, columns or names)}: {row['error']}" for row in rows if row["error"]]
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


def _table(rows: list[Row], columns: list[str]) -> Table:
    table = _plain_table(*(_SHORT_TITLES.get(name, name) for name in columns))
    for title in ("median", "throughput", "speedup", "95% interval", "efficiency"):
        table.add_column(title, justify="right")
    table.add_column("checked")
    table.add_column("flags")
    for row in rows:
        table.add_row(
            *("" if row[name] is None else as_text(row[name]) for name in columns),
            format_ns(row["median_ns"]) if row["median_ns"] else "",
            format_rate(row["throughput_per_s"]) if row["throughput_per_s"] else "",
            "baseline" if row["baseline_case"] == row["case"] and row["rounds"] else _number(row["speedup"]),
            "" if row["baseline_case"] == row["case"] else _span(row["speedup_low"], row["speedup_high"]),
            f"{row['efficiency']:.0%}" if row["efficiency"] else "",
            "FAILED" if row["error"] else "yes" if row["verified"] else "no",
            " ".join(row["flags"]),
        )
    return table


def _number(value: float | None) -> str:
    return "" if value is None else three_digits(value)


def _span(low: float | None, high: float | None) -> str:
    return "" if low is None else f"{_number(low)} to {_number(high)}"
