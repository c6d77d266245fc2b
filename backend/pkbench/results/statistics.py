"""The estimators, as pure functions. docs/method.md explains the choice of each."""

import bisect
import functools
import itertools
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import NormalDist, median
from typing import NamedTuple

# Each side of a 95% interval may miss once in 40.
_ONE_IN = 40
_EXACT_PAIRS = 2500
# Above this, selecting a few ratios is quicker than sorting them all.
_SORTED_PAIRS = 2000
# Scales the median absolute deviation to a normal distribution's standard deviation.
_MAD_TO_SIGMA = 1.4826


class Estimate(NamedTuple):
    """A value and its 95% interval, which too few samples leave out."""

    value: float
    low: float | None = None
    high: float | None = None

    def times(self, factor: float) -> "Estimate":
        if self.low is None or self.high is None:
            return Estimate(self.value * factor)
        return Estimate(self.value * factor, self.low * factor, self.high * factor)

    def inverse(self) -> "Estimate":
        if self.low is None or self.high is None:
            return Estimate(1 / self.value)
        return Estimate(1 / self.value, 1 / self.high, 1 / self.low)

    def excludes(self, value: float) -> bool:
        return self.low is not None and self.high is not None and not self.low <= value <= self.high


@functools.cache
def sign_rank(n: int) -> int:
    """The largest k with P(Binomial(n, 1/2) <= k - 1) <= 0.025; 0 if there is none, as below six samples."""
    k = tail = 0
    while (tail := tail + math.comb(n, k)) * _ONE_IN <= 2**n:
        k += 1
    return k


def sign_tail(n: int, count: int) -> float:
    """P(Binomial(n, 1/2) >= count): the one-sided sign test's p."""
    return sum(math.comb(n, k) for k in range(count, n + 1)) / 2.0**n


@functools.cache
def _orderings(n: int, m: int) -> list[int]:
    """How many orderings of n and m samples have a Mann-Whitney U of at most 0, 1, 2 and so on."""
    # Those with each U are the coefficients of the Gaussian binomial (n + m choose n).
    ways = [1] + [0] * (n * m)
    for i in range(1, min(n, m) + 1):
        step = max(n, m) + i
        for u in range(n * m, step - 1, -1):
            ways[u] -= ways[u - step]
        for u in range(i, n * m + 1):
            ways[u] += ways[u - i]
    return list(itertools.accumulate(ways))


def rank_sum_tail(n: int, m: int, count: int) -> float:
    """P(U >= count): the one-sided rank-sum test's p. Exact, but for very many pairs."""
    if n * m > _EXACT_PAIRS:
        return NormalDist(n * m / 2, math.sqrt(n * m * (n + m + 1) / 12)).cdf(n * m - count + 0.5)
    return _orderings(n, m)[n * m - count] / math.comb(n + m, n)


@functools.cache
def rank_sum_rank(n: int, m: int) -> int:
    """The largest k with P(U <= k - 1) <= 0.025."""
    return bisect.bisect_right(range(n * m), 1 / _ONE_IN, key=lambda u: rank_sum_tail(n, m, n * m - u))


def _from_ranks(values: Iterable[float], k: int) -> Estimate:
    ordered = sorted(values)
    # `median` would sort them again, and a large page asks for ten thousand of these.
    half, odd = divmod(len(ordered), 2)
    middle = ordered[half] if odd else (ordered[half - 1] + ordered[half]) / 2
    return Estimate(middle, ordered[k - 1], ordered[-k]) if k else Estimate(middle)


def median_of(values: Collection[float]) -> Estimate:
    """The median, with the interval that inverts the sign test. It assumes no distribution."""
    return _from_ranks(values, sign_rank(len(values)))


def round_ratios(top: Mapping[int, float], bottom: Mapping[int, float]) -> list[float]:
    """The ratio in each round that both have."""
    return [value / bottom[round_] for round_, value in top.items() if round_ in bottom]


def unpaired_ratio(top: Collection[float], bottom: Collection[float]) -> Estimate:
    """Hodges and Lehmann's estimate, the median of all ratios, with the interval that inverts the rank-sum test."""
    pairs, k = len(top) * len(bottom), rank_sum_rank(len(top), len(bottom))
    if pairs <= _SORTED_PAIRS:
        return _from_ranks((a / b for a in top for b in bottom), k)
    from pkbench.results.all_ratios import AllRatios

    ratios = AllRatios(top, bottom)
    middle = median(ratios[place] for place in {(pairs - 1) // 2, pairs // 2})
    return Estimate(middle, ratios[k - 1], ratios[pairs - k]) if k else Estimate(middle)


def is_surely_longer(ordered_top: Sequence[float], ordered_bottom: Sequence[float]) -> bool:
    """Whether the interval of `unpaired_ratio` lies above 1 for these sorted times. It takes one count."""
    from pkbench.results.all_ratios import count_up_to_one

    return count_up_to_one(ordered_top, ordered_bottom) < rank_sum_rank(len(ordered_top), len(ordered_bottom))


def ratio(top: Mapping[int, float], bottom: Mapping[int, float], *, paired: bool) -> Estimate | None:
    """The ratio of two sets of times by round, or None if they have nothing to compare."""
    if paired or top is bottom:
        ratios = round_ratios(top, bottom)
        return median_of(ratios) if ratios else None
    return unpaired_ratio(top.values(), bottom.values()) if top and bottom else None


def relative_spread(values: Collection[float]) -> float:
    """The scaled median absolute deviation over the median.

    Unlike the coefficient of variation, it resists an outlier.
    """
    middle = median(values)
    return _MAD_TO_SIGMA * median([abs(value - middle) for value in values]) / middle


def karp_flatt(speedup: float, workers: int) -> float:
    """The serial fraction with which Amdahl's law gives this speedup on two or more workers."""
    return (1 / speedup - 1 / workers) / (1 - 1 / workers)


def amdahl_speedup(serial_fraction: float, workers: float) -> float:
    return 1 / (serial_fraction + (1 - serial_fraction) / workers)


def fit_serial_fraction(speedups: Mapping[int, float]) -> float:
    """Least squares on 1/S - 1/p = f (1 - 1/p), over speedups by number of workers."""
    covariance = sum((1 / speedup - 1 / workers) * (1 - 1 / workers) for workers, speedup in speedups.items())
    return covariance / sum((1 - 1 / workers) ** 2 for workers in speedups)
