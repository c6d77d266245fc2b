import uuid

import pytest

from pkbench.results.statistics import amdahl_speedup
from tests.synthetic import case, noisy, store


def finding(instance, cases, **fields):
    [found] = instance.get(f"/experiments/{store(instance, cases, **fields)['id']}/findings")
    return found


def test_efficiency_counts_only_the_cores_that_exist(instance):
    cases = [case([800] * 6), case([250] * 6, threads=1000, sample={"cpu_ns": 900, "slowest_thread_ns": 8})]
    row = instance.results(store(instance, cases, cores=4))[1]
    assert (row["speedup"], row["ideal_speedup"], row["efficiency"]) == (3.2, 4, 0.8)
    assert (row["cpu_utilization"], row["slowest_thread_speedup"]) == (0.9, 100)
    assert row["karp_flatt"] == pytest.approx(1 / 12)


@pytest.mark.parametrize(
    ("parallel", "flags"),
    [
        (case(noisy(550), threads=2), []),
        (case(noisy(2000), threads=2), []),
        (case(noisy(550), threads=3), ["oversubscribed"]),
        (case(noisy(470), threads=2), ["faster-than-cores"]),
        (case([500, 700, 900] * 3, threads=2), ["noisy"]),
        (case([550] * 9 + [5000], threads=2), []),
        (case(noisy(550), threads=2, sample={"other_load": 0.6}), ["other-load"]),
        (case(noisy(990), threads=2, facts={"cores_allowed": 1}), ["confined"]),
        (case(noisy(550), threads=2, sample={"verified": False}), ["unverified"]),
    ],
)
def test_flags(instance, parallel, flags):
    assert instance.results(store(instance, [case(noisy(1000)), parallel], cores=2))[1]["flags"] == flags
    assert set(flags) <= {flag["name"] for flag in instance.get("/flags") if flag["advice"]}


def test_a_failed_baseline_leaves_times_but_no_speedup(instance):
    cases = [case([100] * 6, facts={"error": "wrong output"}), case([50] * 6, threads=2)]
    failed, other = instance.results(store(instance, cases))
    assert (failed["median_ns"], failed["speedup"], failed["verified"]) == (None, None, False)
    assert (other["median_ns"], other["speedup"]) == (50, None)


def test_the_reference_is_a_serial_run_of_the_same_work(instance):
    cases = [
        case([1000] * 6, implementation="slow"),
        case([500] * 6, implementation="slow", threads=2),
        case([100] * 6, implementation="quick"),
        case([1] * 6, implementation="quick", message_length=1),
    ]
    experiment = store(instance, cases)

    def speedups(reference):
        return [row["speedup"] for row in instance.results(experiment, reference=reference)]

    assert speedups("own") == [1, 2, 1, 1]
    assert speedups("fastest") == [0.1, 0.2, 1, 1]
    assert speedups("slow") == [1, 2, 10, None]
    assert instance.results(experiment, reference="fastest")[1]["baseline"] == "quick, length 1000, serial"
    assert instance.api.get(f"/experiments/{experiment['id']}/results?reference=other").status_code == 422


def test_the_sentence_names_the_best_its_ties_and_the_limit(instance):
    cases = [case([1000] * 6), case([520] * 6, threads=2), case([515, 530] * 3, threads=4), case([700] * 6, threads=8)]
    found = finding(instance, cases, cores=2)
    assert (found["best_case"], found["tied_cases"], found["fits"]) == (2, [3], [])
    assert found["sentence"] == (
        "Fastest is “2 threads”, at 520 ns: 1.92 times as fast as its serial run (95% interval 1.92 to 1.92). "
        "It cannot be told from “4 threads”. The curve flattens because the machine has 2 usable cores."
    )


def test_the_sentence_explains_a_slowdown(instance):
    found = finding(instance, [case([1000] * 6), case([2000] * 6, processes=2, sample={"slowest_thread_ns": 500})])
    assert found["best_case"] == 1
    assert "reaches 25% of the ideal speedup: 75% of its time goes to scattering and gathering" in found["sentence"]


@pytest.mark.parametrize(
    ("two_threads", "cores", "ending"),
    [
        ([500] * 5 + [1300], 2, "The rounds differ too much to say how it scales."),
        ([990, 1010] * 3, 2, "reaches 50% of the ideal speedup: its timings have no diagnostics to say why."),
        ([990, 1010] * 3, 1, "the machine has one usable core."),
    ],
)
def test_an_interval_from_no_gain_to_the_ideal_is_not_explained(instance, two_threads, cores, ending):
    assert finding(instance, [case([1000] * 6), case(two_threads, threads=2)], cores=cores)["sentence"].endswith(ending)


def test_amdahl_is_fitted_only_where_the_data_supports_it(instance):
    lawful = [case(noisy(1e6 / amdahl_speedup(0.1, threads)), threads=threads) for threads in (1, 2, 4, 8)]
    [fit] = finding(instance, lawful, cores=8)["fits"]
    assert fit["serial_fraction_low"] < fit["serial_fraction"] < fit["serial_fraction_high"]
    assert fit["serial_fraction"] == pytest.approx(0.1, abs=0.01)
    assert fit["curve"][-1] == pytest.approx([8, 4.7], abs=0.1)
    assert finding(instance, lawful, cores=4)["fits"] == []
    assert finding(instance, [*lawful[:3], case(noisy(1e6), threads=8)], cores=8)["fits"] == []


def test_comparison_matches_cases_across_what_differs(instance):
    def made(scale, threads, implementation, **fields):
        cases = [case(noisy(scale * 1000 / count), threads=count, implementation=implementation) for count in threads]
        return store(instance, cases, **fields)["id"]

    first, second = made(1, [1, 2, 4], "ours"), made(2, [1, 2], "theirs", machine="other")
    comparison = instance.get("/comparison", experiment=[first, second])
    assert [row["label"] for row in comparison["rows"]] == ["1 thread", "2 threads"]
    for row in comparison["rows"]:
        cell = row["cells"][1]
        assert 1.9 < cell["ratio_low"] < cell["ratio"] < cell["ratio_high"] < 2.1
    differences = {difference["subject"]: difference["values"] for difference in comparison["differences"]}
    assert differences.keys() == {"machine", "implementation", "threads"}
    assert (differences["implementation"], comparison["unmatched"]) == (["ours", "theirs"], [1, 0])


def test_history_breaks_where_the_method_changed(instance):
    algorithm = uuid.uuid4().hex
    for day, method in enumerate(["runs", "runs", "passes"], start=1):
        when = f"2020-01-0{day}T00:00:00Z"
        last = store(instance, [case([10], algorithm=algorithm)], interleave=method, created_at=when)
    segments = instance.get(f"/experiments/{last['id']}/cases/1/history", phase="run")
    assert [(segment["interleave"], len(segment["points"])) for segment in segments] == [("runs", 2), ("passes", 1)]


def test_history_breaks_where_the_machine_or_build_changed(instance):
    algorithm = uuid.uuid4().hex
    runs = [("a", "b1", 10), ("a", "b1", 11), ("b", "b1", 50), ("a", "b2", 7), ("a", "b1", 12)]
    for day, (machine, build, ns) in enumerate(runs, start=1):
        when = f"2020-01-0{day}T00:00:00Z"
        last = store(instance, [case([ns], algorithm=algorithm)], machine=machine, build=build, created_at=when)
    segments = instance.get(f"/experiments/{last['id']}/cases/1/history", phase="run")
    assert [(s["machine"], s["build"], [point["median_ns"] for point in s["points"]]) for s in segments] == [
        ("a", "b1", [10, 11]),
        ("a", "b2", [7]),
        ("a", "b1", [12]),
        ("b", "b1", [50]),
    ]


def test_each_pair_of_cases_has_its_own_row_whatever_else_is_compared(instance):
    def made(*cases):
        return store(instance, cases)["id"]

    def ratios(*experiments):
        rows = instance.get("/comparison", experiment=experiments)["rows"]
        return {row["label"]: row["cells"][1]["ratio"] for row in rows if row["cells"][1]}

    rsa = made(case([100] * 6, algorithm="rsa", crt=True), case([400] * 6, algorithm="rsa", crt=False))
    other_rsa = made(case([200] * 6, algorithm="rsa", crt=True), case([400] * 6, algorithm="rsa", crt=False))
    elgamal = made(case([200] * 6, algorithm="ec-elgamal"))
    assert ratios(rsa, elgamal) == {"crt true": 2, "crt false": 0.5}
    assert ratios(elgamal, rsa) == {"ec-elgamal against crt true": 0.5, "ec-elgamal against crt false": 2}
    assert ratios(rsa, other_rsa) == ratios(rsa, other_rsa, elgamal) == {"crt true": 2, "crt false": 1}


def test_other_load_is_blamed_before_anything_that_it_distorts(instance):
    loaded = case([2000] * 6, threads=2, sample={"slowest_thread_ns": 500, "other_load": 1})
    assert finding(instance, [case([1000] * 6), loaded])["sentence"].endswith("other programs were using the cores.")
