"""Results as lines or points against one axis."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pkbench.catalogue.schema import as_text
from pkbench.figures.model import Look, Mark, Panel, Plot, Point, Series, XAxis
from pkbench.figures.pieces import in_even_batches
from pkbench.grouping import grouped
from pkbench.report.measures import SPEEDUP, Quantity
from pkbench.report.shown import PHASE, WORKERS, Shown, is_number, title_of, values_of
from pkbench.results import amdahl
from pkbench.results.display import Cells
from pkbench.results.schemas import AmdahlFit
from pkbench.specs.parameters import SIZE_AXES

_PANELS_IN_FIGURE = 24
_IDEAL_POINTS = 32


@dataclass(frozen=True)
class PlotLayout:
    x: str
    colour: str | None = None
    facet: str | None = None
    log_x: bool = False
    log_y: bool = False
    # Further lines go into further figures.
    most_lines: int = 8


class _Line(NamedTuple):
    panel: str
    name: str
    # The line's name without the coloured axis.
    variant: str
    rows: list[Cells]


def plots(shown: Shown, rows: Sequence[Cells], quantity: Quantity, layout: PlotLayout) -> list[Plot]:
    """The rows as plots, as many as their lines and panels need. Each row must have the quantity and the x axis."""
    lines = _lines(shown, rows, quantity, layout)
    by_panel = grouped(lines, lambda line: line.panel)
    batches = []
    for panels in in_even_batches(by_panel.values(), _PANELS_IN_FIGURE):
        within = [line for panel in panels for line in panel]
        for names in in_even_batches(dict.fromkeys(line.name for line in within), layout.most_lines):
            batches.append([line for line in within if line.name in names])
    return [_plot(shown, batch, quantity, layout) for batch in batches]


def _place_axes(layout: PlotLayout) -> list[str]:
    """What a place on the x axis stands for. Along the algorithms, each of their sizes has one."""
    sizes = [name for name in SIZE_AXES if name not in (layout.colour, layout.facet)]
    return [layout.x, *sizes] if layout.x == "algorithm" else [layout.x]


def _lines(shown: Shown, rows: Sequence[Cells], quantity: Quantity, layout: PlotLayout) -> list[_Line]:
    """Groups rows into lines, within which they differ only in what the x axis accounts for."""
    x, colour, facet = layout.x, layout.colour, layout.facet
    panels = grouped(rows, lambda row: shown.words(row, [facet]) or "Others" if facet else "")
    by_workers = x == WORKERS and not {colour, facet} & {"processes", "threads"}
    implied = {*_place_axes(layout), *({"processes", "threads"} - {colour, facet} if x == WORKERS else ())}
    if x in ("algorithm", *SIZE_AXES):
        followers = ("message_length",) if x == "algorithm" else ("curve", "key_bits")
        implied |= {name for name in followers if all(_follows(name, x, own) for own in panels.values())}
    differing = {name for own in panels.values() for name in shown.naming(own)}
    differing |= {PHASE for own in panels.values() if len(values_of(PHASE, own)) > 1}
    splitting = differing - implied | ({colour} - {facet, x} if colour else set())
    with_ranks = any(row["processes"] > 1 for row in rows)

    lines = []
    for title, members in panels.items():
        alike = grouped(members, lambda row: shown.words(row, splitting)).values()
        for kind, own in _scaling_lines(shown, alike, quantity) if by_workers else (("", one) for one in alike):
            # By the last row, since the first may be a baseline that several lines share.
            name, variant = (
                ", ".join(filter(None, [shown.words(own[-1], axes), kind * with_ranks]))
                for axes in (splitting, splitting - {colour})
            )
            batched = " (whole batches)" * any(map(quantity.remark, own))
            lines.append(_Line(title, (name or kind or "measured") + batched, variant, own))
    return lines


def _follows(axis: str, leader: str, rows: Sequence[Cells]) -> bool:
    return len({(row[leader], row[axis]) for row in rows}) == len({row[leader] for row in rows})


def _scaling_lines(shown: Shown, alike: Iterable[list[Cells]], quantity: Quantity) -> list[tuple[str, list[Cells]]]:
    """Lines against workers, by `scaling_line` and `scaling_origin_case`, unless options have taken those columns."""
    kind_of, origin_of = (name if name not in shown.axes else "" for name in ("scaling_line", "scaling_origin_case"))

    def grown_from(rows: list[Cells]) -> Iterator[tuple[str, list[Cells]]]:
        for kind, own in grouped((row for row in rows if row[WORKERS] > 1), lambda row: row.get(kind_of, "")).items():
            start = shown.by_case.get((own[0].get(origin_of, 0), own[0][PHASE]))
            yield kind, [start, *own] if start and quantity.of(start) else own

    grown = [(rows, list(grown_from(rows))) for rows in alike]
    drawn = {id(row) for _, lines in grown for _, line in lines for row in line}
    # A serial case keeps its place among the lines, and so the colour that it has on the page.
    return [
        line for rows, lines in grown for line in (*lines, *(("serial", [row]) for row in rows if id(row) not in drawn))
    ]


def _plot(shown: Shown, lines: list[_Line], quantity: Quantity, layout: PlotLayout) -> Plot:
    rows = [row for line in lines for row in line.rows]
    numeric = all(map(is_number, values_of(layout.x, rows)))
    named = _place_axes(layout)

    def name_of(row: Cells) -> str:
        return shown.words(row, named) if len(named) > 1 else as_text(row[layout.x])

    def colour_of(line: _Line) -> object:
        return line.rows[-1][layout.colour] if layout.colour else line.name

    names, colours, variants = (
        list(dict.fromkeys(map(key, lines))) for key in (lambda one: one.name, colour_of, lambda one: one.variant)
    )

    def look_of(line: _Line) -> Look:
        dash = variants.index(line.variant) if layout.colour else 0
        return Look(colour=colours.index(colour_of(line)), marker=names.index(line.name), dash=dash)

    def series_of(line: _Line) -> Series:
        points = [
            Point(x=row[layout.x] if numeric else name_of(row), **value.model_dump())
            for row in (sorted(line.rows, key=lambda row: row[layout.x]) if numeric else line.rows)
            if (value := quantity.of(row))
        ]
        return Series(name=line.name, look=look_of(line), points=points)

    scaling = quantity is SPEEDUP and shown.against_one_worker and all(row[layout.x] == row[WORKERS] for row in rows)
    panels = []
    for title, own in grouped(lines, lambda line: line.panel).items():
        members = [row for line in own for row in line.rows]
        # Few algorithms have any one phase, so a panel has places only for its own.
        categories = list(dict.fromkeys(map(name_of, members))) if layout.x == "algorithm" else None
        fits = (_fitted(fit, look_of(line)) for line in own for fit in shown.fits_of(line.rows))
        guides = [*fits, _ideal(members)] if scaling else []
        marks = _spills(shown, members) if all(row[layout.x] == row[WORKERS] for row in rows) else []
        panels.append(Panel(title=title, series=[*map(series_of, own), *guides], categories=categories, marks=marks))
    everywhere = None if numeric else list(dict.fromkeys(map(name_of, rows)))
    x = XAxis(title=title_of(layout.x), log=layout.log_x, categories=everywhere)
    return Plot(x=x, measure=quantity.measure.model_copy(update={"log": layout.log_y}), panels=panels)


def _spills(shown: Shown, rows: Sequence[Cells]) -> list[Mark]:
    marked = grouped((row for row in rows if row.get("first_spill")), lambda row: row[WORKERS])
    labels = {workers: dict.fromkeys(row["first_spill"] for row in own) for workers, own in marked.items()}
    return [] if "first_spill" in shown.axes else [Mark(x=x, label=", ".join(own)) for x, own in labels.items()]


def _fitted(fit: AmdahlFit, look: Look) -> Series:
    points = [Point(x=workers, value=speedup) for workers, speedup in fit.curve]
    return Series(name=amdahl.describe(fit), look=look, guide="fit", points=points)


def _ideal(rows: Sequence[Cells]) -> Series:
    cap, most = max(row["ideal_speedup"] for row in rows), max(row[WORKERS] for row in rows)
    # Many counts, so that the line bends rightly on a logarithmic axis.
    counts = sorted({1, cap, most, *(round(cap ** (step / _IDEAL_POINTS)) for step in range(_IDEAL_POINTS))})
    points = [Point(x=count, value=min(count, cap)) for count in counts]
    return Series(name="ideal, capped at the cores", guide="ideal", points=points)
