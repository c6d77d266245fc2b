"""report.tex. The template escapes every value that it is given."""

from pathlib import Path
from typing import Any

import jinja2

from pkbench.catalogue.schema import COMMON_AXES
from pkbench.experiments.models import Experiment
from pkbench.papers.presets import Paper
from pkbench.report import figures, latex
from pkbench.report.methods import methods_paragraph
from pkbench.results.flags import ADVICE
from pkbench.results.schemas import ResultRow
from pkbench.specs.parameters import label, varying
from pkbench.units import format_ns, three_digits

_FIGURES_IN_PHASE = 8

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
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


def report_tex(experiment: Experiment, rows: list[ResultRow], reference: str, paper: Paper | None) -> str:
    axes = ["algorithm", *COMMON_AXES, *experiment.option_names]
    columns = [row.model_dump(include=set(axes)) for row in rows]
    naming = varying(columns)
    raised = {flag for row in rows for flag in row.flags}
    notes = [f"Flag {flag}: {advice}" for flag, advice in ADVICE.items() if flag in raised]
    notes += [row.warning for row in rows if row.warning]
    notes += [f"Work done by {row.library or row.kernel}: {row.work}." for row in rows if row.work]
    # Options that a spec left at their default would only be noise here; results.csv has them.
    named = ["algorithm", *COMMON_AXES, *experiment.spec.get("options", {})] if experiment.spec else axes
    shared = [name for name in named if len({own.get(name) for own in columns}) == 1]
    return _templates.get_template("report.tex.j2").render(
        name=experiment.name,
        methods=methods_paragraph(experiment, rows, reference),
        paper=paper,
        shared=label(columns[0], shared),
        notes=dict.fromkeys(notes),
        phases=[
            _phase(phase, [row for row in rows if row.phase == phase], axes, naming)
            for phase in dict.fromkeys(row.phase for row in rows)
        ],
    )


def _phase(name: str, rows: list[ResultRow], axes: list[str], naming: list[str]) -> dict[str, Any]:
    scaling = figures.scaling_figures(rows, axes)
    times = [] if scaling else figures.times_figures(rows, naming)
    return {
        "name": name,
        "scaling": scaling[:_FIGURES_IN_PHASE],
        "times": times[:_FIGURES_IN_PHASE],
        "figures_left_out": max(0, len(scaling or times) - _FIGURES_IN_PHASE),
        "table": [_cells(row, naming) for row in rows],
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
