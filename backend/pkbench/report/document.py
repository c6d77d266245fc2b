"""report.tex, and each of its figures and tables as a file. The templates escape every value that they are given."""

import re
from pathlib import Path
from typing import Any

import jinja2

from pkbench.catalogue.schema import COMMON_AXES
from pkbench.experiments.models import Experiment
from pkbench.papers.presets import Paper
from pkbench.report import figures, latex
from pkbench.report.methods import describe_reference, methods_paragraph
from pkbench.results.display import constants_table, metric_columns, metric_text, work_notes
from pkbench.results.flags import ADVICE
from pkbench.results.schemas import ResultRow
from pkbench.specs.parameters import label, naming_axes
from pkbench.units import format_ns, three_digits

_FIGURES_IN_PHASE = 8
# A longtable cannot go into a paper of two columns, and a float must fit a page even if each row takes three lines.
_ROWS_IN_TABLE = 16
_TIME_COLUMNS = ["median_ns", "median_low_ns", "median_high_ns"]

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<<",
    variable_end_string=">>",
    comment_start_string="<#",
    comment_end_string="#>",
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
    finalize=latex.escape,
)
_templates.filters["number"] = lambda value: f"{value:.5g}"


def _render(template: str, **values: Any) -> latex.Source:
    return latex.Source(_templates.get_template(f"{template}.tex.j2").render(values) + "\n")


def report_files(experiment: Experiment, rows: list[ResultRow], reference: str, paper: Paper | None) -> dict[str, str]:
    axes = ["algorithm", *COMMON_AXES, *experiment.option_names]
    columns = [row.model_dump(include=set(axes)) for row in rows]
    naming = naming_axes(columns)
    raised = {flag for row in rows for flag in row.flags}
    notes = [f"Flag {flag}: {advice}" for flag, advice in ADVICE.items() if flag in raised]
    notes += [row.warning for row in rows if row.warning]
    notes += [f"Work done by {note}." for note in work_notes([row.model_dump() for row in rows])]
    # Options that a spec left at their default would only be noise here; results.csv has them.
    named = ["algorithm", *COMMON_AXES, *experiment.spec.get("options", {})] if experiment.spec else axes
    shared = [name for name in named if len({own.get(name) for own in columns}) == 1]
    baseline = describe_reference(reference)
    phases = [
        _phase(number, phase, [row for row in rows if row.phase == phase], axes, naming, baseline)
        for number, phase in enumerate(dict.fromkeys(row.phase for row in rows), start=1)
    ]
    sizes = _sizes(constants_table([row.model_dump() for row in rows], experiment.option_names, naming))
    parts = (
        {"preamble": _render("preamble")}
        | sizes
        | {key: part for phase in phases for key, part in phase["parts"].items()}
    )
    whole = _render(
        "report",
        preamble=parts["preamble"],
        name=experiment.name,
        methods=methods_paragraph(experiment, rows, reference),
        paper=paper,
        shared=label(columns[0], shared),
        notes=dict.fromkeys(notes),
        sizes=sizes.values(),
        phases=phases,
    )
    return {"report.tex": whole} | {f"parts/{key}.tex": part for key, part in parts.items()}


def _phase(
    number: int, name: str, rows: list[ResultRow], axes: list[str], naming: list[str], baseline: str
) -> dict[str, Any]:
    scaling = figures.scaling_figures(rows, axes)
    cells = [row.model_dump() for row in rows]
    drawn = scaling or figures.dots_figures(cells, naming, "Median time (ms)", _TIME_COLUMNS, scale=1e-6)
    # An imported phase may be any text, and this becomes a file's name and a label.
    stem = name if re.fullmatch(r"[a-z]{1,40}", name) else f"phase{number}"
    common, parts = {"phase": name, "baseline": baseline}, {}
    for place, figure in enumerate(drawn[:_FIGURES_IN_PHASE], start=1):
        key = f"{stem}-figure-{place}"
        parts[key] = _render("scaling" if scaling else "dots", figure=figure, key=key, subject="Times", **common)
    for place, batch in enumerate(figures.in_even_batches(rows, _ROWS_IN_TABLE), start=1):
        key = f"{stem}-table-{place}"
        parts[key] = _render("table", table=[_cells(row, naming) for row in batch], key=key, **common)
    left_out = len(drawn[_FIGURES_IN_PHASE:])

    metrics = metric_columns(cells, axes)
    for metric in (one for one in metrics if one.rate_of and not one.per_core):
        rates = figures.dots_figures(cells, naming, metric.title, metric.columns)
        left_out += len(rates[_FIGURES_IN_PHASE:])
        for place, dots in enumerate(rates[:_FIGURES_IN_PHASE], start=1):
            key = f"{stem}-{metric.rate_of}-{place}"
            parts[key] = _render("dots", figure=dots, key=key, subject=metric.title, phase=name)
    titles = ["Case", *(metric.title for metric in metrics)]
    lines = [[label(row, naming) or row["algorithm"], *(metric_text(row, one) for one in metrics)] for row in cells]
    caption = f"Medians over the rounds in the phase {name}; results.csv has their 95% intervals."
    for place, table in enumerate(figures.in_even_batches(lines if metrics else [], _ROWS_IN_TABLE), start=1):
        key = f"{stem}-metrics-{place}"
        parts[key] = _render("metrics", titles=titles, table=table, key=key, caption=caption)
    return {"name": name, "parts": parts, "figures_left_out": left_out}


def _sizes(constants: list[list[str]]) -> dict[str, latex.Source]:
    tables = figures.in_even_batches(constants[1:], _ROWS_IN_TABLE)
    caption = "Security levels and sizes."
    return {
        f"sizes-{place}": _render("metrics", titles=constants[0], table=table, key=f"sizes-{place}", caption=caption)
        for place, table in enumerate(tables, start=1)
    }


def _cells(row: ResultRow, naming: list[str]) -> list[str]:
    speedup = interval = ""
    if row.baseline_case == row.case and row.median_ns:
        speedup = "baseline"
    elif row.speedup is not None:
        speedup = three_digits(row.speedup)
        if row.speedup_low and row.speedup_high:
            interval = f"{three_digits(row.speedup_low)} to {three_digits(row.speedup_high)}"
    return [
        label(row.model_dump(), naming) or row.algorithm,
        format_ns(row.median_ns) if row.median_ns else "",
        speedup,
        interval,
        f"{row.efficiency:.0%}" if row.efficiency else "",
        "failed" if row.error else ", ".join(row.flags),
    ]
