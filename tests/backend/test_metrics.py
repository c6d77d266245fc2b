"""The registry's metrics, from a run's event to every table, and beside options that have their names."""

import csv
import io
import math
import re
import zipfile

import pytest
from pydantic import ValidationError

from pkbench.metrics import METRICS, SAMPLED_METRICS, combine
from pkbench.results.display import constants_table
from pkbench.results.schemas import LATER_RESULT_COLUMNS, LATER_SAMPLE_COLUMNS
from pkbench.specs.parameters import label, naming_axes
from pkbench_worker.sampling import Timed
from tests import synthetic

SIZES = {"security_bits": 128, "public_key_bytes": 65, "output_bytes": 64}
SAMPLE = SIZES | {"operations": 1000, "latency_p50_ns": 4e5, "latency_p99_ns": 5e5, "latency_batch": 64}
LATER_NAMES = sorted({*LATER_RESULT_COLUMNS, *LATER_SAMPLE_COLUMNS})


def table(instance, experiment, name):
    text = instance.api.get(f"/experiments/{experiment['id']}/{name}").text
    header = next(csv.reader(io.StringIO(text)))
    assert len(set(header)) == len(header)
    return list(csv.DictReader(io.StringIO(text)))


def report(instance, experiment):
    content = instance.api.get(f"/experiments/{experiment['id']}/report.zip").content
    return zipfile.ZipFile(io.BytesIO(content)).read("report.tex").decode()


def reimported(instance, experiment, name):
    content = instance.api.get(f"/experiments/{experiment['id']}/{name}").content
    [imported] = instance.api.post("/import", content=content).raise_for_status().json()["imported"]
    return instance.get(f"/experiments/{imported['id']}")


@pytest.fixture(scope="module")
def batched(instance):
    """Six rounds of 1 to 6 ms on 16 threads and 8 cores, with 10 to 60 MB of memory."""
    case = synthetic.case(
        [1e6 * round_ for round_ in range(1, 7)],
        phases=["keygen", "sign"],
        threads=16,
        sample=SAMPLE | {"other_metrics": {"joules": 2.5}},
        facts={"plugin_digest": "c0ffee" * 10, "library": "libmine 1.0"},
    )
    for sample in case["samples"]:
        sample["peak_memory_bytes"] = 1e7 * sample["round"]
    return synthetic.store(instance, [case])


def test_results_have_each_metric_with_its_interval(instance, batched):
    keygen, sign = instance.results(batched)
    expected = {
        "operations_per_s": 1000 / 3.5e-3,
        "operations_low_per_s": 1000 / 6e-3,
        "operations_high_per_s": 1000 / 1e-3,
        "operations_per_core_per_s": 1000 / 3.5e-3 / 8,
        "operations_per_core_low_per_s": 1000 / 6e-3 / 8,
        "peak_memory_bytes": 3.5e7,
        "peak_memory_low_bytes": 1e7,
        "peak_memory_high_bytes": 6e7,
        "latency_p50_low_ns": 4e5,
        "latency_p99_ns": 5e5,
    }
    assert {name: sign[name] for name in expected} == pytest.approx(expected)
    assert keygen["operations_per_core_per_s"] == keygen["operations_per_s"]
    assert {type(sign[name]) for name in (*SIZES, "latency_batch")} == {int}
    as_csv = table(instance, batched, "results.csv")[1]
    assert as_csv.keys() == sign.keys()
    assert (as_csv["security_bits"], as_csv["plugin_digest"]) == ("128", "c0ffee" * 10)


def test_samples_and_exports_keep_each_metric(instance, batched):
    first = table(instance, batched, "samples.csv")[0]
    assert {name: float(first[name]) for name in SAMPLE} == SAMPLE
    detail = instance.get(f"/experiments/{batched['id']}/cases/1")
    assert SAMPLE.items() <= detail["samples"][0].items()
    [exported] = instance.get("/export", experiment=batched["id"])["experiments"][0]["cases"]
    assert batched["cases"][0]["samples"][0].items() <= exported["samples"][0].items()
    assert first["plugin_digest"] == detail["plugin_digest"] == exported["plugin_digest"] == "c0ffee" * 10


def test_the_report_names_the_batch_and_the_plugin(instance, batched):
    tex = report(instance, batched)
    for words in ("400 µs (batch of 64)", "286 kop/s", "35.0 MB", "128 bits & 65 bytes & 64 bytes", "c0ffeec0ffee"):
        assert words in tex


@pytest.mark.parametrize("name", ["samples.csv", "results.csv"])
def test_no_metric_becomes_an_option_when_our_table_is_imported(instance, batched, name):
    imported = reimported(instance, batched, name)
    assert (imported["option_names"], imported["case_count"]) == ([], 1)
    assert instance.results(imported)[0]["plugin_digest"] == "c0ffee" * 10


def test_an_import_never_pools_two_plugins(instance):
    response = instance.api.post("/import", content="wall_ns,verified,plugin_digest\n5,true,aa\n6,true,bb\n")
    assert (response.status_code, "another plug-in" in response.json()["detail"]) == (422, True)


def test_history_breaks_where_the_plugin_changes(instance):
    for day, digest in enumerate(("aa", "aa", "bb"), start=1):
        case = synthetic.case([5], algorithm="plugged", facts={"plugin_digest": digest})
        stored = synthetic.store(instance, [case], created_at=f"2021-02-0{day}T00:00:00Z")
    segments = instance.get(f"/experiments/{stored['id']}/cases/1/history", phase="run")
    assert [(segment["plugin_digest"], len(segment["points"])) for segment in segments] == [("aa", 2), ("bb", 1)]


@pytest.mark.parametrize("value", ["high", 7])
def test_an_option_keeps_its_column_whichever_later_name_it_has(instance, value):
    options = dict.fromkeys(LATER_NAMES, value)
    facts = {"plugin_digest": "aa"}
    cases = [synthetic.case([8 / count], threads=count, sample=SAMPLE, facts=facts, **options) for count in (1, 2)]
    stored = synthetic.store(instance, cases, name=f"Shadowed by {value}")
    for experiment in (stored, reimported(instance, stored, "samples.csv")):
        assert all(options.items() <= row.items() for row in instance.results(experiment))
        for name in ("results.csv", "samples.csv"):
            assert {row[option] for row in table(instance, experiment, name) for option in options} == {str(value)}
        assert not re.search("op/s|latency &", report(instance, experiment))


def test_an_option_hides_one_metric_and_leaves_the_others(instance):
    stored = synthetic.store(instance, [synthetic.case([1e6] * 6, sample=SAMPLE, latency_p50_ns=3)])
    [row] = instance.results(stored)
    assert (row["latency_p50_ns"], row["latency_p50_low_ns"], row["latency_p99_ns"]) == (3, None, 5e5)


def test_a_users_columns_are_options_whichever_metrics_have_their_names(instance):
    content = "security_bits,operations,output_bytes,time_ms\n128,10,64,1\n192,10,64,2\n"
    [imported] = instance.api.post("/import", content=content).json()["imported"]
    assert [(row["security_bits"], row["operations"]) for row in instance.results(imported)] == [(128, 10), (192, 10)]


def test_an_event_gives_the_metrics_of_the_registry():
    event = {"phase": "sign", "wall_ns": 5, "checked": "all", "operations_per_s": 1}
    values = {metric.name: place for place, metric in enumerate(SAMPLED_METRICS)}
    assert Timed.model_validate(event | values).metrics == values
    assert Timed.model_validate(event | dict.fromkeys(values)).metrics == {}


@pytest.mark.parametrize("value", [-1, math.inf, math.nan, 1e300, "fast", [1]])
def test_an_event_with_an_impossible_metric_is_refused(value):
    with pytest.raises(ValidationError, match="latency_p50_ns"):
        Timed.model_validate({"phase": "sign", "wall_ns": 5, "latency_p50_ns": value})


def test_overall_sums_times_keeps_peaks_and_has_no_latency_or_count():
    phases = [SAMPLE | {"cpu_ns": 1, "peak_memory_bytes": 9}, SAMPLE | {"cpu_ns": 2, "peak_memory_bytes": 7}]
    phases[0]["slowest_thread_ns"] = 1
    assert combine(phases) == SIZES | {"cpu_ns": 3, "peak_memory_bytes": 9}


def test_the_dashboard_is_told_of_every_metric(instance):
    assert [one["name"] for one in instance.get("/result-metrics")] == [metric.name for metric in METRICS]


def test_several_algorithms_are_named_with_their_sizes():
    cases = [
        {"algorithm": "ecdsa", "curve": "P-256", "key_bits": 256, "threads": 1},
        {"algorithm": "ml-kem", "threads": 2, "parameter_set": 768},
    ]
    assert [label(axes, naming_axes(cases)) for axes in cases] == ["ecdsa, P-256, 1 thread", "ml-kem-768, 2 threads"]


def test_sizes_are_listed_by_the_axes_that_change_them():
    rows = [
        {"algorithm": "ec-elgamal", "cipher": cipher, "threads": threads, "output_bytes": size}
        for cipher, size in (("elgamal", 128), ("masked", 64))
        for threads in (1, 2)
    ]
    assert constants_table(rows, ["cipher"], ["cipher", "threads"])[1:] == [
        ["ec-elgamal, cipher elgamal", "128 bytes"],
        ["ec-elgamal, cipher masked", "64 bytes"],
    ]
