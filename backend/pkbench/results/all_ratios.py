"""All n × m ratios between two sets of times, without working them all out. Importing this loads NumPy."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

type _Places = NDArray[np.intp]


def count_up_to_one(ordered_top: Sequence[float], ordered_bottom: Sequence[float]) -> int:
    """How many of the ratios are at most 1."""
    return int(np.searchsorted(ordered_top, ordered_bottom, side="right").sum())


class AllRatios:
    """Like the sorted list of the ratios, to the last bit. A look-up is a bisection whose steps take n log n.

    Equal times are kept once, with their count, so that a coarse clock costs nothing.
    """

    def __init__(self, top: Collection[float], bottom: Collection[float]) -> None:
        tops, self._top_counts = np.unique(np.fromiter(top, float), return_counts=True)
        self._bottoms, self._bottom_counts = np.unique(np.fromiter(bottom, float), return_counts=True)
        # A search may end beyond the last time.
        self._tops = np.append(tops, math.inf)
        self._tops_before = np.append(0, self._top_counts.cumsum())
        # Look-ups of neighbouring places share their first steps.
        self._steps: dict[float, tuple[_Places, int]] = {}

    def __getitem__(self, place: int) -> float:
        low, high = self._tops[0] / self._bottoms[-1], self._tops[-2] / self._bottoms[0]
        # For each divisor, the range of dividends that may still give the ratio.
        starts, ends = np.zeros(len(self._bottoms), np.intp), np.full(len(self._bottoms), len(self._top_counts))
        while (ends - starts).sum() > len(self._bottoms) and low < (middle := math.sqrt(low * high)) < high:
            if middle not in self._steps:
                self._steps[middle] = (cuts := self._cuts(middle)), self._count(cuts)
            cuts, count = self._steps[middle]
            if count <= place:
                low, starts = middle, cuts
            else:
                high, ends = middle, cuts
        return self._among(starts, ends, place - self._count(starts))

    def _cuts(self, ratio: float) -> _Places:
        """For each divisor, where its ratios pass this one."""
        cuts: _Places = self._tops.searchsorted(ratio * self._bottoms)
        # A product that was rounded down can hit a dividend whose ratio is smaller.
        cuts += self._tops[cuts] / self._bottoms < ratio
        return cuts

    def _count(self, cuts: _Places) -> int:
        return int(self._tops_before[cuts] @ self._bottom_counts)

    def _among(self, starts: _Places, ends: _Places, place: int) -> float:
        lengths = ends - starts
        bottom = np.arange(len(lengths)).repeat(lengths)
        top = np.arange(len(bottom)) + (ends - lengths.cumsum())[bottom]
        ratios = self._tops[top] / self._bottoms[bottom]
        order = ratios.argsort()
        up_to = (self._top_counts[top] * self._bottom_counts[bottom])[order].cumsum()
        return float(ratios[order[up_to.searchsorted(place, side="right")]])
