"""Properties of the import's readers: what is written is read back, and damage never gives another number.

test_tables.py has the same for CSV tables, and tests/native/test_readers.py for known answers.
"""

import io
import itertools
import json
import random
from contextlib import suppress

import openpyxl
import pytest

from pkbench.errors import BadInputError
from pkbench.transfer.files import read_file
from pkbench.transfer.format import ExperimentRecord, whole
from pkbench.transfer.options import ImportOptions
from tests import synthetic
from tests.backend.test_tables import read, reading

ANSWERS = {"library_version": "1.9"}


def sweep(rng, rounds):
    """By the number of workers, each run's time in nanoseconds."""
    counts = [1, *sorted(rng.sample([2, 3, 4, 16], 2))]
    return {count: [rng.randrange(10**5, 10**7) * 100 for _ in range(rounds)] for count in counts}


def runs(times):
    return [(count, ns) for count, own in times.items() for ns in own]


def as_text(lines):
    return "".join(f"{line}\n" for line in lines)


def hyperfine_json(times):
    results = [
        {"command": f"make -j{n}", "mean": 9, "times": [ns / 1e9 for ns in own], "parameters": {"threads": str(n)}}
        for n, own in times.items()
    ]
    return json.dumps({"results": results}, indent=2)


def hyperfine_csv(times):
    rows = (f"make -j{count},9.87,0.1,{ns / 1e9},0.2,0.3,0,99,{count}" for count, ns in runs(times))
    return as_text(["command,mean,stddev,median,user,system,min,max,parameter_threads", *rows])


def hyperfine_plain_csv(times):
    return as_text(line.rpartition(",")[0] for line in hyperfine_csv(times).splitlines())


def hyperfine_markdown(times):
    rows = (f"| `make -j{count}` | {ns / 1e6:.4f} ± 2.9 | 0.1 | 999.9 | 1.00 |" for count, ns in runs(times))
    return as_text(["| Command | Mean [ms] | Min [ms] | Max [ms] | Relative |", "|:---|---:|---:|---:|---:|", *rows])


def google_rows(times):
    """From 1.9 on, a row has the time of one thread."""
    return [
        {"name": f"sum/threads:{n}", "iterations": 5 * n, "real_time": ns * n / 1e3, "cpu_time": 7, "time_unit": "us"}
        for n, ns in runs(times)
    ]


def google_json(times):
    return json.dumps({"benchmarks": google_rows(times)}, indent=2)


def google_csv(times):
    rows = google_rows(times)
    return as_text(",".join(map(str, cells)) for cells in (rows[0], *(row.values() for row in rows)))


def go_text(times):
    return as_text(f"BenchmarkSum{f'-{n}' * (n > 1)} \t 40\t {ns} ns/op\t 16 B/op" for n, ns in runs(times))


def go_json(times):
    """The tool splits a line into several events."""
    parts = map("".join, itertools.batched(go_text(times), 30))
    return as_text(json.dumps({"Action": "output", "Output": part}, separators=",:") for part in parts)


def openssl(*rows):
    """`rows` are the lines of one call, with a place for its rate."""

    def write(times):
        calls = ([*(f"Forked child {at}" for at in range(n)), *rows] for n, _ in runs(times))
        return "".join(as_text(call).format(1e9 / ns) for call, (_, ns) in zip(calls, runs(times), strict=True))

    return write


def openssl_rates(times):
    """Times that a rate with one decimal gives exactly."""
    return {count: [1e9 / (ns // 1000 + 0.5) for ns in own] for count, own in times.items()}


# Each format's writer, and how many runs of a case it can hold.
WRITERS = {
    "hyperfine.json": (hyperfine_json, 3),
    "hyperfine.csv": (hyperfine_csv, 1),
    "hyperfine-plain.csv": (hyperfine_plain_csv, 1),
    "hyperfine.md": (hyperfine_markdown, 1),
    "google.json": (google_json, 3),
    "google.csv": (google_csv, 3),
    "go.txt": (go_text, 3),
    "go.json": (go_json, 3),
    "openssl.txt": (openssl("      op      op/s", " 253 bits ecdh (X25519)   0.0000s  {:.1f}"), 2),
    "openssl-bytes.txt": (openssl("type   1000 bytes", "sha256   {:.2f}k"), 2),
    "openssl-mr.txt": (openssl("+F8:0:2048:{:f}"), 2),
    "openssl-mr-bytes.txt": (openssl("+H:1", "+F:6:sha256:{:.2f}"), 2),
}


def written(name, seed):
    write, rounds = WRITERS[name]
    times = sweep(random.Random(f"{name} {seed}"), rounds)
    times = openssl_rates(times) if name.startswith("openssl") else times
    # Without parameters, each command is a serial case.
    serial = write in (hyperfine_plain_csv, hyperfine_markdown)
    return write(times), sorted((1 if serial else count, ns) for count, ns in runs(times))


def runs_in(saved):
    [experiment] = read(saved, **ANSWERS)
    return sorted(
        (case.workers, run.wall_ns) for case in experiment.cases for own in case.phases.values() for run in own
    )


@pytest.mark.parametrize("name", WRITERS)
def test_the_runs_of_a_harness_are_read_back(name):
    for seed in range(3):
        text, expected = written(name, seed)
        assert runs_in(text) == runs_in(text.rstrip()) == [pytest.approx(one, rel=1e-12) for one in expected]


@pytest.mark.parametrize("name", WRITERS)
def test_output_that_is_cut_short_gives_no_other_time(name):
    text, expected = written(name, 0)
    times = [pytest.approx(ns, rel=1e-12) for _, ns in expected]
    for end in range(len(text) - 40, len(text)):
        with suppress(BadInputError):
            assert all(ns in times for _, ns in runs_in(text[:end])), text[:end][-60:]


@pytest.mark.parametrize("name", ["hyperfine.csv", "go.txt", "openssl-bytes.txt"])
def test_a_last_line_without_its_end_gets_a_note(name):
    text, _ = written(name, 0)
    noted = ["cut short" in " ".join(reading(one).notes) for one in (text, text.rstrip())]
    assert noted == [False, True]


def workbook(rng, times):
    """A cell is a number or, as after pasting, text."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("threads", "time (ms)"), *((count, rng.choice([float, str])(ns / 1e6)) for count, ns in runs(times))]:
        book.active.append([None, *row])
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("seed", range(3))
def test_a_workbook_is_read_back_and_a_damaged_one_is_the_same_or_refused(seed):
    rng = random.Random(seed)
    times = sweep(rng, 3)
    saved, expected = workbook(rng, times), [pytest.approx(one, rel=1e-12) for one in sorted(runs(times))]
    assert runs_in(saved) == expected
    for at in rng.sample(range(4, len(saved)), 10):
        for damaged in (saved[:at], saved[:at] + bytes([saved[at] ^ 1 << rng.randrange(8)]) + saved[at + 1 :]):
            with suppress(BadInputError):
                assert runs_in(damaged) == expected


def exported(rng):
    """An export's text, with its keys in either order, and its experiments."""
    made = [
        synthetic.experiment([synthetic.case(own, threads=n) for n, own in sweep(rng, 2).items()], name=name)
        for name in ('"Größe" \\ ]}', "算法 😀")
    ]
    text = json.dumps(synthetic.export_file(*made), ensure_ascii=rng.random() < 0.5, sort_keys=rng.random() < 0.5)
    return text, list(map(ExperimentRecord.model_validate, made))


def streamed(rng, data):
    chunks = map(bytes, itertools.batched(data, rng.randint(1, 99)))
    return whole(read_file(chunks, ImportOptions(format="export"), []))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_an_export_is_read_back_from_any_chunks_and_never_from_a_part(encoding):
    rng = random.Random(encoding)
    for _ in range(5):
        text, records = exported(rng)
        data = text.encode(encoding)
        assert streamed(rng, data) == records
        for end in (0, len(data) - 1, *rng.sample(range(len(data)), 5)):
            with pytest.raises(BadInputError, match="not a whole pkbench export"):
                streamed(rng, data[:end])


def test_a_damaged_export_gives_no_other_time():
    def times(records):
        return [[sample.wall_ns for sample in case.samples] for record in records for case in record.cases]

    rng = random.Random(0)
    text, records = exported(rng)
    # A changed digit is another valid file.
    for at in rng.sample([at for at, letter in enumerate(text) if not letter.isdigit()], 200):
        damaged = text[:at] + rng.choice(["", '"', "[", "}", ",", "null", "\0"]) + text[at + 1 :]
        with suppress(BadInputError):
            # Unknown fields are ignored, so a case whose key `samples` is damaged has none.
            pairs = zip(times(streamed(rng, damaged.encode())), times(records), strict=True)
            assert all(found in (own, []) for found, own in pairs), damaged[at - 40 : at + 40]
