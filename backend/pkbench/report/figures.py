"""The report's figures, as data for the template."""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pkbench.results.display import Cells
from pkbench.results.schemas import ResultRow
from pkbench.specs.parameters import label, naming_axes

# As many as there are markers and dashes that stay apart in grey, and as fit down a page.
_LINES_IN_FIGURE = 6
_CASES_IN_FIGURE = 24
# As a share of an axis in a paper's column.
_DIGIT_WIDTH = 0.035


class Point(NamedTuple):
    place: int
    value: float
    below: float
    above: float


@dataclass
class ScalingFigure:
    """Speedup against workers."""

    lines: dict[str, list[Point]]
    ideal: list[tuple[int, int]]
    ticks: list[int]


@dataclass
class DotsFigure:
    """One value for each case, one case under another."""

    title: str
    points: dict[str, Point]


def in_even_batches[T](items: Collection[T], most: int) -> Iterable[tuple[T, ...]]:
    return itertools.batched(items, math.ceil(len(items) / math.ceil(len(items) / most))) if items else []


def _point(place: int, value: float, low: float | None, high: float | None, scale: float = 1) -> Point:
    return Point(place, value * scale, (value - (low or value)) * scale, ((high or value) - value) * scale)


def scaling_figures(rows: list[ResultRow], axes: list[str]) -> list[ScalingFigure]:
    rows = [row for row in rows if row.speedup is not None]
    if len({row.workers for row in rows}) < 2:
        return []
    lines = _lines(rows, axes)
    return [
        ScalingFigure(
            lines={
                name: sorted(_point(r.workers, r.speedup or 0, r.speedup_low, r.speedup_high) for r in line)
                for name, line in batch
            },
            ideal=_ideal([row for _, line in batch for row in line]),
            ticks=_ticks({row.workers for _, line in batch for row in line}),
        )
        for batch in in_even_batches(lines.items(), _LINES_IN_FIGURE)
    ]


def _lines(rows: list[ResultRow], axes: list[str]) -> dict[str, list[ResultRow]]:
    """By name, as the rows themselves lay down."""
    settings = {row.case: row.model_dump(include=set(axes) - {"processes", "threads"}) for row in rows}
    naming, by_number = naming_axes(settings.values()), {row.case: row for row in rows}
    with_ranks = any(row.processes > 1 for row in rows)

    def name(row: ResultRow, line: str) -> str:
        return ", ".join(filter(None, [label(settings[row.case], naming), line if with_ranks else ""])) or "measured"

    lines: dict[str, dict[int, ResultRow]] = defaultdict(dict)
    for row in rows:
        if row.workers > 1:
            place = row.model_dump(include={"scaling_line", "scaling_origin_case"} - set(axes))
            members = (by_number.get(place.get("scaling_origin_case", 0)), row)
            lines[name(row, place.get("scaling_line", ""))] |= {one.case: one for one in members if one}
    for number in sorted(by_number.keys() - {number for line in lines.values() for number in line}):
        lines[name(by_number[number], "serial")][number] = by_number[number]
    return {name: list(line.values()) for name, line in lines.items()}


def _ticks(workers: set[int]) -> list[int]:
    """The counts that were measured, without those whose labels would touch on a logarithmic axis."""
    ticks = [1]
    for count in sorted(workers - {1}):
        if math.log(count / ticks[-1], max(workers)) >= _DIGIT_WIDTH * (len(str(count)) + 0.5):
            ticks.append(count)
    return ticks


def _ideal(rows: list[ResultRow]) -> list[tuple[int, int]]:
    cap, most = max(row.ideal_speedup for row in rows), max(row.workers for row in rows)
    return [(workers, min(workers, cap)) for workers in sorted({*range(1, cap, max(1, cap // 32)), cap, most})]


def dots_figures(
    rows: Sequence[Cells], naming: list[str], title: str, columns: list[str], scale: float = 1
) -> list[DotsFigure]:
    """`columns` names the value and its two bounds."""
    value, low, high = columns
    return [
        DotsFigure(
            title,
            {
                label(row, naming) or row["algorithm"]: _point(place, row[value], row[low], row[high], scale)
                for place, row in enumerate(batch)
            },
        )
        for batch in in_even_batches([row for row in rows if row[value]], _CASES_IN_FIGURE)
    ]
