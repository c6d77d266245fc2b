"""What a report says, whichever format it is written in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from pkbench.catalogue.phases import ADDED_PHASES
from pkbench.errors import BadInputError
from pkbench.figures.model import Figure
from pkbench.figures.tables import Table
from pkbench.grouping import grouped
from pkbench.papers.presets import Paper, all_presets
from pkbench.report import charts, tables
from pkbench.report.measures import quantity_of
from pkbench.report.methods import methods_paragraph
from pkbench.report.shown import PHASE, Shown, words
from pkbench.report.view import ChartLayout
from pkbench.results.answer import answer
from pkbench.results.display import Cells, metric_columns, work_notes
from pkbench.results.flags import ADVICE
from pkbench.results.references import describe_reference
from pkbench.results.schemas import Contest, ExperimentAnswer, Statement
from pkbench.results.series import Measured
from pkbench.units import counted

_FIGURES_OF_A_KIND = 8
_SENTENCES = 12


@dataclass
class Section:
    """A section of a report.

    The keys of its parts become file names and LaTeX labels, so they must need no escaping.
    """

    title: str
    paragraphs: list[str] = field(default_factory=list)
    parts: dict[str, Figure | Table] = field(default_factory=dict)
    # A sentence that comes just before the part of the same key.
    leads: dict[str, str] = field(default_factory=dict)
    closing: list[str] = field(default_factory=list)

    def add_figures(self, stem: str, figures: Sequence[Figure]) -> None:
        self.parts |= {f"{stem}-{place}": one for place, one in enumerate(figures[:_FIGURES_OF_A_KIND], start=1)}
        if left_out := len(figures[_FIGURES_OF_A_KIND:]):
            self.closing.append(f"The tables have the cases of {counted(left_out, 'further figure')}.")

    def add_table(self, stem: str, table: Table | None) -> None:
        if table:
            self.parts[stem] = table


@dataclass
class Report:
    name: str
    paper: Paper | None
    sections: list[Section]


def report_of(shown: Shown, layout: ChartLayout) -> Report:
    preset = all_presets().get(shown.experiment.preset or "")
    paper = preset.paper if preset else None
    numbers = {name: number for number, name in enumerate(grouped(shown.every_row, lambda row: row.phase), start=1)}
    # The phases that pkbench adds tell least, so they come last.
    by_phase = grouped(sorted(shown.rows, key=lambda row: row[PHASE] in ADDED_PHASES), lambda row: row[PHASE])
    selection = shown.selection
    reference = selection.reference if selection.reference_given else None
    found = answer(Measured(shown.experiment, shown.measured.series, selection.phase), reference, selection.only)
    try:
        sections = [
            _answer(shown, found),
            *([_view(shown, layout)] if selection.measure or layout != ChartLayout() else []),
            *(_phase(shown, numbers[name], rows) for name, rows in by_phase.items()),
            _methods(shown, found, paper),
            _notes(shown),
        ]
    except ValidationError as error:
        raise BadInputError(f"this view cannot be drawn; filter it ({error.errors()[0]['msg']})") from None
    return Report(shown.experiment.name, paper, [one for one in sections if one.paragraphs or one.parts or one.closing])


def _answer(shown: Shown, found: ExperimentAnswer) -> Section:
    drawn, undrawn = found.contests[:_FIGURES_OF_A_KIND], found.contests[_FIGURES_OF_A_KIND:]
    section = Section("Answer")
    for place, contest in enumerate(drawn, start=1):
        section.leads[f"answer-chart-{place}"] = _sentence(contest)
        section.parts[f"answer-chart-{place}"] = charts.contest_figure(shown, contest)
    statements = [*undrawn, *found.gains]
    section.closing = list(dict.fromkeys(map(_sentence, statements[:_SENTENCES])))
    if left_out := len(statements[_SENTENCES:]):
        section.closing.append(f"The tables have the cases of {counted(left_out, 'further comparison')}.")
    section.closing += found.notes
    return section


def _sentence(statement: Statement) -> str:
    instructions = statement.instructions if isinstance(statement, Contest) else None
    return " ".join(filter(None, [statement.text, instructions]))


def _view(shown: Shown, layout: ChartLayout) -> Section:
    section = Section("Chart")
    section.add_figures("view-chart", charts.view_figures(shown, layout))
    if not section.parts:
        section.paragraphs.append("No measured case that passes the filters has the chosen measure and axes.")
    elif shown.selection.measure:
        down = [layout.x] if layout.x and layout.chart in (None, "lines") and layout.x != "implementation" else None
        section.add_table("view-values", tables.pivoted(shown, down, None, intervals=True).table)
    return section


def _methods(shown: Shown, found: ExperimentAnswer, paper: Paper | None) -> Section:
    selection = shown.selection
    section = Section("Methods", [methods_paragraph(shown.experiment, shown.every_row, selection.reference)])
    if found.contests and found.reference != selection.reference:
        section.paragraphs.append(f"The answer's bars are speedups over {describe_reference(found.reference)}.")
    if paper:
        section.paragraphs.append(f"It reruns: {paper.citation} The entry is in references.bib.")
    if len(shown.rows) < len(shown.every_row):
        filters = [
            *([f"the phase {selection.phase}"] if selection.phase else []),
            words(selection.only, selection.only),
        ]
        section.paragraphs.append(
            f"The figures and tables have {len(shown.rows)} of the {len(shown.every_row)} results, those of"
            f" {' and '.join(filter(None, filters))}. The CSV files have all."
        )
    if common := shown.in_common(shown.rows):
        section.paragraphs.append(f"All cases: {common}.")
    section.add_table("sizes", tables.sizes_table(shown))
    return section


def _notes(shown: Shown) -> Section:
    rows, naming = shown.rows, shown.naming(shown.rows)
    raised = {flag for row in rows for flag in row["flags"]}
    # What follows the semicolon is advice for whoever measures, and no use to a reader.
    notes = [
        f"Flag {flag}: {advice.partition(';')[0].rstrip('.')}." for flag, advice in ADVICE.items() if flag in raised
    ]
    notes += [row["warning"] for row in rows if row["warning"]]
    notes += [f"Work done by {note}." for note in work_notes(rows)]
    for error, failed in grouped((row for row in rows if row["error"]), lambda row: row["error"]).items():
        first, *others = dict.fromkeys(shown.words(row, naming) or row["algorithm"] for row in failed)
        notes.append(f"Failed ({first}{f', and {len(others)} more' * bool(others)}): {error}")
    return Section("Notes", list(dict.fromkeys(notes)))


def _phase(shown: Shown, number: int, rows: Sequence[Cells]) -> Section:
    name = rows[0][PHASE]
    # An imported phase may be any text.
    stem = name if re.fullmatch(r"[a-z]{1,40}", name) else f"phase{number}"
    section = Section(f"Phase: {name}")
    section.add_figures(f"{stem}-figure", charts.phase_figures(shown, rows))
    section.add_table(f"{stem}-table", tables.results_table(shown, rows))
    for metric in metric_columns(rows, shown.axes):
        if metric.rate_of and not metric.per_core:
            section.add_figures(f"{stem}-{metric.rate_of}", charts.dots_figures(shown, rows, quantity_of(metric)))
    section.add_table(f"{stem}-metrics", tables.metrics_table(shown, rows))
    return section
