"""The report's figures: the one that a page's view asks for, and the usual ones of a phase."""

from collections.abc import Sequence

from pkbench.catalogue.schema import as_text
from pkbench.figures.model import Bar, Bars, Cell, Chart, Figure, Grid, HeatMap, Side
from pkbench.figures.pieces import in_even_batches
from pkbench.grouping import grouped
from pkbench.report.measures import SPEEDUP, TIME, Quantity
from pkbench.report.plots import PlotLayout, plots
from pkbench.report.shown import PHASE, WORKERS, Shown, is_number, title_of, values_of
from pkbench.report.view import NONE, ChartLayout
from pkbench.results.display import Cells
from pkbench.results.schemas import Contest
from pkbench.units import counted, format_ns

# Limits for one figure: as many lines as stay apart in grey, and as many cases and grids as fit down a page.
_LINES_IN_FIGURE = 6
_CASES_IN_FIGURE = 24
_GRIDS_IN_FIGURE = 8
_LOG_ABOVE_RATIO = 30
_SIZES = ("message_length", "key_bits")


def contest_figure(shown: Shown, contest: Contest) -> Figure:
    """The answer's ranked bars."""
    everywhere = set.intersection(*(set(one.flags) for one in contest.standings))
    bars = [
        Bar(
            name=one.name if one.rank is None else f"{one.rank}. {one.name}",
            value=one.speedup,
            low=one.speedup_low,
            high=one.speedup_high,
            note=", ".join(
                filter(
                    None,
                    [
                        "tie" * (one.tied and one.case != contest.baseline_case),
                        one.work,
                        *(f for f in one.flags if f not in everywhere),
                    ],
                )
            ),
            faint=one.case == contest.baseline_case,
        )
        for one in contest.standings
    ]
    measure = SPEEDUP.measure.model_copy(update={"title": f"Speed against {contest.baseline}"})
    rows = [shown.by_case[one.case, one.phase] for one in contest.standings]
    compared = f"Compares {contest.compared}; the baseline's run takes {format_ns(contest.baseline_median_ns)}."
    return Figure(
        title=f"{measure.title}: {', '.join(filter(None, [contest.phase, contest.subject]))}",
        caption=f"{compared} {shown.caption(rows, TIME)}",
        chart=Bars(measure=measure, bars=bars),
    )


def phase_figures(shown: Shown, rows: Sequence[Cells]) -> list[Figure]:
    """Speedup against workers if they vary, and otherwise the times."""
    compared = [row for row in rows if SPEEDUP.of(row)]
    if len(values_of(WORKERS, compared)) < 2:
        return dots_figures(shown, rows, TIME)
    # The ideal line stretches the axis as much as a measured one.
    ideal = [row["ideal_speedup"] for row in compared] if shown.against_one_worker else []
    log_y = spans_widely([*(row["speedup"] for row in compared), *ideal])
    layout = PlotLayout(WORKERS, log_x=True, log_y=log_y, most_lines=_LINES_IN_FIGURE)
    title = f"Speedup in the phase {rows[0][PHASE]}"
    return _figures(plots(shown, compared, SPEEDUP, layout), title, shown.caption(compared, SPEEDUP))


def dots_figures(shown: Shown, rows: Sequence[Cells], quantity: Quantity) -> list[Figure]:
    """One value for each case, one case under another."""
    naming = shown.naming(shown.rows)
    bars = [
        Bar(name=shown.words(row, naming) or row["algorithm"], **value.model_dump())
        for row in rows
        if (value := quantity.of(row))
    ]
    measure = quantity.measure.model_copy(update={"log": spans_widely([bar.value for bar in bars])})
    charts = [Bars(measure=measure, bars=list(batch)) for batch in in_even_batches(bars, _CASES_IN_FIGURE)]
    return _figures(charts, f"{measure.title} in the phase {rows[0][PHASE]}", shown.caption(rows, quantity))


def view_figures(shown: Shown, asked: ChartLayout) -> list[Figure]:
    """The figures that a page's view asks for, or none if no selected result has the measure."""
    x, colour, facet, size = (
        shown.axis(name, field) if name and name != NONE else None
        for field, name in (("x", asked.x), ("colour", asked.colour), ("facet", asked.facet), ("size", asked.size))
    )
    varying = [
        name for name in (WORKERS, "implementation", *_SIZES, *shown.axes) if len(values_of(name, shown.rows)) > 1
    ]
    quantity = shown.quantity("speedup" if WORKERS in varying else "time")
    if asked.chart in ("grid", "size"):
        size = size or next((name for name in _SIZES if name in varying), _SIZES[0])
        needed = "processes" if asked.chart == "grid" else size
    else:
        needed = x or next(iter(varying), "algorithm")
    measured = [row for row in shown.rows if row["rounds"]]
    rows = [row for row in measured if quantity.of(row) and row[needed] is not None]
    if not rows:
        return []
    log_y = spans_widely([row[quantity.columns[0]] for row in rows]) if asked.logy is None else asked.logy
    charts: Sequence[Chart]
    if asked.chart in ("grid", "size"):
        charts = _heat_maps(shown, rows, quantity, needed, log=log_y)
    else:
        places = values_of(needed, rows)
        log_x = spans_widely([int(one) for one in places if is_number(one)]) if asked.logx is None else asked.logx
        if not asked.facet and len(values_of(PHASE, rows)) > 1 and PHASE not in (needed, colour):
            facet = PHASE
        charts = plots(shown, rows, quantity, PlotLayout(needed, colour, facet, log_x, log_y))
    lacking = len(measured) - len(rows)
    caption = shown.caption(rows, quantity) + f" Not drawn, for want of a value: {counted(lacking, 'result')}." * bool(
        lacking
    )
    return _figures(charts, ": ".join(filter(None, [quantity.measure.title, shown.in_common(rows)])), caption)


def _heat_maps(shown: Shown, rows: Sequence[Cells], quantity: Quantity, down: str, *, log: bool) -> list[HeatMap]:
    by_workers = down != "processes"
    with_ranks = by_workers and any(row["processes"] > 1 for row in rows)

    def column_of(row: Cells) -> str:
        # Two threads and two processes are both two workers, and each needs a column.
        return f"{row[WORKERS]} ({row['processes']} × {row['threads']})" if with_ranks else str(row["threads"])

    in_order = sorted(rows, key=lambda row: (row[WORKERS], row["processes"]) if by_workers else (row["threads"],))
    across = Side(title=title_of(WORKERS if by_workers else "threads"), values=list(grouped(in_order, column_of)))
    rest = {*shown.naming(rows), *[PHASE] * (len(values_of(PHASE, rows)) > 1)} - {down, "processes", "threads"}
    if down == "key_bits" and len({(row[down], row["curve"]) for row in rows}) == len(values_of(down, rows)):
        rest.discard("curve")
    grids = [
        Grid(
            title=title,
            cells=[
                Cell(row=as_text(row[down]), column=column_of(row), **value.model_dump())
                for row in members
                if (value := quantity.of(row))
            ],
        )
        for title, members in grouped(
            rows, lambda row: ", ".join(filter(None, [shown.words(row, rest), quantity.remark(row)]))
        ).items()
    ]
    side = Side(title=title_of(down), values=[as_text(value) for value in values_of(down, rows)])
    measure = quantity.measure.model_copy(update={"log": log})
    return [
        HeatMap(across=across, down=side, measure=measure, panels=list(panels))
        for panels in in_even_batches(grids, _GRIDS_IN_FIGURE)
    ]


def spans_widely(values: Sequence[float]) -> bool:
    """Whether a linear scale would flatten the smaller of these values."""
    return bool(values) and min(values) > 0 and max(values) > _LOG_ABOVE_RATIO * min(values)


def _figures(charts: Sequence[Chart], title: str, caption: str) -> list[Figure]:
    return [
        Figure(title=_numbered(title, place, len(charts)), caption=caption, chart=chart)
        for place, chart in enumerate(charts, start=1)
    ]


def _numbered(title: str, place: int, count: int) -> str:
    """The title, with "(2 of 3)" if its subject takes several figures."""
    return f"{title} ({place} of {count})" if count > 1 else title
