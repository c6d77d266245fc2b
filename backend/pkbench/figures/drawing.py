"""A figure as a PDF or an SVG. Importing this loads ReportLab, so it is imported only where it is used."""

import itertools
import math

from pkbench.figures import styles
from pkbench.figures.amounts import amount_of
from pkbench.figures.model import Bars, Figure, HeatMap, Panel, Plot
from pkbench.figures.pieces import Block, blocks_of, shortened
from pkbench.figures.scales import Scale, marks_on, placed, value_scale, x_scale
from pkbench.figures.sheet import LINE, Anchor, Sheet
from pkbench.figures.styles import FAINT, GRID, INK, Style

# In points: a column of a paper, and two of them.
_COLUMN, _PAGE = 252, 504
_MARGIN = 4
_SMALL = 6.5
_LONGEST_TICK, _LONGEST_CAPTION = 40, 4000
_CELL_WIDTH, _CELL_HEIGHT = 52, 24
_DOT = Style(INK, "circle", False, None, 0)


def pdf(figure: Figure) -> bytes:
    """The figure as a PDF, as wide as a paper's column, or as two if it has several panels or a wide grid."""
    chart = figure.chart
    wide = (
        len(chart.panels) > 1
        if isinstance(chart, Plot)
        else isinstance(chart, HeatMap) and len(chart.across.values) > 4
    )
    return _drawn(figure, Sheet(_PAGE if wide else _COLUMN, embedded=True)).pdf(shortened(figure.title))


def svg(figure: Figure) -> str:
    """The chart alone, for a page that writes the title and the caption itself."""
    bare = figure.model_copy(update={"title": "", "caption": ""})
    return _drawn(bare, Sheet(_PAGE, embedded=False)).svg(shortened(figure.title))


def _drawn(figure: Figure, sheet: Sheet) -> Sheet:
    sheet.height = _MARGIN
    _paragraph(sheet, shortened(figure.title, 400), size=9, bold=True)
    match figure.chart:
        case Plot():
            _plot(sheet, figure.chart)
        case Bars():
            _bars(sheet, figure.chart)
        case HeatMap():
            _heat_map(sheet, figure.chart)
    _paragraph(sheet, shortened(figure.caption, _LONGEST_CAPTION), size=7, colour=FAINT)
    sheet.height = math.ceil(sheet.height + _MARGIN)
    return sheet


def _paragraph(sheet: Sheet, words: str, size: float, *, bold: bool = False, colour: str = INK) -> None:
    lines = sheet.wrapped(words, sheet.width - 2 * _MARGIN, size, bold)
    for line in lines:
        sheet.height += size + 2
        sheet.text(_MARGIN, sheet.height - 2, line, size=size, bold=bold, colour=colour)
    sheet.height += 3 * bool(lines)


def _centred(sheet: Sheet, words: str, middle: float, top: float, width: float, *, bold: bool = False) -> float:
    """Draws wrapped, centred text, and returns the y at which it ends."""
    for line in sheet.wrapped(shortened(words), width, bold=bold):
        top += LINE
        sheet.text(middle, top - 2, line, "middle", bold=bold)
    return top


def _upright(sheet: Sheet, words: str, left: float, middle: float) -> None:
    sheet.text(left + 8, middle, shortened(words, _LONGEST_TICK), "middle", angle=90)


def _plot(sheet: Sheet, plot: Plot) -> None:
    y = value_scale(plot)
    columns = min(2, len(plot.panels))
    width = sheet.width / columns
    for row in itertools.batched(plot.panels, columns):
        top = sheet.height
        titled = [
            _centred(sheet, panel.title, (place + 0.5) * width + 12, top, width - 40, bold=True)
            for place, panel in enumerate(row)
        ]
        ends = [_panel(sheet, plot, panel, y, place * width, max(titled) + 4, width) for place, panel in enumerate(row)]
        sheet.height = max(ends) + 6
    _legend(sheet, plot)


def _panel(sheet: Sheet, plot: Plot, panel: Panel, y: Scale, edge: float, top: float, width: float) -> float:
    """Draws one panel of a plot, and returns the y at which it ends."""
    x = x_scale(plot, panel)
    left = edge + _MARGIN + 16 + max(map(sheet.measure, y.ticks.values()), default=0)
    right, bottom = edge + width - 2 * _MARGIN, top + 120 + width / 8

    def across(coordinate: float) -> float:
        return left + (right - left) * x.share(coordinate)

    def down(coordinate: float) -> float:
        return bottom - (bottom - top) * y.share(coordinate)

    for at, text in y.ticks.items():
        sheet.line([(left, down(at)), (right, down(at))], GRID)
        sheet.text(left - 3, down(at) + 3, text, "end")
    _upright(sheet, y.title, edge + _MARGIN, (top + bottom) / 2)
    if plot.measure.parity is not None:
        sheet.line([(end, down(y.of(plot.measure.parity))) for end in (left, right)], FAINT)
    for at, label in marks_on(panel, x):
        sheet.line([(across(at), top), (across(at), bottom)], FAINT, dash=(3, 2))
        sheet.text(across(at) - 2, top, shortened(label, _LONGEST_TICK), "end", size=_SMALL, angle=90)
    sheet.line([(left, top), (left, bottom), (right, bottom)], INK)
    labels_end = _x_ticks(sheet, x, {across(at): text for at, text in x.ticks.items()}, edge, width, bottom)

    for series, coordinates in placed(plot, panel, x):
        style = styles.style_of(series, plot)
        places = [(across(at), down(y.of(one.value))) for at, one in zip(coordinates, series.points, strict=True)]
        if style.dash is not None and len(places) > 1:
            sheet.line(places, style.colour, style.width, style.dash)
        for (at, height), point in zip(places, series.points, strict=True) if style.marker else []:
            low, high = (down(y.of(end)) for end in point.span)
            if low != high:
                caps = [(at + side, end) for end, sides in ((low, (-2, 2, 0)), (high, (0, -2, 2))) for side in sides]
                sheet.line(caps, style.colour)
            sheet.marker(at, height, style)
            if point.label:
                sheet.text(at, high - 4, shortened(point.label, _LONGEST_TICK), "middle", size=_SMALL)
    return _centred(sheet, x.title, (left + right) / 2, labels_end + 2, right - left)


def _x_ticks(sheet: Sheet, x: Scale, ticks: dict[float, str], edge: float, width: float, axis: float) -> float:
    """Draws the x axis's ticks and labels, and returns the y at which they end."""
    depth = float(LINE)
    for at, whole in ticks.items():
        text = shortened(whole, _LONGEST_TICK)
        length = sheet.measure(text)
        sheet.line([(at, axis), (at, axis + 2)], INK)
        if x.slanted:
            # Steeper where it would leave the panel.
            angle = max(math.pi / 4, math.acos(min(1, (min(ticks) - edge) / (length or 1))))
            sheet.text(at + 2, axis + 7, text, "end", angle=math.degrees(angle))
            depth = max(depth, length * math.sin(angle) + 6)
        else:
            sheet.text(min(max(at, edge + length / 2), edge + width - length / 2), axis + 11, text, "middle")
    return axis + depth + 2


def _legend(sheet: Sheet, plot: Plot) -> None:
    """Draws the legend, whose entries wrap as words do."""
    sample, room = 22, sheet.width - 2 * _MARGIN
    used, top = math.inf, sheet.height
    for name, series in styles.legend_of(plot).items():
        style = styles.style_of(series, plot)
        lines = sheet.wrapped(shortened(name), room - sample) or [""]
        length = sample + max(map(sheet.measure, lines))
        if used + length > room:
            used, top = 0, sheet.height
        left = _MARGIN + used
        if style.dash is not None:
            sheet.line([(left, top + 5), (left + 18, top + 5)], style.colour, style.width, style.dash)
        sheet.marker(left + 9, top + 5, style)
        for number, line in enumerate(lines):
            sheet.text(left + sample, top + 8 + number * LINE, line)
        used += length + 10
        sheet.height = max(sheet.height, top + len(lines) * LINE + 1)
    sheet.height += 3


def _bars(sheet: Sheet, chart: Bars) -> None:
    scale = value_scale(chart, most_ticks=5)
    amounts = [amount_of(bar, chart.measure)[0] for bar in chart.bars]
    widest = min(sheet.width * 0.38, max(sheet.measure(shortened(bar.name)) for bar in chart.bars) + 1)
    left, right = _MARGIN + widest + 5, sheet.width - _MARGIN - max(map(sheet.measure, amounts))

    def across(raw: float) -> float:
        return left + (right - left) * scale.share(scale.of(raw))

    names = [sheet.wrapped(shortened(bar.name), widest) for bar in chart.bars]
    notes = [sheet.wrapped(shortened(bar.note, 300), sheet.width - left - 3 * _MARGIN, _SMALL) for bar in chart.bars]
    heights = (max(len(name) * LINE, LINE + len(note) * 8) + 6 for name, note in zip(names, notes, strict=True))
    *tops, bottom = itertools.accumulate(heights, initial=sheet.height + 3)
    for at, text in scale.ticks.items():
        sheet.line([(across(at * scale.size), end) for end in (sheet.height, bottom)], GRID)
        sheet.text(across(at * scale.size), bottom + 10, text, "middle")

    for bar, amount, name, note, top in zip(chart.bars, amounts, names, notes, tops, strict=True):
        _lines(sheet, name, left - 5, top + 8, "end")
        _lines(sheet, note, left + 2, top + 18, size=_SMALL, colour=FAINT)
        if scale.log:
            sheet.marker(across(bar.value), top + 5, _DOT)
        else:
            start, end = sorted((across(0), across(bar.value)))
            sheet.box(start, top, end - start, 10, styles.FAINT_BAR if bar.faint else styles.BAR)
        low, high = map(across, bar.span)
        if low != high:
            sheet.line([(end, top + y) for end, ys in ((low, (2, 8, 5)), (high, (5, 2, 8))) for y in ys], INK, 0.6)
        sheet.text(high + 4, top + 8, amount)
        if chart.measure.parity is not None:
            # In pieces, so that it strikes through no note.
            sheet.line([(across(chart.measure.parity), top + end) for end in (-2, 12)], FAINT)
    sheet.line([(left, sheet.height), (left, bottom), (right, bottom)], INK)
    sheet.height = _centred(sheet, scale.title, (left + right) / 2, bottom + 13, right - left) + 4


def _lines(
    sheet: Sheet, lines: list[str], x: float, first: float, anchor: Anchor = "start", size: float = 8, colour: str = INK
) -> None:
    for number, line in enumerate(lines):
        sheet.text(x, first + number * round(size * 1.25), line, anchor, size=size, colour=colour)


def _heat_map(sheet: Sheet, chart: HeatMap) -> None:
    rows = [shortened(row, _LONGEST_TICK) for row in chart.down.values]
    left = _MARGIN + 16 + min(sheet.width / 3, max(map(sheet.measure, rows)))
    room = sheet.width - left - _MARGIN
    for block in blocks_of(chart, most_columns=int(room / _CELL_WIDTH * 1.1)):
        _block(sheet, chart, block, left, min(room / len(block.columns), _CELL_WIDTH * 1.3))


def _block(sheet: Sheet, chart: HeatMap, block: Block, left: float, width: float) -> None:
    middle = left + width * len(block.columns) / 2
    room = 2 * min(middle, sheet.width - middle) - 2 * _MARGIN
    top = _centred(sheet, block.title, middle, sheet.height, room, bold=True) + 3
    # The title at the side may be longer than the rows are high.
    spare = max(0, sheet.measure(shortened(chart.down.title, _LONGEST_TICK)) - _CELL_HEIGHT * len(block.rows)) / 2
    bottom = top + spare + _CELL_HEIGHT * len(block.rows)
    tops = {row: bottom - (place + 1) * _CELL_HEIGHT for place, row in enumerate(block.rows)}
    middles = {column: left + (place + 0.5) * width for place, column in enumerate(block.columns)}
    for row, row_top in tops.items():
        sheet.text(left - 3, row_top + 15, shortened(row, _LONGEST_TICK), "end")
    _upright(sheet, chart.down.title, _MARGIN, bottom - _CELL_HEIGHT * len(block.rows) / 2)
    for cell, shade in zip(block.cells, block.shades, strict=True):
        x, y = middles[cell.column], tops[cell.row]
        value, interval = amount_of(cell, chart.measure)
        sheet.box(x - width / 2 + 0.5, y + 0.5, width - 1, _CELL_HEIGHT - 1, shade)
        sheet.text(x, y + (11 if interval else 15), value, "middle", bold=True)
        sheet.text(x, y + 20, interval or "", "middle", size=6)
    labels_end = max(_centred(sheet, column, x, bottom + 2, width - 2) for column, x in middles.items())
    sheet.height = max(_centred(sheet, chart.across.title, middle, labels_end + 1, room), bottom + spare) + 6
