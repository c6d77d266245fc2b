"""Colours, markers and dashes for print. Markers and dashes alone tell the series apart, so a figure survives grey."""

import math
from collections.abc import Callable
from typing import NamedTuple

from pkbench.figures.model import HeatMap, Plot, Series

INK, FAINT, GRID, PAPER = "212529", "5C636A", "E2E5E8", "FFFFFF"
FAINT_BAR = "C4C9CE"
# The dashboard's colours, which are Okabe and Ito's with an olive for their yellow.
COLOURS = ("0072B2", "D55E00", "009E73", "CC79A7", "E69F00", "56B4E9", INK, "8A8A1F")
BAR = "5AA9DD"
_MARKERS = ("circle", "square", "triangle", "diamond", "pentagon", "cross", "plus")
# Lengths on and off, in points.
_DASHES: tuple[tuple[float, ...], ...] = ((), (4, 2), (4, 1.5, 1, 1.5), (2, 1.5), (7, 2), (4, 1.5, 1, 1.5, 1, 1.5))
_DOTS = (1, 1.5)
_LOSS, _NEUTRAL, _GAIN = "F0964B", "F5F5F2", "5AA9DD"


class Style(NamedTuple):
    colour: str
    marker: str | None
    hollow: bool
    # None for no line, and empty for a solid one.
    dash: tuple[float, ...] | None
    width: float


def style_of(series: Series, plot: Plot) -> Style:
    look = series.look
    colour = COLOURS[look.colour % len(COLOURS)]
    if series.guide:
        return Style(INK if series.guide == "ideal" else colour, None, False, _DOTS, 0.6)
    # Where the dashes mean nothing else, they repeat what the colour says.
    dash = look.dash if any(one.look.dash for one in plot.series) else look.colour
    joined = plot.x.categories is None
    turn, marker = divmod(look.marker, len(_MARKERS))
    hollow = look.hollow or turn % 2 == 1
    return Style(colour, _MARKERS[marker], hollow, _DASHES[dash % len(_DASHES)] if joined else None, 0.8)


def legend_of(plot: Plot) -> dict[str, Series]:
    """The first series of each name."""
    entries: dict[str, Series] = {}
    for series in plot.series:
        entries.setdefault(series.name, series)
    return entries


def shading(heat_map: HeatMap) -> Callable[[float], str]:
    """A cell's colour by its value, light enough for dark digits.

    About parity, half as fast is as orange as twice as fast is blue.
    """
    values, parity = [cell.value for cell in heat_map.values()], heat_map.measure.parity
    positive = min(values) > 0
    if parity and parity > 0 and positive:
        middle = math.log(parity)
        reach = max(math.log(2), *(abs(math.log(value) - middle) for value in values))
        return lambda value: _blend(_GAIN if value > parity else _LOSS, abs(math.log(value) - middle) / reach)
    place: Callable[[float], float] = math.log if heat_map.measure.log and positive else float
    low, high = place(min(values)), place(max(values))
    return lambda value: _blend(_GAIN, (place(value) - low) / (high - low) if high > low else 0)


def _blend(colour: str, share: float) -> str:
    pairs = zip(bytes.fromhex(_NEUTRAL), bytes.fromhex(colour), strict=True)
    return bytes(round(start + (end - start) * share) for start, end in pairs).hex().upper()
