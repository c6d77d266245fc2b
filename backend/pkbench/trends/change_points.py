"""Finds the steps in a series, as a pure function. docs/trends.md explains the method. Importing this loads NumPy."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pkbench.results.statistics import Estimate

type _Numbers = NDArray[np.float64]

# The least noise and change, as fractions of a value. Counts have no noise, and a smaller change seldom matters.
_LEAST_NOISE = 0.001
_LEAST_CHANGE = 0.01
# Beyond this many standard deviations, a difference between neighbours is no noise.
_FAR = 4
# Three quarters of a normal distribution lie this near its middle.
_QUARTILE_IN_SIGMAS = 1.15
# The half-width of a median's interval over ten rounds, in standard errors.
_HALF_WIDTH = 3
_TAIL = 0.025


class ChangePoint(NamedTuple):
    """A step in a series. `first`, `surely_before` and `surely_after` are indexes into its values."""

    # The likeliest first value after it, and the last before it and first after it without much doubt.
    first: int
    surely_before: int
    surely_after: int
    before: float
    after: float
    # After over before, unless a value is zero or negative.
    ratio: Estimate | None


def change_points(values: Sequence[float], widths: Sequence[float]) -> list[ChangePoint]:
    """The steps in a series, in order. `widths` has the width of each value's interval, or 0."""
    raw = np.array(values, dtype=float)
    if len(raw) < 3 or not raw.any():
        return []
    is_positive = bool(raw.min() > 0)
    scale = raw if is_positive else np.full(len(raw), np.abs(raw).mean())
    y = np.log(raw) if is_positive else raw / scale
    noise = _noise(y)
    kept = np.flatnonzero(~_is_lone(y, noise))
    sigmas = np.maximum(noise, np.array(widths) / scale / (2 * _HALF_WIDTH))
    series = _Series(y[kept], sigmas[kept] ** -2.0)

    found = []
    for start, cut, end in _triples(series.cuts(), len(kept)):
        earliest, likeliest, latest = series.likely_cuts(start, end)
        before, after = series.mean(start, cut), series.mean(cut, end)
        reach = _widened(1.96, len(kept)) * math.sqrt(1 / series.weight(start, cut) + 1 / series.weight(cut, end))
        ratio = Estimate(*(math.exp(after - before + side * reach) for side in (0, -1, 1))) if is_positive else None
        before, after = (math.exp(one) if is_positive else one * float(scale[0]) for one in (before, after))
        first, surely_before, surely_after = kept[[likeliest, earliest - 1, latest]].tolist()
        found.append(ChangePoint(first, surely_before, surely_after, before, after, ratio))
    return found


def _noise(y: _Numbers) -> float:
    """A value's standard deviation, from the differences between neighbours, of which a step disturbs only one."""
    differences = np.abs(np.diff(y))
    # Not the median, which is zero if a coarse clock gives most neighbours the same value.
    usual = differences[differences <= _FAR * np.quantile(differences, 0.75, method="lower") / _QUARTILE_IN_SIGMAS]
    return max(_LEAST_NOISE, math.sqrt(np.mean(usual**2) / 2))


def _is_lone(y: _Numbers, noise: float) -> NDArray[np.bool_]:
    """Which values lie far above or below both neighbours: a disturbed run, or a fault that the next commit mended."""
    left, right = y[1:-1] - y[:-2], y[1:-1] - y[2:]
    return np.pad((left * right > 0) & (np.minimum(np.abs(left), np.abs(right)) > _FAR * noise), 1)


def _widened(z: float, count: int) -> float:
    """A normal quantile widened towards Student's t, since the noise is estimated from only `count` values."""
    return z * (1 + (z * z + 1) / (2.4 * count))


def _triples(cuts: list[int], count: int) -> list[tuple[int, int, int]]:
    """Each cut with its neighbours, or the ends."""
    return list(zip([0, *cuts], cuts, [*cuts[1:], count], strict=False))


class _Series:
    """Weighted values. A cut at k lies between the values k - 1 and k."""

    def __init__(self, y: _Numbers, weights: _Numbers) -> None:
        self._count = len(y)
        self._weights, self._sums = (np.concatenate([[0], np.cumsum(one)]) for one in (weights, weights * y))
        # The largest of many scores grows with the root of the logarithm of their number, even in pure noise.
        self._threshold = _widened(math.sqrt(2 * math.log(len(y)) + 6), len(y))

    def weight(self, start: int, end: int) -> float:
        return float(self._weights[end] - self._weights[start])

    def mean(self, start: int, end: int) -> float:
        return float(self._sums[end] - self._sums[start]) / self.weight(start, end)

    def cuts(self) -> list[int]:
        cuts, stretches = [], [(0, self._count)]
        while stretches:
            if (cut := self._best_cut(*(stretch := stretches.pop()))) is not None:
                cuts.append(cut)
                stretches += itertools.pairwise([stretch[0], cut, stretch[1]])
        cuts.sort()
        # An early cut was chosen with other steps in its windows, so it may be misplaced, or needless by now.
        for place in range(len(cuts)):
            start, end = cuts[place - 1] if place else 0, cuts[place + 1] if place + 1 < len(cuts) else self._count
            cuts[place] = start + 1 + int(self._scores(start, end, end - start).argmax())
        while (
            cuts and (weakest := min(_triples(cuts, self._count), key=self._strength)) and self._strength(weakest) < 1
        ):
            cuts.remove(weakest[1])
        return cuts

    def likely_cuts(self, start: int, end: int) -> list[int]:
        """The earliest, middle and latest likely place of the one step between `start` and `end`."""
        evidence = self._scores(start, end, end - start) ** 2 / 2
        shares = np.cumsum(np.exp(evidence - evidence.max()))
        return [start + 1 + int(one) for one in np.searchsorted(shares / shares[-1], [_TAIL, 0.5, 1 - _TAIL])]

    def _best_cut(self, start: int, end: int) -> int | None:
        """The strongest significant cut, if any.

        It tries every window, since a long one would miss a short slowdown.
        """
        if end - start < 2:
            return None
        scores = np.max([self._scores(start, end, 2**power) for power in range((end - start).bit_length() + 1)], axis=0)
        return start + 1 + int(scores.argmax()) if scores.max() > self._threshold else None

    def _scores(self, start: int, end: int, width: int) -> _Numbers:
        """For each cut, the difference between the means of the windows on its two sides, in standard errors."""
        cuts = np.arange(start + 1, end)
        first, last = np.maximum(cuts - width, start), np.minimum(cuts + width, end)
        left, right = self._weights[cuts] - self._weights[first], self._weights[last] - self._weights[cuts]
        difference = (self._sums[last] - self._sums[cuts]) / right - (self._sums[cuts] - self._sums[first]) / left
        scores: _Numbers = np.abs(difference) / np.sqrt(1 / left + 1 / right)
        return scores

    def _strength(self, triple: tuple[int, int, int]) -> float:
        """A cut's strength between its neighbours, which is below 1 if the step is too unsure or too small."""
        start, cut, end = triple
        size = abs(self.mean(cut, end) - self.mean(start, cut))
        score = size / math.sqrt(1 / self.weight(start, cut) + 1 / self.weight(cut, end))
        return min(score / self._threshold, size / _LEAST_CHANGE)
