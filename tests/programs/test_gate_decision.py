"""The gate's error rates, by seeded simulation."""

import math
import random
from collections import Counter

import pytest

from pkbench.cli.gate import read_margin
from pkbench.errors import BadInputError
from pkbench.gates.decision import LOOKS, Check, GateVerdict, decide, look, recommend_margin

TRIALS = 400


def check(rng, ratio, noise, *, paired=True, base_rounds=LOOKS[-1]):
    drift = [math.exp(rng.gauss(0, 0.3 * paired)) for _ in range(LOOKS[-1])]

    def side(scale, rounds):
        outliers = [2 if rng.random() < 0.03 else 1 for _ in range(rounds)]
        return {r + 1: scale * drift[r] * outliers[r] * math.exp(rng.gauss(0, noise)) for r in range(rounds)}

    return Check(side(ratio, LOOKS[-1]), side(1, base_rounds), paired)


def shares(ratios, noise, margin=0.05, **options):
    rng = random.Random(repr((ratios, noise)))
    verdicts = Counter(
        decide([check(rng, ratio, noise, **options) for ratio in ratios], margin, LOOKS[-1]).verdict
        for _ in range(TRIALS)
    )
    return {verdict: verdicts[verdict] / TRIALS for verdict in GateVerdict}


@pytest.mark.parametrize("options", [{}, {"paired": False, "base_rounds": 10}])
@pytest.mark.parametrize("cases", [1, 6])
def test_at_the_margin_itself_neither_verdict_is_given_more_than_alpha(cases, options):
    found = shares([1.05] * cases, 0.03, **options)
    assert found[GateVerdict.REGRESSION] <= 0.05
    assert found[GateVerdict.PASS] <= 0.05


def test_unchanged_code_passes_and_a_slowdown_in_one_case_of_six_is_caught():
    assert shares([1] * 3, 0.02)[GateVerdict.PASS] >= 0.97
    assert shares([1.2, 1, 1, 1, 1, 1], 0.04)[GateVerdict.REGRESSION] >= 0.99


def test_noise_makes_a_gate_inconclusive_rather_than_wrong():
    found = shares([1], 0.3)
    assert found[GateVerdict.INCONCLUSIVE] > 0.8
    assert found[GateVerdict.REGRESSION] <= 0.01


@pytest.mark.parametrize(
    ("above", "cases", "verdict"),
    [(11, 1, "regression"), (10, 1, "inconclusive"), (1, 1, "pass"), (11, 6, "inconclusive"), (12, 6, "regression")],
)
def test_the_exact_sign_test_at_twelve_rounds(above, cases, verdict):
    one = Check({r: 1.1 if r <= above else 1 for r in range(1, 13)}, dict.fromkeys(range(1, 13), 1), paired=True)
    assert look([one] * cases, 0.05, 12).verdict == verdict
    assert decide([one], 0.05, 11) is None


@pytest.mark.parametrize("noise", [0.02, 0.1])
def test_the_recommended_margin_lets_unchanged_code_pass_and_is_not_far_too_wide(noise):
    rng, passes, passes_at_a_third = random.Random(noise), 0, 0
    for _ in range(100):
        margin = recommend_margin([check(rng, 1, noise) for _ in range(3)])
        again = [check(rng, 1, noise) for _ in range(3)]
        passes += decide(again, margin, LOOKS[-1]).verdict is GateVerdict.PASS
        passes_at_a_third += decide(again, margin / 3, LOOKS[-1]).verdict is GateVerdict.PASS
    assert passes >= 93
    assert passes_at_a_third <= 50


def test_a_margin_reads_as_people_write_it():
    assert [read_margin(text) for text in ("5%", "5", "0.05", "0.5%", "12.5 %")] == [0.05, 0.05, 0.05, 0.005, 0.125]
    for text in ("0", "-5", "100", "nan", "five"):
        with pytest.raises(BadInputError):
            read_margin(text)
