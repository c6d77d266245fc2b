"""The output of other harnesses.

The files in harnesses/ were written by hyperfine 1.20, Google Benchmark 1.8.5 and 1.9.5, Go 1.26 and OpenSSL 3.0. All
but OpenSSL timed a sleep, so the speedups are known.
"""

import json
import math
import random
from contextlib import suppress
from pathlib import Path

import pytest

from pkbench.errors import BadInputError
from pkbench.transfer.options import FORMATS, UnclearError
from tests.backend.test_tables import read, reading, results
from tests.synthetic import hash_of

SAVED = {path.name: path.read_text() for path in sorted(Path(__file__).with_name("harnesses").iterdir())}
# What these leave open.
ANSWERS = {
    "google-1.8.csv": {"library_version": "1.8"},
    "google-1.9.csv": {"library_version": "1.9"},
    "go-one.txt": {"gomaxprocs": "1"},
}


def rows(name, saved=None):
    return results(saved or SAVED[name], **ANSWERS.get(name, {}))


def timed(name, saved=None):
    return [(row.benchmark, row.workers, row.phase, row.rounds, row.median_ns) for row in rows(name, saved)]


def naps(name):
    return [row for row in rows(name) if "nap" in row.benchmark.lower()]


@pytest.mark.parametrize(
    ("name", "rounds"),
    [
        *((f"google-{release}.{form}", 3) for release in ("1.8", "1.9") for form in ("json", "csv")),
        ("google-1.9-aggregates.json", 1),
        ("go.txt", 2),
        ("go.json", 2),
    ],
)
def test_four_threads_that_sleep_side_by_side_are_four_times_as_fast(name, rounds):
    one, four = naps(name)
    assert [(row.threads, row.rounds) for row in (one, four)] == [(1, rounds), (4, rounds)]
    assert 10e6 < one.median_ns < 13e6
    assert four.speedup == pytest.approx(4, rel=0.2)


@pytest.mark.parametrize("name", ["google-1.8.json", "google-1.9.csv", "go.txt", "go.json"])
def test_a_benchmark_that_failed_is_a_failed_case(name):
    broken = [row for row in rows(name) if "broken" in row.benchmark.lower()]
    assert broken
    assert all(row.error and row.median_ns is None for row in broken)


def test_hyperfines_scan_is_one_benchmark_with_every_run():
    found = rows("hyperfine.json")
    assert {row.benchmark for row in found} == {"sh -c 'sleep 0.$((400 / {threads}))'"}
    assert [(row.threads, row.rounds) for row in found] == [(1, 6), (2, 6), (4, 6)]
    medians = [one["median"] * 1e9 for one in json.loads(SAVED["hyperfine.json"])["results"]]
    assert [row.median_ns for row in found] == pytest.approx(medians)
    assert found[2].speedup_low < found[2].speedup < found[2].speedup_high


@pytest.mark.parametrize("name", ["hyperfine.csv", "hyperfine.md", "google-1.9-aggregates.json", "openssl.txt"])
def test_a_summary_gets_no_interval(name):
    assert {(row.rounds, row.median_low_ns, row.speedup_low) for row in rows(name) if not row.error} == {
        (1, None, None)
    }
    assert "interval" in " ".join(reading(SAVED[name]).notes)


def test_openssls_processes_are_workers_and_its_rates_their_sum():
    rates = {(row.phase, row.processes): round(1e9 / row.median_ns, 1) for row in rows("openssl.txt")}
    assert rates == {("sign", 1): 24366.0, ("verify", 1): 9556.0, ("sign", 2): 38995.7, ("verify", 2): 13989.5}
    rates = {(row.benchmark, row.phase): 1e9 / row.median_ns for row in rows("openssl-mr.txt")}
    expected = {("sha256", "run"): 301878977.05 / 64, ("ecdsa (nistp256)", "sign"): 33730}
    assert rates == pytest.approx(expected | {("ecdsa (nistp256)", "verify"): 13458.208955})


@pytest.mark.parametrize(("name", "flag"), [("google-1.9.csv", "--library-version"), ("go-one.txt", "--gomaxprocs")])
def test_what_the_output_leaves_open_is_asked(name, flag):
    with pytest.raises(UnclearError, match=flag):
        read(SAVED[name])


def test_a_curves_size_is_not_gomaxprocs():
    signing = [(row.benchmark, row.threads) for row in rows("go.txt") if "Sign" in row.benchmark]
    assert signing == [("BenchmarkSign/P-256", 1), ("BenchmarkSign/P-256", 4)]


def test_a_release_that_the_file_contradicts_is_refused():
    with pytest.raises(BadInputError, match=r"from 1\.9 or later"):
        read(SAVED["google-1.9.json"], library_version="1.8.5")


@pytest.mark.parametrize("name", SAVED)
def test_output_as_a_windows_shell_saves_it_is_the_same(name):
    for encoding in ("utf-8-sig", "utf-16"):
        assert timed(name, SAVED[name].replace("\n", "\r\n").encode(encoding)) == timed(name)


@pytest.mark.parametrize("name", SAVED)
def test_damaged_output_is_read_or_refused_and_never_crashes(name):
    rng, text = random.Random(name), SAVED[name]
    for _ in range(40):
        at = rng.randrange(len(text) // 4, len(text))
        damaged = text[:at] + rng.choice(["", "-", "1e999", "\n", '"', "0"]) + text[at + rng.choice([1, 5, 9999]) :]
        with suppress(BadInputError):
            assert all(row.median_ns is None or 0 < row.median_ns < math.inf for row in rows(name, damaged))


@pytest.mark.parametrize("other", ['{"jmh": []}', "[1, 2]", "<html></html>", "It took a while."])
def test_any_other_file_is_refused_with_the_list_of_formats(instance, other):
    response = instance.api.post("/import", content=other)
    assert response.status_code == 422
    assert FORMATS in response.text


def test_imports_with_commits_make_a_trend(instance):
    for day in range(12):
        report = json.loads(SAVED["hyperfine.json"])
        for result in report["results"]:
            result["times"] = [time * (1.3 if day >= 7 else 1) * (1 + day % 3 / 200) for time in result["times"]]
        labels = {"program": "dozer", "branch": "main", "commit": hash_of(day), "commit_subject": f"Day {day}"}
        labels["committed_at"] = f"2026-03-{day + 1:02}T12:00:00Z"
        instance.api.post("/import", content=json.dumps(report), params=labels).raise_for_status()
    trend = instance.get("/trends/dozer")
    assert (trend["by"], len(trend["charts"])) == ("commit", 3)
    assert [change["at"] for change in trend["changes"]] == [hash_of(7)] * 3
    assert [change["ratio"] for change in trend["changes"]] == pytest.approx([1.3] * 3, rel=0.01)


def test_a_total_that_a_spreadsheet_added_below_hyperfines_csv_is_no_case():
    assert timed("hyperfine.csv", SAVED["hyperfine.csv"] + "Total,0.72,0.01,0.72,0,0,0.7,0.7,7\n") == timed(
        "hyperfine.csv"
    )
