"""The range and ticks of each axis, which every format draws alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from pkbench.figures.amounts import Unit, unit_for
from pkbench.figures.model import Chart, Panel, Plot, Series

_MOST_TICKS = 7
_SMALLEST = 1e-100
# As shares of an axis in a paper's column.
_LETTER_WIDTH = 0.035
_X_MARGIN = 0.06
_DODGED_WIDTH = 0.6


@dataclass(frozen=True)
class Scale:
    """An axis's range and ticks. They are in coordinates, which `of` gives for a raw value."""

    title: str
    log: bool
    low: float
    high: float
    ticks: dict[float, str]
    size: float = 1
    origin: float = 0
    # Names cannot go without a label as numbers can, so crowded ones are slanted.
    slanted: bool = False

    def of(self, raw: float) -> float:
        return (raw - self.origin) / self.size

    def share(self, coordinate: float) -> float:
        """A coordinate's position, from 0 at the axis's start to 1 at its end."""
        if self.log:
            return math.log(coordinate / self.low) / math.log(self.high / self.low)
        return (coordinate - self.low) / (self.high - self.low)


def value_scale(chart: Chart, most_ticks: int = _MOST_TICKS) -> Scale:
    """The scale for a chart's values and their intervals. A linear one holds zero too, so that lengths compare."""
    measure = chart.measure
    raw = [end for one in chart.values() for end in one.span] + ([] if measure.parity is None else [measure.parity])
    unit = unit_for(measure, max(map(abs, raw)))
    low, high = min(raw) / unit.size, max(raw) / unit.size
    log = measure.log and low > _SMALLEST
    if log:
        low, high = low / 1.15, high * 1.15
        ticks = _log_ticks(low, high, most_ticks)
    else:
        low, high = min(low, 0) * 1.05, max(high, 0) * 1.05
        low, high = (low, high) if high - low > _SMALLEST else (0, 1)
        ticks = _even_ticks(low, high, most_ticks)
    return Scale(unit.titled(measure.title), log, low, high, {at: _tick_text(at, unit) for at in ticks}, unit.size)


def _tick_text(at: float, unit: Unit) -> str:
    return f"{at:g}" + "×" * (unit.name == "×")


def _even_ticks(low: float, high: float, most: int) -> list[float]:
    power = 10 ** math.floor(math.log10((high - low) / most))
    step = next(step * power for step in (1, 2, 5, 10, 20) if (high - low) / (step * power) < most)
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    fine, coarse = (
        [at for power in powers for step in steps if low <= (at := float(f"{step}e{power}")) <= high]
        for steps in ((1, 2, 5), (1,))
    )
    if len(fine) < 3:
        return _even_ticks(low, high, most)
    return fine if len(fine) <= most else coarse[:: math.ceil(len(coarse) / most)]


def x_scale(plot: Plot, panel: Panel) -> Scale:
    """A panel's x scale. Ticks stand at the measured values, and names at 0, 1, 2 and so on."""
    if names := plot.categories_of(panel):
        crowded = max(map(len, names)) * len(names) * _LETTER_WIDTH * 0.7 > 1
        ticks = {float(place): name for place, name in enumerate(names)}
        return Scale(plot.x.title, False, -0.5, len(names) - 0.5, ticks, slanted=crowded)
    measured = [point for series in plot.series if not series.guide for point in series.points]
    labels = dict(sorted((float(point.x), point.x_name) for point in measured or plot.values()))
    everywhere = [float(point.x) for point in plot.values()]
    first, last = min(everywhere), max(everywhere)
    if plot.x.log and first > _SMALLEST and last > first * 1.01:
        margin = (last / first) ** _X_MARGIN
        return Scale(plot.x.title, True, first / margin, last * margin, _without_overlaps(labels, math.log))
    # TeX keeps few digits, too few to tell two times of day apart.
    origin = first if last - first <= abs(last) / 1000 else 0
    margin = (last - first) * _X_MARGIN if last - first > _SMALLEST else 1
    ticks = {at - origin: text for at, text in _without_overlaps(labels, float).items()}
    return Scale(plot.x.title, False, first - origin - margin, last - origin + margin, ticks, origin=origin)


def _without_overlaps(labels: dict[float, str], place: Callable[[float], float]) -> dict[float, str]:
    """The labels without those that would touch the one before."""
    span = place(max(labels)) - place(min(labels))
    kept = [min(labels)]
    for at, text in labels.items():
        if at > kept[-1] and place(at) - place(kept[-1]) >= span * _LETTER_WIDTH * (len(text) + 0.5):
            kept.append(at)
    return {at: labels[at] for at in kept}


def placed(plot: Plot, panel: Panel, scale: Scale) -> list[tuple[Series, list[float]]]:
    """Each series with its points' coordinates. At a name they stand side by side, so that none hides another."""
    names = plot.categories_of(panel)
    if names is None:
        return [(series, [scale.of(float(point.x)) for point in series.points]) for series in panel.series]
    places = {name: place for place, name in enumerate(names)}
    step = _DODGED_WIDTH / max(len(panel.series), 3)
    return [
        (series, [places[str(point.x)] + (number - (len(panel.series) - 1) / 2) * step for point in series.points])
        for number, series in enumerate(panel.series)
    ]


def marks_on(panel: Panel, scale: Scale) -> list[tuple[float, str]]:
    """The coordinate and label of each mark that is in view."""
    return [(at, mark.label) for mark in panel.marks if scale.low <= (at := scale.of(mark.x)) <= scale.high]
