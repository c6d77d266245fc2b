import itertools
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench.results import statistics as stats
from pkbench.results.all_ratios import AllRatios

times = st.lists(st.floats(1, 1e12), min_size=1, max_size=30)
NOISES = {
    "normal": lambda rng: rng.gauss(0, 0.05),
    "skewed": lambda rng: rng.expovariate(5),
    "outliers": lambda rng: rng.gauss(0, 0.02) + (2 if rng.random() < 0.1 else 0),
}


@pytest.mark.parametrize(("n", "low", "high"), [(6, 1, 6), (10, 2, 9), (20, 6, 15), (100, 40, 61)])
def test_interval_ranks(n, low, high):
    assert stats.median_of(range(n, 0, -1)) == ((n + 1) / 2, low, high)


def test_five_rounds_have_no_interval():
    assert stats.median_of([5, 1, 4, 2, 3]) == (3, None, None)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("rounds", "exact"), [(6, 1 - 2 / 64), (10, 1 - 22 / 1024), (20, 1 - 2 * 21700 / 2**20)])
def test_paired_interval_covers_the_true_speedup(noise, rounds, exact):
    rng, trials, covered = random.Random(rounds), 3000, 0
    for _ in range(trials):
        drift = [math.exp(rng.gauss(0, 0.5)) for _ in range(rounds)]
        serial, parallel = ({r: ns * d * math.exp(NOISES[noise](rng)) for r, d in enumerate(drift)} for ns in (1.8, 1))
        covered += not stats.ratio(serial, parallel, paired=True).excludes(1.8)
    assert covered / trials >= 0.945
    assert covered / trials == pytest.approx(exact, abs=0.012)


@pytest.mark.parametrize(("n", "m"), [(6, 10), (31, 33)])
def test_unpaired_interval_covers_the_true_ratio(n, m):
    rng, trials, covered = random.Random(n), 1500, 0
    for _ in range(trials):
        top, bottom = ([ns * math.exp(NOISES["skewed"](rng)) for _ in range(k)] for ns, k in ((3, n), (2, m)))
        covered += not stats.unpaired_ratio(top, bottom).excludes(1.5)
    assert 0.935 <= covered / trials <= 0.975


@pytest.mark.parametrize(("n", "m"), [(1, 5), (3, 3), (4, 4), (3, 8), (7, 6)])
def test_rank_sum_rank_equals_a_count_of_all_orderings(n, m):
    us = sorted(sum(ranks) - n * (n - 1) // 2 for ranks in itertools.combinations(range(n + m), n))
    assert stats.rank_sum_rank(n, m) == us[len(us) // 40]


def test_speedup_is_the_median_of_ratios_and_not_the_ratio_of_medians():
    assert stats.ratio({1: 10, 2: 20, 3: 90, 4: 1}, {1: 10, 2: 5, 3: 30}, paired=True).value == 3


@given(times, times)
def test_swapping_the_sides_inverts_an_unpaired_interval(top, bottom):
    there, back = stats.unpaired_ratio(top, bottom), stats.unpaired_ratio(bottom, top).inverse()
    assert (there.low, there.high) == pytest.approx((back.low, back.high))


@given(st.floats(0, 1))
def test_amdahl_fit_and_karp_flatt_recover_the_serial_fraction(fraction):
    speedups = {workers: stats.amdahl_speedup(fraction, workers) for workers in (2, 4, 8)}
    assert stats.fit_serial_fraction(speedups) == pytest.approx(fraction, abs=1e-9)
    assert stats.karp_flatt(speedups[8], 8) == pytest.approx(fraction, abs=1e-9)


@pytest.mark.parametrize(("n", "m", "levels"), [(150, 200, 10**9), (151, 201, 10**9), (200, 200, 5), (25, 1000, 1)])
def test_many_unpaired_rounds_give_the_ratios_that_sorting_would(n, m, levels):
    rng = random.Random(n)
    top, bottom = ([rng.randint(1, levels) for _ in range(count)] for count in (n, m))
    ratios, k = sorted(a / b for a in top for b in bottom), stats.rank_sum_rank(n, m)
    middle = (ratios[(n * m - 1) // 2] + ratios[n * m // 2]) / 2
    assert stats.unpaired_ratio(top, bottom) == (middle, ratios[k - 1], ratios[-k])


# Tenths give many ratios that are equal but for their rounding, and neighbouring floats many that round to one.
close_times = st.integers(1, 30).map(lambda tenths: tenths / 10) | st.integers(0, 9).map(lambda k: 1.7 + k * 2**-52)


@given(*[st.lists(close_times | st.floats(1e-3, 1e20), min_size=1, max_size=30)] * 2)
def test_selecting_and_counting_agree_with_sorting_to_the_last_bit(top, bottom):
    ratios, selected = sorted(a / b for a in top for b in bottom), AllRatios(top, bottom)
    assert [selected[place] for place in range(len(ratios))] == ratios
    assert stats.is_surely_longer(sorted(top), sorted(bottom)) == ((stats.unpaired_ratio(top, bottom).low or 0) > 1)
