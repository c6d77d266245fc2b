"""All n × m ratios between two sets of times, without working them all out. Importing this loads NumPy."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

type _Places = NDArray[np.intp]
type _Times = NDArray[np.float64]


def count_up_to_one(ordered_top: Sequence[float], ordered_bottom: Sequence[float]) -> int:
    """How many of the ratios are at most 1."""
    return int(np.searchsorted(ordered_top, ordered_bottom, side="right").sum())


class AllRatios:
    """Indexes like the sorted list of all ratios, to the last bit. A look-up is a bisection with steps of n log n.

    The ratios of a few evenly spaced times suggest the first two steps, which are usually the only ones. Equal times
    are kept once, with their count, so that a coarse clock costs nothing.
    """

    def __init__(self, top: Collection[float], bottom: Collection[float]) -> None:
        ordered = [np.sort(np.fromiter(times, float, len(times))) for times in (top, bottom)]
        self._pairs = len(top) * len(bottom)
        self._sketch = np.sort(np.divide.outer(*map(_evenly_spaced, ordered)), axis=None)
        (tops, self._top_counts), (self._bottoms, self._bottom_counts) = map(_distinct_with_counts, ordered)
        # A search may end beyond the last time.
        self._tops = np.append(tops, math.inf)
        self._tops_before = np.append(0, self._top_counts.cumsum())
        self._margin = max(len(top), len(bottom))
        # The latest look-up's neighbourhood: its places, its ratios in order, and the place after each of those.
        self._near: tuple[range, _Times, _Places] = range(0), np.empty(0), np.empty(0, np.intp)

    def __getitem__(self, place: int) -> float:
        if place not in self._near[0]:
            self._near = self._sorted(*self._narrowed(place))
        _, ratios, up_to = self._near
        return float(ratios[up_to.searchsorted(place, side="right")])

    def _narrowed(self, place: int) -> tuple[_Places, _Places]:
        """For each divisor, the range of dividends that may give the ratio at this place."""
        low, high = self._tops[0] / self._bottoms[-1], self._tops[-2] / self._bottoms[0]
        starts, ends = np.zeros(len(self._bottoms), np.intp), np.full(len(self._bottoms), len(self._top_counts))
        guesses = [self._guess(place + side * self._margin) for side in (-4, 4, -1, 1)]
        while (ends - starts).sum() > 4 * self._margin:
            guesses = [guess for guess in guesses if low < guess < high]
            if not low < (middle := guesses.pop() if guesses else math.sqrt(low * high)) < high:
                break
            if self._count(cuts := self._cuts(middle)) <= place:
                low, starts = middle, cuts
            else:
                high, ends = middle, cuts
        return starts, ends

    def _guess(self, place: int) -> float:
        return float(self._sketch.take(place * len(self._sketch) // self._pairs, mode="clip"))

    def _cuts(self, ratio: float) -> _Places:
        """For each divisor, where its ratios pass this one."""
        cuts: _Places = self._tops.searchsorted(ratio * self._bottoms)
        # A product that was rounded down can hit a dividend whose ratio is smaller.
        cuts += self._tops[cuts] / self._bottoms < ratio
        return cuts

    def _count(self, cuts: _Places) -> int:
        return int(self._tops_before[cuts] @ self._bottom_counts)

    def _sorted(self, starts: _Places, ends: _Places) -> tuple[range, _Times, _Places]:
        lengths = ends - starts
        bottom = np.arange(len(lengths)).repeat(lengths)
        top = np.arange(len(bottom)) + (ends - lengths.cumsum())[bottom]
        ratios = self._tops[top] / self._bottoms[bottom]
        order, first = ratios.argsort(), self._count(starts)
        up_to = first + (self._top_counts[top] * self._bottom_counts[bottom])[order].cumsum()
        return range(first, up_to[-1]), ratios[order], up_to


def _evenly_spaced(ordered: _Times) -> _Times:
    """About 3 √n evenly spaced times, so that the ratios of two such samples number a small multiple of n."""
    count = min(len(ordered), 3 * math.isqrt(len(ordered)))
    return ordered[np.arange(1, 2 * count, 2) * len(ordered) // (2 * count)]


def _distinct_with_counts(ordered: _Times) -> tuple[_Times, _Places]:
    """Each time once, and how often it occurs."""
    edges = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1], [True])))
    return ordered[edges[:-1]], edges[1:] - edges[:-1]
