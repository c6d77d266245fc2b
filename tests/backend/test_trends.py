"""Trends, change points and the steps of a bisection, on made-up timings."""

import math
import random
import uuid

import pytest

from pkbench.commits.bisection import Pairing, bisect
from pkbench.commits.models import Outcome, Step
from pkbench.commits.schemas import BisectSettings, CommitRange
from pkbench.trends.change_points import change_points
from tests.instance import wait_for
from tests.synthetic import case, experiment, export_file, hash_of, noisy, tracked


def series(levels, seed=0, noise=0.02):
    rng = random.Random(seed)
    return [level * math.exp(rng.gauss(0, noise)) for level in levels]


def found_in(values):
    return change_points(values, [0] * len(values))


def test_a_step_is_placed_and_sized_and_noise_is_left_alone():
    stepped = [found_in(series([1] * 120 + [1.05] * 80, seed)) for seed in range(100)]
    assert sum(len(own) == 1 and abs(own[0].first - 120) <= 2 for own in stepped) >= 93
    assert sum(own[0].surely_before < 120 <= own[0].surely_after for own in stepped) >= 93
    assert sum(own[0].ratio.low < 1.05 < own[0].ratio.high for own in stepped) >= 90
    assert sum(bool(found_in(series([1] * 200, seed))) for seed in range(100)) <= 4


@pytest.mark.parametrize(
    ("levels", "firsts"),
    [
        ([1] * 7 + [1.3] * 5, [7]),
        ([1] * 30 + [1.3], [30]),
        ([1] * 30 + [2] + [1] * 30, []),
        ([1] * 900 + [1.2] * 6 + [1] * 900, [900, 906]),
        ([1] * 20 + [1.2] * 20 + [1.5] * 20 + [0.7] * 20, [20, 40, 60]),
        ([0] * 10, []),
        ([1, 2], []),
    ],
)
def test_the_shapes_that_histories_have(levels, firsts):
    assert [one.first for one in found_in(series(levels))] == firsts


def test_exact_counts_and_a_coarse_clock():
    [change] = found_in([0] * 10 + [3] * 10)
    assert (change.first, change.before, change.after, change.ratio) == (10, 0, 3, None)
    assert not found_in([round(value) for value in series([40.3] * 300, noise=0.01)])


def test_points_with_wide_intervals_count_for_little():
    values = series([1] * 30 + [1.3] * 2 + [1] * 30)
    assert found_in(values)
    assert not change_points(values, [0.9 if value > 1.2 else 0.02 for value in values])


def bisected(levels):
    """The conclusion, and the commits that were built. A commit is its number; a level of None does not build."""
    names = [str(number) for number in range(len(levels))]
    within = CommitRange(start="0", commits=names[1:], parent="0", branch=None)
    steps = []
    while isinstance(wanted := bisect(within, BisectSettings(good="0", bad="x"), steps), Pairing):
        step = Step(**wanted._asdict(), outcome=Outcome.BROKEN)
        if level := levels[int(wanted.head)]:
            ratio = level / levels[int(wanted.base)]
            step.outcome = Outcome.REGRESSION if ratio > 1 + wanted.margin else Outcome.PASS
            step.check = {"kind": "time", "label": "1 thread", "phase": "run", "case": 2, "base_ns": 1, "head_ns": 1}
            step.check |= dict.fromkeys(("ratio", "ratio_low", "ratio_high"), ratio) | {"verdict": step.outcome}
        steps.append(step)
    return wanted, {commit for step in steps for commit in (step.base, step.head)}


def test_one_broken_commit_of_64_never_costs_more_than_ten_builds():
    for slow in range(1, 64):
        for broken in (one for one in (1, 15, 16, 31, 32, 47, 48, slow - 2, slow - 1, slow, slow + 1) if 0 < one < 63):
            levels = [None if number == broken else 1.1 if number >= slow else 1 for number in range(64)]
            conclusion, built = bisected(levels)
            assert len(built) <= 10
            if broken in (slow - 1, slow):
                assert (conclusion.found, conclusion.suspects) == (None, [str(broken), str(broken + 1)])
            else:
                assert conclusion.found == str(slow)


def test_a_bisection_finds_the_first_of_two_slowdowns_and_blames_nobody_for_a_gradual_one():
    assert bisected([1] * 5 + [1.1] * 20 + [3] * 5)[0].found == "5"
    gradual, _ = bisected([1.004**number for number in range(40)])
    assert (gradual.found, "gradual" in gradual.sentence) == (None, True)
    conclusion, built = bisected([1] * 10 + [None] * 40 + [1] * 10 + [1.1] * 4)
    assert (conclusion.found, len(built) < 16) == ("60", True)


def store_all(instance, name, experiments):
    instance.api.post("/import", json=export_file(*experiments)).raise_for_status()
    # A request summarises for only so long, which a busy machine may not find enough.
    wait_for(lambda: not instance.get(f"/trends/{name}")["pending"])


def test_pairing_with_an_anchor_removes_drift_and_each_machine_has_its_line(instance):
    name = f"drifting-{uuid.uuid4().hex}"
    drifting = [tracked(name, number, 1000, drift=1 + (number > 10)) for number in range(1, 21)]
    slower = [tracked(name, number, 1100 if number > 14 else 1000, machine="other") for number in range(1, 21)]
    store_all(instance, name, drifting + slower)
    assert [one["experiments"] for one in instance.get("/trends") if one["algorithm"] == name] == [40]
    trend = instance.get(f"/trends/{name}")
    assert [line["machine_name"] for line in trend["charts"][0]["lines"]] == ["made-up", "other"]
    [change] = trend["changes"]
    assert (change["machine_name"], change["at"], change["suspects"]) == ("other", hash_of(15), 1)
    assert change["ratio_low"] < 1.1 < change["ratio_high"]

    key = {field: change[field] for field in ("case", "measure", "machine", "at")}
    for decision in ("dismissed", "confirmed", None):
        instance.api.put("/change-reviews", json=key | {"decision": decision}).raise_for_status()
        assert instance.get(f"/trends/{name}")["changes"][0]["decision"] == decision
    instance.api.delete(f"/experiments/{slower[-1]['id']}")
    assert len(instance.get(f"/trends/{name}")["charts"][0]["lines"][1]["place"]) == 1 + 19


def test_a_trend_over_time_names_the_librarys_version_and_breaks_where_the_method_changes(instance):
    name = f"library-{uuid.uuid4().hex}"

    def on_day(day):
        facts = {"library": f"Lib {1 + (day > 8)}.0"}
        one = case(noisy(800 if day > 8 else 1000, seed=day), algorithm=name, facts=facts, sample={"operations": 10})
        return experiment([one], created_at=f"2020-01-{day:02}T00:00:00Z", interleave="runs" if day < 17 else "passes")

    store_all(instance, name, map(on_day, range(1, 20)))
    trend = instance.get(f"/trends/{name}", measure="operations_per_s")
    assert (trend["by"], [len(line["place"]) for line in trend["charts"][0]["lines"]]) == ("time", [16, 3])
    [change] = trend["changes"]
    assert (change["worse"], change["bisection"]) == (False, None)
    assert "There Lib 1.0 became Lib 2.0. These were not measured in pairs" in change["sentence"]
    assert instance.api.get(f"/trends/{name}", params={"measure": "nothing"}).status_code == 422


def test_of_many_cases_the_changed_and_the_longest_are_drawn(instance):
    name = f"many-{uuid.uuid4().hex}"

    def on_day(day):
        cases = [case(noisy(1000, seed=day), algorithm=name, message_length=length) for length in range(1, 10)]
        cases[7] = case(noisy(2000 if day > 5 else 1000, seed=day), algorithm=name, message_length=8)
        return experiment(cases if day < 11 else cases[8:], created_at=f"2020-01-{day:02}T00:00:00Z")

    store_all(instance, name, map(on_day, range(1, 13)))
    drawn = [chart["label"] for chart in instance.get(f"/trends/{name}")["charts"]]
    assert sorted(drawn) == [f"length {length}" for length in (1, 2, 3, 4, 8, 9)]
