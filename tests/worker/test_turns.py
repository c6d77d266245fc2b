"""Fine interleaving: the arithmetic on made-up turns, and real experiments."""

import random
from dataclasses import replace

import pytest

from pkbench.experiments.models import Case
from pkbench.results import precision
from pkbench.results.statistics import median_of
from pkbench_worker.interleaving.pace import Pace, cycles_within, share_ns
from pkbench_worker.interleaving.passes import pack
from pkbench_worker.interleaving.turns import Turn, summarise
from tests.worker.test_rounds import TINY, detail


def undisturbed(ns, workers=1):
    return Turn(
        wall_ns=ns, cpu_ns=ns * workers, slowest_thread_ns=ns, rank_imbalance=1, off_cpu_ns=0, preemptions=0, sleeps=0
    )


def preempted(turn, ns):
    return replace(turn, wall_ns=turn.wall_ns + ns, off_cpu_ns=ns, preemptions=1)


def time_of(turns, workers=1):
    return summarise({"a": dict(enumerate(turns))}, {"a": workers})["a"].wall_ns


def test_a_cost_in_every_tenth_turn_counts():
    assert time_of([undisturbed(100)] * 9 + [undisturbed(600)]) == 150


def test_a_cases_own_sleep_counts():
    asleep = replace(undisturbed(100), wall_ns=600, off_cpu_ns=500, sleeps=1)
    assert time_of([undisturbed(100)] * 9 + [asleep]) == 150


@pytest.mark.parametrize("workers", [1, 2])
def test_another_programs_time_does_not_count(workers):
    turn = undisturbed(100, workers)
    assert time_of([turn] * 6 + [preempted(turn, 4000)] * 4, workers) == 100


def test_a_parallel_case_that_is_always_disturbed_keeps_its_wall_time():
    assert time_of([preempted(undisturbed(100, 2), 300)] * 10, workers=2) == 400


def test_leaving_turns_out_does_not_flatter_a_parallel_case():
    """The machine runs at half speed in the cycles in which the two threads are held up."""
    serial = [undisturbed(200)] * 5 + [undisturbed(400)] * 5
    parallel = [undisturbed(100, 2)] * 5 + [preempted(undisturbed(200, 2), 1000)] * 5
    found = summarise({1: dict(enumerate(serial)), 2: dict(enumerate(parallel))}, {1: 1, 2: 2})
    assert found[1].wall_ns / found[2].wall_ns == pytest.approx(2)
    assert found[2].metrics["turns_left_out"] == 5


@pytest.mark.parametrize("seed", range(20))
def test_every_case_gets_a_turn_and_about_its_share_of_the_time(seed):
    rng = random.Random(seed)
    cases = rng.randrange(1, 33)
    share = share_ns(cases, rounds=10)
    paces = [Pace(share * 10 ** rng.uniform(-5, 0)) for _ in range(cases)]
    cycles = cycles_within(cases * share, paces)
    for pace in paces:
        turns = sum(pace.takes_turn(cycle, cycles) for cycle in range(cycles))
        assert share / 3 < turns * pace.turn_ns < 3 * share


@pytest.mark.parametrize("seed", range(20))
def test_groups_are_bounded_and_keep_a_case_with_its_baseline(seed):
    rng = random.Random(seed)
    lines = [(line, f"work {rng.randrange(5)}") for line in range(rng.randrange(1, 40))]
    kinds = [line for line in lines for _ in range(rng.randrange(1, 9))]
    rng.shuffle(kinds)
    cases = [Case(id=id_, baseline_number=line, work_key=work) for id_, (line, work) in enumerate(kinds)]
    groups = pack(cases)
    assert sorted(case.id for group in groups for case in group) == list(range(len(cases)))
    assert max(map(len, groups)) <= 32
    assert sum(len({case.baseline_number for case in group}) for group in groups) == len(lines)


def test_both_methods_give_the_same_checked_output(instance):
    spec = TINY | {"key_bits": 64, "sweeps": [{"threads": 2}, {"processes": 2}, {"threads": 1000}]}
    by_turns, whole = instance.measure(spec), instance.measure(spec | {"interleave": "runs"})
    assert (by_turns["interleave"], whole["interleave"]) == ("passes", "runs")
    assert (by_turns["status"], whole["status"]) == ("finished", "finished")
    for number in range(1, 5):
        case, same = detail(instance, by_turns, number), detail(instance, whole, number)
        assert [sample["digest"] for sample in case["samples"]] == [sample["digest"] for sample in same["samples"]]
        has_cores = case["threads"] * case["processes"] <= by_turns["machine"]["usable_cores"]
        assert {bool(sample["turns"]) for sample in case["samples"]} == {has_cores}
        assert not any(sample["turns"] for sample in same["samples"])


def test_it_stops_at_the_first_look_that_is_precise_enough(instance):
    spec = {"algorithm": "ec-multiply", "key_bits": 32, "message_length": [4, 8], "interleave": "runs"}
    done = instance.measure(spec | {"precision": 0.5})
    assert done["rounds"] == done["rounds_done"] in precision.LOOKS
    assert 0 < done["precision_reached"] <= 0.5


def test_it_says_when_the_rounds_ran_out_first(instance):
    spec = {"algorithm": "ec-multiply", "key_bits": 32, "message_length": 4, "precision": 0.0001, "rounds": 6}
    done = instance.measure(spec)
    [row] = instance.results(done)
    assert done["precision_reached"] == pytest.approx(
        (row["median_high_ns"] - row["median_low_ns"]) / 2 / row["median_ns"]
    )


@pytest.mark.parametrize("wanted", [0.01, 0.005, 0.003])
def test_stopping_keeps_the_intervals_coverage(wanted):
    rng, covered = random.Random(wanted), 0
    for _ in range(1000):
        ratios = []
        for rounds in precision.LOOKS:
            ratios += [rng.lognormvariate(0, 0.015) for _ in range(rounds - len(ratios))]
            if precision.half_width(found := median_of(ratios)) <= wanted:
                break
        covered += not found.excludes(1)
    assert covered >= 940
