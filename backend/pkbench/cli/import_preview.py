"""What `pkbench import --preview` prints."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from pkbench.catalogue.schema import COMMON_AXES
from pkbench.cli.files import printable
from pkbench.specs.parameters import label, naming_axes
from pkbench.transfer.options import Question
from pkbench.units import counted, format_ns, three_digits


def print_preview(preview: dict[str, Any]) -> None:
    console = Console(markup=False, highlight=False, emoji=False, width=500)
    if mapping := preview["mapping"]:
        lines = [
            [column["title"], column["role"] + f" ({column['unit']})" * bool(column["unit"]), ", ".join(cells)]
            for column, *cells in zip(mapping["columns"], *preview["rows"], strict=True)
        ]
        console.print(_table(["column", "role", "first values"], lines))
    for experiment in preview["experiments"]:
        present = ", already present" * experiment["already_present"]
        console.print(f"\n{printable(experiment['name'])}: {counted(experiment['case_count'], 'case')}{present}")
        if experiment["results"]:
            console.print(_cases(experiment["results"], experiment["option_names"]))
    console.print()
    questions = [f"Not clear yet: {Question.model_validate(question)}" for question in preview["questions"]]
    for line in (*preview["notes"], *questions, "Nothing was stored."):
        console.print(printable(line), soft_wrap=True)


def _cases(rows: list[dict[str, Any]], options: list[str]) -> Table:
    naming = naming_axes([{name: row[name] for name in ("algorithm", *COMMON_AXES, *options)} for row in rows])
    lines = [
        [
            label(row, naming) or row["algorithm"],
            row["phase"],
            str(row["rounds"]),
            format_ns(row["median_ns"]) if row["median_ns"] else "failed",
            three_digits(row["speedup"]) if row["speedup"] else "",
            f"{row['efficiency']:.0%}" if row["efficiency"] else "",
            row["baseline"] or "",
        ]
        for row in rows
    ]
    return _table(["case", "phase", "rounds", "median", "speedup", "efficiency", "baseline"], lines)


def _table(titles: list[str], lines: list[list[str]]) -> Table:
    table = Table(*titles, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for cells in lines:
        table.add_row(*map(printable, cells))
    return table
