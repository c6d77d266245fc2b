"""Joins a case's points into lines, within each of which values can be compared."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from pkbench.grouping import grouped
from pkbench.trends.places import key_in_time
from pkbench.trends.points import Point

# The length of a point's values if it has a ratio to its base.
_PAIRED = 7


class Dot(NamedTuple):
    point: Point
    value: float
    low: float | None = None
    high: float | None = None


class Line(NamedTuple):
    machine: str
    method: str
    anchor: str | None
    # The dots by the key of their place on the x axis.
    dots: dict[str, Dot]


def anchor_points(points: Iterable[Point]) -> list[Point]:
    """A point for each anchor, which has none of its own. It leads to the first experiment that used it."""
    firsts = {point.base: point for point in reversed(list(points)) if point.tracked}
    return [point._replace(commit=anchor, base=None, tracked=False, error=None) for anchor, point in firsts.items()]


def lines_in_time(points: Sequence[Point]) -> Iterator[Line]:
    for (machine, method), own in _by_setting(points).items():
        yield Line(machine, method, None, {key_in_time(point): Dot(point, *point.values[:3]) for point in own})


def lines_by_commit(points: Sequence[Point]) -> Iterator[Line]:
    """Lines along commits. A paired point stands at its ratio times its base's value, which removes drift.

    A commit's latest point counts, but any tracked one before a gate's, and that before one that is not paired.
    """
    for (machine, method), own in _by_setting(point for point in points if point.commit).items():
        paired = [point for point in own if len(point.values) == _PAIRED and point.base]
        placed = _on_anchors([point for point in paired if point.tracked])
        # Gates hang only on tracked commits, since a chain of them would add up their errors.
        others: dict[str, tuple[str | None, Dot]] = {
            str(point.commit): (None, Dot(point, *point.values[:3])) for point in own if point.commit not in placed
        }
        for point in (point for point in paired if not point.tracked and point.base in placed):
            root, base = placed[str(point.base)]
            others[str(point.commit)] = root, _scaled(point, base.value)

        dots: dict[str | None, dict[str, Dot]] = defaultdict(dict)
        for commit, (root, dot) in (others | placed).items():
            dots[root][commit] = dot
        yield from (Line(machine, method, root, own) for root, own in dots.items())


def _on_anchors(tracked: list[Point]) -> dict[str, tuple[str | None, Dot]]:
    """For each tracked commit, the anchor that its line starts from, and its dot."""
    times: dict[str | None, list[float]] = defaultdict(list)
    for point in tracked:
        times[point.base].append(point.values[-1])
    placed: dict[str, tuple[str | None, Dot]] = {}
    for point in tracked:
        anchor, commit = str(point.base), str(point.commit)
        # A new anchor that has been measured against the old one continues its line.
        if anchor not in placed:
            placed[anchor] = anchor, Dot(point, median(times[anchor]))
        root, base = placed[anchor]
        # An anchor stays where it is, since other dots rest on it.
        if commit not in placed or commit not in times:
            placed[commit] = root, _scaled(point, base.value)
    return placed


def _scaled(point: Point, level: float) -> Dot:
    ratio, low, high = point.values[3:6]
    return Dot(point, ratio * level, low and low * level, high and high * level)


def _by_setting(points: Iterable[Point]) -> dict[tuple[str, str], list[Point]]:
    return grouped((point for point in points if point.values), lambda point: (point.machine, point.method))
