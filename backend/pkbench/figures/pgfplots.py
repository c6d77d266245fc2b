"""A figure as LaTeX floats that need only the package pgfplots, and that fit a column of a paper."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pkbench.figures import styles
from pkbench.figures.amounts import amount_of
from pkbench.figures.latex import Source, Templates, escape
from pkbench.figures.model import Bars, Chart, Figure, HeatMap, Plot, Value
from pkbench.figures.pieces import blocks_of, in_even_batches, shortened
from pkbench.figures.scales import Scale, marks_on, placed, value_scale, x_scale

_MARKS = {"circle": "*", "cross": "x", "plus": "+"}
# Lengths are in points. A letter's is an estimate for \footnotesize.
_LETTER, _LINE = 4.3, 9.5
_PLOT_HEIGHT, _AROUND_PLOT = 115, 50
_FLOAT_HEIGHT = 440
_WIDEST_NAME, _WIDEST_ENTRY = 96, 165
_ENTRIES_IN_LEGEND = 24
_LONGEST_TICK = 40
_HEAT_COLUMNS, _HEAT_ROW = 4, 22


class _Picture(NamedTuple):
    source: Source
    height: float


def _number(value: float) -> Source:
    return Source(f"{value:.6g}")


def _list(items: Any) -> Source:
    return Source(
        ",".join(f"{{{escape(shortened(item))}}}" if isinstance(item, str) else _number(item) for item in items)
    )


def _colour(colour: str) -> Source:
    return Source("{{rgb,255:red,{};green,{};blue,{}}}".format(*bytes.fromhex(colour)))


def _options(style: styles.Style) -> Source:
    options = [f"color={_colour(style.colour)}", f"line width={style.width}pt"]
    if style.dash:
        pattern = (f"{'off' if place % 2 else 'on'} {length}pt" for place, length in enumerate(style.dash))
        options.append(f"dash pattern={' '.join(pattern)}")
    else:
        options.append("only marks" if style.dash is None else "solid")
    mark = _MARKS.get(style.marker, f"{style.marker}*") if style.marker else "none"
    fill = "white" if style.hollow else _colour(style.colour)
    return Source(", ".join([*options, f"mark={mark}", f"mark options={{solid, fill={fill}}}"]))


_templates = Templates(
    Path(__file__).with_name("templates"), number=_number, commas=_list, colour=_colour, short=shortened
)


def pgfplots(figure: Figure, label: str) -> Source:
    """The figure's LaTeX, with panels one under another and on into further floats. `label` is not escaped."""
    chart = figure.chart
    pictures, legend = list(_pictures(chart)), list(_legend(chart)) if isinstance(chart, Plot) else []
    # Each float repeats the legend, unless that would leave no room for a panel.
    repeated = legend if sum(one.height for one in legend) < _FLOAT_HEIGHT / 2 else []
    floats: list[list[_Picture]] = []
    for picture in pictures if repeated else pictures + legend:
        if not floats or sum(one.height for one in (*floats[-1], picture, *repeated)) > _FLOAT_HEIGHT:
            floats.append([])
        floats[-1].append(picture)
    floats = [own + repeated for own in floats]
    return _templates.render("figure", floats=floats, figure=figure, label=Source(label))


def _pictures(chart: Chart) -> Iterator[_Picture]:
    match chart:
        case Plot():
            return _plot(chart)
        case Bars():
            return _bars(chart)
        case HeatMap():
            return _heat_map(chart)


def _reach(one: Value, scale: Scale) -> dict[str, float]:
    """The coordinate, and how far the interval goes below and above it."""
    value, low, high = map(scale.of, (one.value, *one.span))
    return {"value": value, "below": value - low, "above": high - value}


class _Legend:
    """The legend of a plot. A lone panel holds it if each of its series is one entry, as pgfplots has it."""

    def __init__(self, plot: Plot) -> None:
        self.entries = {name: _options(styles.style_of(one, plot)) for name, one in styles.legend_of(plot).items()}
        self.in_panel = len(plot.panels) == 1 and len(self.entries) == len(plot.series) <= _ENTRIES_IN_LEGEND
        widest = max(len(shortened(name)) for name in self.entries) * _LETTER
        self.columns = max(1, min(3, int(200 / (widest + 28))))
        self.wrapped = widest > _WIDEST_ENTRY

    def height(self, names: Iterable[str]) -> float:
        lines = sum(math.ceil(len(shortened(name)) * _LETTER / _WIDEST_ENTRY) for name in names)
        return (_LINE + 3) * math.ceil(lines / self.columns)


def _legend(plot: Plot) -> Iterator[_Picture]:
    legend = _Legend(plot)
    for names in [] if legend.in_panel else in_even_batches(legend.entries, _ENTRIES_IN_LEGEND):
        yield _Picture(_templates.render("legend", legend=legend, names=names), legend.height(names))


def _plot(plot: Plot) -> Iterator[_Picture]:
    y, legend = value_scale(plot), _Legend(plot)
    for panel in plot.panels:
        x = x_scale(plot, panel)
        lines = [
            {
                "series": series,
                "options": _options(styles.style_of(series, plot)),
                "points": [
                    {"x": at, "label": point.label, **_reach(point, y)}
                    for at, point in zip(places, series.points, strict=True)
                ],
            }
            for series, places in placed(plot, panel, x)
            if series.points
        ]
        ticks = [shortened(text, _LONGEST_TICK) for text in x.ticks.values()]
        overhang = 0 if x.slanted else max(0, len(ticks[-1]) * _LETTER / 2 - 8)
        source = _templates.render(
            "plot",
            title=panel.title,
            x=x,
            y=y,
            ticks=ticks,
            lines=lines,
            marks=marks_on(panel, x),
            parity=plot.measure.parity,
            legend=legend,
            height=_PLOT_HEIGHT,
            margin=30 + overhang + _LETTER * max(map(len, y.ticks.values()), default=0),
        )
        slant = x.slanted * max(map(len, ticks)) * _LETTER * 0.7
        yield _Picture(source, _PLOT_HEIGHT + _AROUND_PLOT + slant + legend.in_panel * legend.height(legend.entries))


def _bars(chart: Bars) -> Iterator[_Picture]:
    scale = value_scale(chart, most_ticks=5)
    names = [shortened(bar.name) for bar in chart.bars]
    name_width = min(_WIDEST_NAME, _LETTER * 1.15 * max(map(len, names)) + 2)
    pitch = 4 + _LINE * math.ceil(max(map(len, names)) * _LETTER / _WIDEST_NAME or 1)
    for batch in in_even_batches(chart.bars, max(1, int((_FLOAT_HEIGHT - _AROUND_PLOT) / pitch))):
        bars = [{"bar": bar, "text": amount_of(bar, chart.measure)[0], **_reach(bar, scale)} for bar in batch]
        source = _templates.render(
            "bars",
            bars=bars,
            scale=scale,
            parity=chart.measure.parity,
            pitch=pitch,
            name_width=name_width,
            margin=name_width + 20 + _LETTER * 1.1 * max(len(str(one["text"])) for one in bars),
            styles=styles,
        )
        yield _Picture(source, pitch * len(bars) + _AROUND_PLOT)


def _heat_map(chart: HeatMap) -> Iterator[_Picture]:
    margin = 28 + _LETTER * max(len(shortened(row, _LONGEST_TICK)) for row in chart.down.values)
    for block in blocks_of(chart, _HEAT_COLUMNS, most_rows=14):
        cells = [
            (block.columns.index(cell.column), block.rows.index(cell.row), shade, *amount_of(cell, chart.measure))
            for cell, shade in zip(block.cells, block.shades, strict=True)
        ]
        source = _templates.render("heat", chart=chart, block=block, cells=cells, pitch=_HEAT_ROW, margin=margin)
        yield _Picture(source, _HEAT_ROW * len(block.rows) + _AROUND_PLOT)
