"""Tables of timings, from their bytes to their cases and speedups."""

import codecs
import random
from collections import Counter
from pathlib import Path
from statistics import median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pkbench.errors import BadInputError
from pkbench.results.tables import as_text_cell
from pkbench.transfer.archive import read_export
from pkbench.transfer.files import read_file
from pkbench.transfer.format import ExportFile
from pkbench.transfer.options import ImportOptions, UnclearError
from pkbench.transfer.preview import results_of
from pkbench.transfer.timings import read_timings

CLEAN = "size,threads,time_ms\n1024,1,1200.5\n1024,1,1300\n1024,2,650.25\n"
TIMINGS = [(1024, 1, [1200.5e6, 1300e6]), (1024, 2, [650.25e6])]
# Saved by LibreOffice Calc 7.4, with a title, merged cells, formulas, an error, durations and two sheets.
WORKBOOK = Path(__file__).with_name("stencil.xlsx").read_bytes()


def reading(saved, **options):
    return read_file(iter([saved if isinstance(saved, bytes) else saved.encode()]), ImportOptions(**options), [])


def read(saved, **options):
    found = reading(saved, **options)
    if found.questions:
        raise UnclearError(*found.questions)
    return found.experiments


def timings(saved, **options):
    [experiment] = read(saved, **options)
    cases = list(experiment.parts())[:-1]
    return [(one.options.get("size"), one.threads, pytest.approx([s.wall_ns for s in one.samples])) for one in cases]


def results(saved, **options):
    [experiment] = read(saved, **options)
    return results_of(experiment.parts())[1]


def speedups(saved, **options):
    """Each case's workers, rounds and speedup."""
    return [(row.workers, row.rounds, row.speedup and round(row.speedup, 2)) for row in results(saved, **options)]


def table(lines):
    return lines.replace(" / ", "\n")


TWO = [(1, 1, 1), (2, 1, 2)]
TWO_LINES = [(1, 1, 1), (2, 1, 2), (1, 1, 1), (2, 1, 1.25)]
CLEAR = {
    "workers' name": ("nranks,wall_ms / 1,400 / 2,210 / 4,110", [(1, 1, 1), (2, 1, 1.9), (4, 1, 3.64)]),
    "workers and epochs": ("workers,epoch,wall_sec / 1,1,8 / 1,2,8 / 2,1,4 / 2,2,4", [(1, 2, 1), (2, 2, 2)]),
    "their product": ("np,threads,workers,time_s / 1,1,1,8 / 2,2,4,2", [(1, 1, 1), (4, 1, 4)]),
    "nodes that follow the ranks": ("nodes,ranks,time_s / 1,1,8 / 1,2,4 / 2,4,2", [*TWO, (4, 1, 4)]),
    "a fraction": ("threads,tolerance,time_s / 1,0.1,1 / 2,0.1,0.8 / 1,0.001,100 / 2,0.001,50", TWO_LINES),
    "versions": ("threads,version,time_s / 1,1.1,4 / 2,1.1,2 / 1,1.10,5 / 2,1.10,4", TWO_LINES),
    "other scripts": ("算法,threads,time_ms / 乙,1,10 / 乙,2,5 / 甲,1,20 / 甲,2,16", TWO_LINES),
    "a name of our own": ("kernel,threads,time_s / a,1,4 / a,2,2 / b,1,5 / b,2,4", TWO_LINES),
    "a measurement's name": ("error,threads,time_s / 1e-6,1,4 / 1e-6,2,2 / 1e-3,1,5 / 1e-3,2,4", TWO_LINES),
    "a repeat's name": ("iteration,threads,time_s / 10,1,4 / 10,2,2 / 100,1,5 / 100,2,4", TWO_LINES),
    "a count of repeats": ("n_iter,threads,time_s / 1,1,4 / 1,2,2 / 2,1,5 / 2,2,4", TWO_LINES),
    "runs with names": ("run,threads,time_s / O2,1,4 / O2,2,2 / O3,1,5 / O3,2,4", TWO_LINES),
    "runs with labels": ("run,threads,time_s / Run 1,1,4 / Run 2,1,4 / Run 1,2,2", [(1, 2, 1), (2, 1, 2)]),
    "a unit in each row": ("threads,time,time_unit / 1,4,s / 2,2000,ms", TWO),
    "three decimals everywhere": ("threads,time_s / 1.000,4.000 / 2.000,2.000", TWO),
    "a remark at the end": ("threads,time_s / 1,4 / 2,2 / time,as the program prints it", TWO),
    "a time's name": ("sleep_ms,threads,time_s / 1,1,4 / 1,2,2 / 2,1,5 / 2,2,4", TWO_LINES),
    "a counter": ("threads,time_s,foo / 1,4,1200345 / 1,4,1230111 / 2,2,1250999", [(1, 2, 1), (2, 1, 2)]),
    "three decimals": ("threads,time_s,gflops / 1,4.0,1.234 / 2,2.0,2.468", TWO),
    "a residual": ("threads,time_s,error / 1,4,1e-9 / 2,2,1e-9", TWO),
    "averages": ("threads,Run No.,Time (s) / 1,1,4 / 1,Average,9 / 1,Max,9 / 2,1,2 / 2,Average,9", TWO),
    "a kernel called sum": ("op,threads,time_s / max,1,4 / max,2,2 / sum,1,5 / sum,2,4", TWO_LINES),
    "runs across": ("threads,Run 1,Run 2,Mean (s) / 1,4,4,9 / 2,2,2,9", [(1, 2, 1), (2, 2, 2)]),
    "threads across": ("size,1 thread (s),2 threads (s) / 10,4,2 / 20,5,4", TWO_LINES),
    "no serial run": ("ranks,total_ms / 4,400 / 8,200", [(4, 1, 1), (8, 1, 2)]),
    "a serial program": ("mode,chunk,threads,time_s / serial,0,1,8 / omp,4,2,4", [(2, 1, 2), (1, 1, 1)]),
    "a missing time": ("threads,time_s / 1,4 / 2,2 / 2,timeout / 4,", TWO),
    "a warm-up and a mean": (
        "threads,run,time_s / 1,warmup,9 / 1,1,4 / 1,2,4 / 1,Mittel,4 / 2,1,2 / 2,2,2",
        [(1, 2, 1), (2, 2, 2)],
    ),
    "a coarse system time": (
        "threads,elapsed_s,sys / 1,4,0.00 / 1,4,0.01 / 2,2,0.00 / 2,2,0.01",
        [(1, 2, 1), (2, 2, 2)],
    ),
    "a sum's last digit": ("threads,time_s,pi / 1,4,3.141592 / 1,4,3.141593 / 2,2,3.141593", [(1, 2, 1), (2, 1, 2)]),
    "the machine's cores": ("cores,chunk,time_s / 16,1,4 / 16,4,2", [(1, 1, 1)] * 2),
    "a shell's times": ("threads,real,user / 1,0m4.000s,0m3.900s / 2,0m2.000s,0m3.950s", TWO),
    "a rate that grows": ("threads,time_s,requests / 1,4,1000 / 2,2,2000", TWO),
    "a graph's nodes": ("nodes,threads,time_s / 100,1,2 / 100,2,1 / 200,1,5 / 200,2,4", TWO_LINES),
    "a switch called gpu": ("gpu,threads,time_s / 0,1,4 / 0,2,2 / 1,1,5 / 1,2,4", TWO_LINES),
    "a size and its share": ("size,local,np,time_s / 8,8,1,4 / 8,4,2,2 / 16,16,1,5 / 16,8,2,4", TWO_LINES),
    "a noisy fraction": ("threads,time_s,foo / 1,4,0.53 / 1,4,0.29 / 2,2,0.37", [(1, 2, 1), (2, 1, 2)]),
    "repeats on two days": (
        "date,threads,time_s / 2024-01-01,1,4 / 2024-01-01,2,2 / 2024-01-02,1,4.2 / 2024-01-02,2,2.1",
        [(1, 2, 1), (2, 2, 2)],
    ),
    "a case that was not run": ("threads,time_s / 1,4 / 2,2 / 4,0.000", TWO),
}


@pytest.mark.parametrize("kind", CLEAR)
def test_a_clear_table_needs_no_flag(kind):
    lines, expected = CLEAR[kind]
    assert speedups(table(lines)) == expected


WEAK = [(1, 1, 1), (2, 1, 1.82)]
# The table, the column or line that the question names, its answer, and the result.
UNCLEAR = {
    "unit": ("n_threads,time_taken / 1,8 / 2,4", "time_taken", "unit", "s", TWO),
    "time": ("threads,dauer (s),foo_ms / 1,8,1 / 2,4,3", "dauer", "time", ["dauer (s)"], TWO),
    "cpu time": ("threads,cpu_time_s / 1,8 / 2,4", "cpu_time_s", "time", ["cpu_time_s"], TWO),
    "a factor in the unit": ("threads,time (10^-3 s) / 1,8 / 2,4", "has no unit", "unit", "ms", TWO),
    "the same title twice": ("threads,time_s,time_s / 1,8,1 / 2,4,3", "column 3", "time", ["time_s"], TWO),
    "a fraction that partly recurs": (
        "threads,tol,time_s / 1,0.1,4 / 2,0.1,2 / 4,0.001,50",
        "tol",
        "axes",
        ["tol"],
        [*TWO, (4, 1, None)],
    ),
    "no count for serial": ("impl,threads,time_s / serial,-,8 / omp,2,4", "threads", "blanks", "none", TWO),
    "weak, by a share": ("threads,size_per_thread,time_s / 1,9,1 / 2,9,1.1", "size_per", "scaling", "weak", WEAK),
    "weak, by a fraction": ("threads,scale,time_s / 1,0.5,1 / 2,1.0,1.1", "scale", "scaling", "weak", WEAK),
    "weak, capitalised": ("scaling,threads,time_s / Weak,1,1 / Weak,2,1.1", "Weak", "scaling", "weak", WEAK),
    "wide": ("threads,omp_s,tbb_s / 1,4,5 / 2,2,4", "tbb_s", "time", ["omp_s", "tbb_s"], TWO_LINES),
    "workers": ("Hilos,time_s / 1,8 / 2,4", "Hilos", "threads", "Hilos", TWO),
    "more workers": ("workers,threads,time_s / 1,1,8 / 2,1,4", "workers", "processes", "workers", TWO),
    "zero": ("threads,time_s / 0,8 / 2,4", "has a 0", "threads", "threads", TWO[::-1]),
    "merged": ("size,threads,seconds / 10,1,4 / ,2,2 / 20,1,5 / ,2,4", "'size'.*line 3", "blanks", "above", TWO_LINES),
    "merged, falling": ("size,threads,seconds / 10,2,2 / ,1,4 / 20,2,4 / ,1,5", "size", "blanks", "above", TWO_LINES),
    "merged workers": ("threads,seconds / 1,4 / ,4 / 2,2", "threads", "blanks", "above", [(1, 2, 1), (2, 1, 2)]),
    "headings": ("N=1 / threads,time_s / 1,4 / 2,2 / N=2 / 1,5 / 2,4", "section", "axes", ["section"], TWO_LINES),
    "comments as headings": (
        "threads,time_s / # N=1 / 1,4 / 2,2 / # N=2 / 1,5 / 2,4",
        "section",
        "axes",
        ["section"],
        TWO_LINES,
    ),
    "a header that parts two studies": (
        "threads,time_s / 1,4 / 2,2 / threads,time_s / 1,50 / 2,40",
        "part of the file",
        "axes",
        ["part of the file"],
        TWO_LINES,
    ),
    "notes": ("note,threads,time_s / O2,1,4 / O2,2,2 / O3,1,5 / O3,2,4", "note", "axes", ["note"], TWO_LINES),
    "a checksum that tells inputs apart": (
        "threads,time_s,checksum / 1,4,17 / 2,2,17 / 1,50,93 / 2,40,93",
        "checksum",
        "axes",
        ["checksum"],
        TWO_LINES,
    ),
    "dates that tell versions apart": (
        "date,threads,time_s / 2024-01-01,1,4 / 2024-01-01,2,2 / 2025-01-01,1,1 / 2025-01-01,2,0.8",
        "date",
        "axes",
        ["date"],
        TWO_LINES,
    ),
    "nodes in a sweep with gaps": (
        "size,nodes,time_s / 10,1,4 / 10,2,2 / 1000,2,200",
        "nodes",
        "processes",
        "nodes",
        [*TWO, (2, 1, None)],
    ),
    "one worker, whole": ("power,time_s / 2,4 / 3,5", "power", "axes", ["power"], [(1, 1, 1)] * 2),
    "an average": ("np,log2_n,avg_io_s / 1,9,8 / 2,9,4", "avg_io_s", "time", ["avg_io_s"], TWO),
    "workers that save no time": ("p,time_s / 1,4 / 2,5", "'p'", "processes", "p", [(1, 1, 1), (2, 1, 0.8)]),
    "one worker": ("tol,time_s / 0.1,4 / 0.2,5", "tol", "axes", ["tol"], [(1, 1, 1)] * 2),
    "labels": ("log,threads,time_s / a.txt,1,4 / b.txt,2,2", "log", "ignore", ["log"], TWO),
    "steps that change with the workers in one variant": (
        "solver,threads,steps,time_s / a,1,140,4 / a,2,140,2 / b,1,56,5 / b,2,57,4",
        "steps",
        "metrics",
        ["steps"],
        TWO_LINES,
    ),
    "repeats that get faster": ("go,time_s / 1,4.2 / 2,4.1 / 3,4", "'go'", "round", "go", [(1, 3, 1)]),
    "a share": ("local_size,threads,time_s / 8,1,4 / 4,2,2", "local_size", "metrics", ["local_size"], TWO),
    "weak": ("threads,size,time_s / 1,100,1.0 / 2,200,1.1", "size", "scaling", "weak", WEAK),
    "weak, unknown name": ("threads,foo,time_s / 1,100,1.0 / 2,141,1.1", "foo", "scaling", "weak", WEAK),
    "weak, in megabytes": ("threads,data_mb,time_s / 1,64,1.0 / 2,128,1.1", "data_mb", "scaling", "weak", WEAK),
    "weak, two sizes": ("threads,n,time_s / 1,10,1 / 2,20,1.1 / 1,30,3 / 2,60,3.3", "'n'", "scaling", "weak", WEAK * 2),
    "both": (
        "study,threads,n,time_s / strong,1,9,4 / strong,2,9,2 / weak,1,9,1 / weak,2,18,1.1",
        "'n'",
        "scaling",
        "weak",
        TWO + WEAK,
    ),
}


@pytest.mark.parametrize("kind", UNCLEAR)
def test_an_unclear_table_names_the_column_and_the_flag_that_settles_it(kind):
    lines, named, parameter, answer, expected = UNCLEAR[kind]
    with pytest.raises(UnclearError, match=f"{named}.*--{parameter} "):
        read(table(lines))
    assert Counter(speedups(table(lines), **{parameter: answer})) == Counter(expected)


def test_weak_scaling_has_an_efficiency_and_keeps_its_sizes():
    row = results(table("threads,size,time_s / 1,100,1.0 / 2,200,1.1"), scaling="weak")[-1]
    assert (round(row.efficiency, 2), row.size_per_worker, row.total_size) == (0.91, 100, 200)
    assert reading("threads,time_s\n1,1\n2,1.1", filename="weak_scaling.csv").questions
    with pytest.raises(UnclearError, match="cannot be told apart"):
        read(table("threads,n,time_s / 1,10,1 / 2,14,1 / 4,20,1 / 1,20,2 / 2,28,2 / 4,40,2"), scaling="weak")


@pytest.mark.parametrize("rate", ["ops/s", "items_sec", "MB/s", "requests per second", "1/time (s)", "log_time_s"])
def test_a_rate_is_never_taken_for_the_time(rate):
    with pytest.raises(UnclearError, match="no column is clearly the time"):
        read(f"threads,{rate}\n1,100\n2,190")


def test_a_setting_with_three_decimals_is_no_thousand():
    assert [row.omega for row in results(table("omega,threads,time_s / 1.500,1,4.000 / 1.500,2,2.000"))] == [
        "1.500"
    ] * 2


def test_a_script_gets_whole_records():
    [record], _ = read_timings(CLEAN, [], "Mine", None, None)
    assert (record.name, [len(case.samples) for case in record.cases]) == ("Mine", [2, 1])
    file = ExportFile(format="pkbench-export", version=1, experiments=[record, record])
    assert read_export(file.model_dump_json()) == [record, record]


def test_the_notes_name_every_column_and_every_line_that_is_left_out():
    found = reading(table("id,threads,run,time_s,speedup,watts / 7,1,1,4,1,9.5 / 8,2,1,,, / 9,1,Mean,4,1,9.5"))
    for words in ("id", "threads", "run", "time_s", "speedup", "watts", "time are left out: line 3", "out: line 4"):
        assert words in " ".join(found.notes)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"time": ["tme_ms"]}, "did you mean time_ms"), ({"threads": "size", "axes": ["size"]}, "two roles")],
)
def test_a_wrong_mapping_is_refused(options, cause):
    with pytest.raises(BadInputError, match=cause):
        read(CLEAN, **options)


def test_a_workbook_that_libreoffice_saved():
    rows = results(WORKBOOK, blanks="above")
    expected = [(100, 1, 3, 11e9), (100, 2, 3, 5.5e9), (1000, 1, 2, 100.625e9), (1000, 2, 3, 51e9)]
    assert [(row.große, row.threads, row.rounds, row.median_ns) for row in rows] == expected
    assert [(row.processes, row.median_ns) for row in results(WORKBOOK, sheet="MPI")] == [(1, 3723.5e9), (2, 1861.75e9)]
    with pytest.raises(BadInputError, match="workbook"):
        read(WORKBOOK[:-100])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    workers=st.sampled_from(["threads", "Number of threads", "nranks", "MPI processes", "cores"]),
    counts=st.lists(st.sampled_from([1, 2, 3, 4, 8, 64]), min_size=2, max_size=4, unique=True),
    title=st.sampled_from(["size", "foo", "kernel", "размер", "Größe", "memory", "case", "dt_ms", "2d"]),
    values=st.sampled_from([["a", "b"], ["10", "20", "500"], ["0.5", "0.25"], ["1K", "2K"], ["true", "false"]]),
    measured=st.sampled_from(["gflops", "bar", "cpu_ns", "Температура"]),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    seed=st.integers(0, 1000),
)
def test_any_sweep_gives_its_own_speedups(workers, counts, title, values, measured, separator, encoding, seed):
    rng = random.Random(seed)
    rounds = rng.randint(1, 4)
    times = {(v, n): [round(rng.uniform(1, 99), 4) for _ in range(rounds)] for v in values for n in counts}
    rows = [[value, count, time, f"{rng.uniform(1, 99):.6f}"] for (value, count), own in times.items() for time in own]
    rng.shuffle(rows)
    order = rng.sample(range(4), 4)
    lines = [separator.join(str(row[at]) for at in order) for row in [[title, workers, "time_ms", measured], *rows]]
    expected = [
        (count, median(own) * 1e6, median(a / b for a in times[value, min(counts)] for b in own))
        for (value, count), own in times.items()
    ]
    found = [(row.workers, row.median_ns, row.speedup) for row in results("\n".join(lines).encode(encoding))]
    assert sorted(found) == [pytest.approx(one) for one in sorted(expected)]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(["threads", "ranks", "time_s", "a_s", "run", "run 1", "run 2", "size", "x", "error", ""])),
    st.lists(st.lists(st.sampled_from(["1", "2", "0", "-1", "1.5", "1e999", "", "a", "mean", "1:30", "2 ms", '"']))),
    st.sampled_from([{}, {"unit": "s"}, {"scaling": "weak", "blanks": "above"}]),
)
def test_any_table_is_read_or_refused_with_a_reason(header, rows, options):
    try:
        found = reading("\n".join(",".join(row[: len(header)]) for row in [header, *rows]), **options)
    except BadInputError:
        return
    assert bool(found.questions) != bool([results_of(one.parts()) for one in found.experiments])
    assert len(found.mapping.columns) == len(found.sheet.columns)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\r\n" + CLEAN.replace(",", ";").replace("1200.5", "1.200,5").replace("650.25", "650,25"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace("\n", "\n# on the laptop\n", 1),
        CLEAN.replace("time_ms", "time\n,,[MS]"),
        "program,size,threads,time_ms\nHeat,1024,1,1200.5\nHEAT,1024,1,1300\nheat,1024,2,650.25\n",
        "Time of my runs, May\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
        '"Size", "Threads", "Time (ms)"\n"1,024","1","1,200.5"\n"1,024","1","1,300"\n"1,024","2.0","650.25"',
        "size,threads,seconds,speedup,date\n1024,1,1.2005,1,May 1\n1024,1,1.3,1,May 2\n1024,2,6.5025e-1,1.9,May 3",
        "size,threads,time\n1024,1,1200.5 ms\n1024,1,1.3s\n1024,2,650250 µs\n".encode("cp1252"),
        "size,threads,run,time_ms\n1024,1,2,1300\n1024,1,1,1200.5\nsize,threads,run,time_ms\n1024,2,1,650.25\n",
        CLEAN.replace(",", "\t").encode("utf-16-be"),
        "# size  threads  Time (ms)\n" + CLEAN.partition("\n")[2].replace(",", "   "),
        "| size | threads | time_ms |\n|-:|:-|-|\n| 1024 | 1 | 1200.5 |\n| 1024 | 1 | 1300 |\n| 1024 | 2 | 650.25 |",
        CLEAN.replace("time_ms", "time\n,,ms"),
        CLEAN.replace("time_ms", "time (ms)\n-,-,ms"),
        CLEAN.replace("1024,1,1200.5", "\uff11024,1,\uff11\uff12\uff10\uff10\uff0e\uff15"),
        "size,threads,elapsed\n1024,1,0:01.2005\n1024,1,0m1.300s\n1024,2,0:00:00.65025\n",
        ",size,threads,time_ms\n0,1024,1,1200.5\n1,1024,1,1300\n2,1024,2,650.25\n",
        CLEAN + "Total,,3150.75\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    assert timings(saved) == TIMINGS


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("threads;time_ms\n1;900\n2;1.234\n", r"line 3.*'1.234' could be 1.234 or 1234"),
        ("threads;time_ms\n1;1,5\n2;2.5\n3;3,5\n", "line 3.*decimal comma"),
        ("threads,time_ms\n1,1,5\n", "line 2 has 3 cells"),
        ("threads,time\n1,5\n", "line 2.*no unit"),
        ("threads,time_ms\n1,5\n2,about 3\n", "line 3.*'about 3' is not a number"),
        ("threads,time_ms\n1,-5\n", "line 2.*not a time"),
        ("threads,time_ms\n1,5\n1,0\n", "line 3.*not a time above 0"),
        ("threads,time_ms\n1,0\n", "line 2.*not a time"),
        ("threads,time_ms\n1,5\nmany,5\n", "line 3, column 'threads'"),
        ("threads,time_s\n1,8\n\nthreads,time_ms\n1,8000\n", "line 4 starts another table"),
        ("threads,n,time_s\n1,9,8\nn,threads,time_s\n9,2,4\n", "line 3 starts another table"),
        ("p,time_s\n1,8\n2,4\ncores,speedup\n2,2\n", "line 4 starts another table"),
        ("threads,time\n,s\n1,8\nthreads,time\n,ms\n2,4000\n", "line 5 starts another table"),
        ("threads,time [h]\n1,8\n", "--unit h"),
        ("threads,time_ms\n", "no timings"),
        ("time_ms\n" + "1\n" * 1001, "limit is 1000"),
    ],
    ids=range(16),
)
def test_an_ambiguous_or_broken_table_names_line_and_cause(saved, cause):
    with pytest.raises(BadInputError, match=cause):
        read(saved)


def test_hints_settle_what_a_table_leaves_open():
    assert timings("threads;time\n2;1.234\n", unit="us", decimal="comma") == [(None, 2, [1234e3])]
    assert timings("threads;time\n2;1.234\n", unit="us", decimal="point") == [(None, 2, [1234])]


def test_timings_of_two_machines_are_never_pooled():
    assert [len(found.cases[0].phases["run"]) for found in read("host,seconds\na,1\nb,2\na,3\n")] == [2, 1]


@given(st.text("=+-@'1a", min_size=1, max_size=5))
def test_a_name_survives_the_guard_against_formulas(name):
    cell = as_text_cell(name)
    assert cell[0] not in "=+-@"
    assert read(f"experiment,seconds\n{cell},1\n")[0].name == name
