"""Lays values out with some of their axes down and others across. A cell holds one value, and never a pool of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic import Field

from pkbench import limits
from pkbench.downloads import slug
from pkbench.errors import BadInputError
from pkbench.figures.amounts import amount_of, digits_of, unit_for
from pkbench.figures.model import Bars, Chart, Figure, HeatMap, Measure, Plot, Value
from pkbench.figures.tables import Table, booktabs, markdown
from pkbench.schema import Schema

# Beyond this ratio of largest to smallest, no one unit suits a whole table.
_ONE_UNIT_WITHIN = 1e5
# No value is less than a hundredth of that unit.
_SMALLEST_SHARE = 0.01
_MISSING = "\u2013"
_REPEAT = "#"

type Key = str | float | None


class PivotAxis(Schema):
    name: str
    title: str


class Entry(NamedTuple):
    """One value, with its key on each axis. A word such as "failed" may stand in for it."""

    keys: Mapping[str, Key]
    value: Value | str | None
    remark: str = ""


class Layout(NamedTuple):
    down: Sequence[str]
    across: Sequence[str]
    intervals: bool = True
    # Axes that follow from the others, and so are used only if they are asked for.
    derived: Sequence[str] = ()


class Pivot(Schema):
    axes: list[PivotAxis] = Field(description="Those on which the values differ")
    down: list[str] = Field(description="As asked, then any others that are needed to give each value its own cell")
    across: list[str] = Field(description="As asked, then any others that go with them")
    table: Table
    latex: str = Field(description="For the packages array and booktabs")
    markdown: str


def _listed(keys: Mapping[str, Key]) -> str:
    return ", ".join(_words(key) for key in keys.values() if key not in (None, ""))


def pivot(
    entries: Sequence[Entry],
    titles: Mapping[str, str],
    layout: Layout,
    measure: Measure,
    about: str,
    heading: Callable[[Mapping[str, Key]], str] = _listed,
    title: str = "",
) -> Pivot:
    """Lays the entries out as a table.

    `titles` has every axis, `title` and `about` end the caption, and `heading` puts a column's keys into words.
    """
    for side, names in (("down", layout.down), ("across", layout.across)):
        if wrong := [name for name in names if name not in titles]:
            raise BadInputError(f"{wrong[0]!r} is not an axis of this table; choose from {', '.join(titles)}", side)
    if len({*layout.down, *layout.across}) < len(layout.down) + len(layout.across):
        raise BadInputError("an axis can be named only once in `down` and `across`", "across")
    varying = [name for name in titles if len({entry.keys.get(name) for entry in entries}) > 1]
    down, across = _completed(entries, layout, varying)
    cells = dict(_placed(entries, down, across))
    rows, columns = (_in_order([place[side] for place in cells]) for side in (0, 1))
    if len(rows) * len(columns) > limits.TABLE_CELLS:
        raise BadInputError(f"the table would have more than {limits.TABLE_CELLS} cells", "across")

    sizes = [abs(entry.value.value) for entry in entries if isinstance(entry.value, Value) and entry.value.value]
    one_unit = max(sizes, default=0) <= min(sizes, default=0) * _ONE_UNIT_WITHIN
    unit = unit_for(measure, min(max(sizes), min(sizes) / _SMALLEST_SHARE) if sizes else 0)
    subject = unit.titled(measure.title) if one_unit else measure.title

    def text(entry: Entry | None) -> str:
        if entry is None or entry.value is None:
            return _MISSING
        if isinstance(entry.value, str):
            return entry.value
        value, interval = digits_of(entry.value, unit) if one_unit else amount_of(entry.value, measure)
        remarks = [remark for remark in (layout.intervals and interval, entry.remark) if remark]
        return f"{value} ({'; '.join(remarks)})" if remarks else value

    repeats = len(rows[0]) > len(down) if rows else False
    naming = [titles[name] for name in down] + [_REPEAT] * repeats
    by = f" by {' and '.join(titles[name].lower() for name in layout.across)}" if across else ""
    table = Table(
        caption=f"{subject}{by}{': ' * bool(title)}{title}. {about}".strip(),
        header=naming + [heading(dict(zip(across, keys, strict=True))) or subject for keys in columns],
        rows=[[*map(_words, row), *(text(cells.get((row, column))) for column in columns)] for row in rows],
        numeric=[False] * len(naming) + [True] * len(columns),
    )
    axes = [PivotAxis(name=name, title=titles[name]) for name in varying]
    forms = {"latex": booktabs(table, f"tab:{slug(table.caption)}"), "markdown": markdown(table)}
    return Pivot(axes=axes, down=down, across=across, table=table, **forms)


def _completed(entries: Sequence[Entry], layout: Layout, varying: list[str]) -> tuple[list[str], list[str]]:
    """The axes down and across, and with them each other one that varies."""

    def places(names: Sequence[str]) -> int:
        return len({tuple(entry.keys.get(name) for name in names) for entry in entries})

    free = [name for name in varying if name not in (*layout.down, *layout.across, *layout.derived)]
    # An axis that goes with the columns, as each algorithm's own size does, is named in their headings.
    with_columns = [name for name in free if places([*layout.across, name]) == places(layout.across)]
    return [*layout.down, *(name for name in free if name not in with_columns)], [*layout.across, *with_columns]


type _Place = tuple[tuple[Key, ...], tuple[Key, ...]]


def _placed(entries: Sequence[Entry], down: list[str], across: list[str]) -> Iterator[tuple[_Place, Entry]]:
    """Each entry with its row and column. Entries that no axis tells apart get numbered rows."""
    places = [
        (tuple(entry.keys.get(name) for name in down), tuple(entry.keys.get(name) for name in across))
        for entry in entries
    ]
    repeats, seen = len(set(places)) < len(places), Counter[_Place]()
    for (row, column), entry in zip(places, entries, strict=True):
        seen[row, column] += 1
        yield ((*row, seen[row, column]) if repeats else row, column), entry


def _in_order(keys: list[tuple[Key, ...]]) -> list[tuple[Key, ...]]:
    """The distinct keys, with numbers rising and names in their first order."""
    unique = list(dict.fromkeys(keys))
    firsts = [{key: place for place, key in enumerate(dict.fromkeys(axis))} for axis in zip(*unique, strict=True)]
    return sorted(
        unique,
        key=lambda row: [
            (0, key) if isinstance(key, int | float) else (1, first[key])
            for key, first in zip(row, firsts, strict=True)
        ],
    )


def _words(key: Key) -> str:
    return _MISSING if key is None else key if isinstance(key, str) else f"{key:.15g}"


def pivot_figure(figure: Figure, down: Sequence[str] | None, across: Sequence[str] | None, intervals: bool) -> Pivot:
    """The measured values of a chart. By default its x axis goes down and its series across."""
    titles, entries = _entries(figure.chart)
    usual = {"plot": (["x"], ["series"]), "bars": (["name"], []), "heat-map": (["y"], ["x"])}[figure.chart.kind]
    down = [name for name in usual[0] if name not in (across or [])] if down is None else down
    across = [name for name in usual[1] if name not in down] if across is None else across
    measure = figure.chart.measure
    # The caption starts with the measure already.
    title = figure.title.removeprefix(f"{measure.title}: ")
    return pivot(entries, titles, Layout(down, across, intervals), measure, figure.caption, title=title)


def _entries(chart: Chart) -> tuple[dict[str, str], list[Entry]]:
    match chart:
        case Plot():
            return {"panel": "Panel", "x": chart.x.title, "series": "Series"}, [
                Entry({"panel": panel.title, "x": one.x_text or one.x, "series": series.name}, one, one.label)
                for panel in chart.panels
                for series in panel.series
                for one in series.points
                if not series.guide
            ]
        case Bars():
            return {"name": "Name"}, [Entry({"name": bar.name}, bar) for bar in chart.bars]
        case HeatMap():
            columns, rows = (
                {name: place for place, name in enumerate(side.values)} for side in (chart.across, chart.down)
            )
            return {"panel": "Panel", "y": chart.down.title, "x": chart.across.title}, [
                Entry({"panel": panel.title, "y": cell.row, "x": cell.column}, cell)
                for panel in chart.panels
                for cell in sorted(panel.cells, key=lambda cell: (rows[cell.row], columns[cell.column]))
            ]
