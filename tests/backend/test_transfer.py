import codecs
import copy
import json
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench.documents import decode_text
from pkbench.errors import BadInputError
from pkbench.results.tables import as_text_cell
from pkbench.transfer.timings import read_timings
from tests import synthetic

CLEAN = "size,threads,time_ms\n1024,1,1200.5\n1024,1,1300\n1024,2,650.25\n"
TIMINGS = [(1024, 1, [1200.5e6, 1300e6]), (1024, 2, [650.25e6])]


def read(saved, unit=None, decimal=None):
    text = decode_text(saved if isinstance(saved, bytes) else saved.encode())
    return read_timings(text, [], None, unit, decimal)[0]


def timings(saved, **hints):
    [experiment] = read(saved, **hints)
    return [
        (case.options.get("size"), case.threads, pytest.approx([sample.wall_ns for sample in case.samples]))
        for case in experiment.cases
    ]


def test_an_export_comes_back_whole_and_only_once(instance):
    spec = {"algorithm": "rsa", "key_bits": 256, "message_length": 9, "threads": 2, "rounds": 2, "tags": ["carried"]}
    experiment = instance.measure(spec)
    path = f"/experiments/{experiment['id']}"

    def everything():
        return [
            instance.get(path) | {"imported_at": None},
            instance.get(f"{path}/cases/2"),
            instance.results(experiment),
        ]

    before, exported = everything(), instance.api.get("/export", params={"experiment": experiment["id"]}).content
    instance.api.delete(path)
    named = [{"id": experiment["id"], "name": "rsa"}]
    assert instance.api.post("/import", content=exported).json()["imported"] == named
    assert instance.api.post("/import", content=exported).json()["already_present"] == named
    assert everything() == before
    assert instance.api.get("/export", params={"experiment": experiment["id"]}).content == exported


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda e: e["cases"][0]["samples"][0].update(wall_ns=0), "wall_ns"),
        (lambda e: e["cases"][0]["samples"][0].update(round=2), "same round"),
        (lambda e: e["cases"][0].update(baseline_number=9), "baseline"),
        (lambda e: e["cases"][0].update(kernel="a\0b"), "cannot be stored"),
        (lambda e: e.update(option_names=["speedup"]), "option_names"),
        (lambda e: e.update(status="queued"), "status"),
    ],
)
def test_a_failed_import_stores_nothing(instance, damage, cause):
    good = synthetic.experiment([synthetic.case([1, 2])])
    bad = copy.deepcopy(good) | {"id": str(uuid.uuid4())}
    damage(bad)
    response = instance.api.post("/import", json=synthetic.export_file(good, bad))
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert instance.api.get(f"/experiments/{good['id']}").status_code == 404


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(synthetic.export_file() | {"version": 99}), "version 99"),
        (json.dumps(synthetic.export_file())[:-3], "line 1"),
        ('{"a":' * 10_000, "recursion limit"),
        ("PK\3\4\0\0", "neither"),
        ("", "no header"),
    ],
    ids=range(5),
)
def test_another_kind_of_file_is_refused(instance, content, cause):
    response = instance.api.post("/import", content=content)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(("name", "rounds"), [("samples.csv", 6), ("results.csv", 1)])
def test_our_own_tables_come_back_as_unverified_and_unpaired(instance, measured, name, rounds):
    content = instance.api.get(f"/experiments/{measured['id']}/{name}").content
    [imported] = instance.api.post("/import", content=content).json()["imported"]
    assert instance.api.post("/import", content=content).json()["already_present"] == [imported]
    assert imported["name"] == measured["name"]
    for row, original in zip(instance.results(imported), instance.results(measured), strict=True):
        same = ("curve", "threads", "encoding", "phase", "baseline_case")
        assert [row[field] for field in same] == [original[field] for field in same]
        assert (row["median_ns"], row["rounds"]) == (pytest.approx(original["median_ns"]), rounds)
        assert not row["verified"]
        assert {"unverified", "unpaired"} <= set(row["flags"])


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
        "program,size,threads,time_ms\nHeat,1024,1,1200.5\nHEAT,1024,1,1300\nheat,1024,2,650.25\n",
        "Time of my runs, May\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
        '"Size", "Threads", "Time (ms)"\n"1,024","1","1,200.5"\n"1,024","1","1,300"\n"1,024","2.0","650.25"',
        "size,threads,seconds,speedup,date\n1024,1,1.2005,1,May 1\n1024,1,1.3,1,May 2\n1024,2,6.5025e-1,1.9,May 3",
        "size,threads,time\n1024,1,1200.5 ms\n1024,1,1.3s\n1024,2,650250 µs\n".encode("cp1252"),
        "size,threads,run,time_ms\n1024,1,2,1300\n1024,1,1,1200.5\nsize,threads,run,time_ms\n1024,2,1,650.25\n",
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
        ("threads,time_ms\n1,5\n2,n/a\n", "line 3.*'n/a' is not a positive number"),
        ("threads,time_ms\n1,-5\n", "line 2.*not a positive number"),
        ("threads,time_ms\n1,0\n", "line 2.*not a time"),
        ("threads,time_ms\n1,5\nTotal,5\n", "line 3, column 'threads'"),
        ("threads,time_ms\n2,5\n,6\n", "line 3, column 'threads'"),
        ("threads,time_ms,time_s\n1,5,6\n", "line 1.*both be the time"),
        ("program,threads,time_ms\na,1,5\na,2,3\nTotal,3,8\n", "line 4.*row of totals"),
        ("threads,time_ms\n", "no timings"),
        ("time_ms\n" + "1\n" * 1001, "limit is 1000"),
    ],
    ids=range(13),
)
def test_an_ambiguous_or_broken_table_names_line_and_cause(saved, cause):
    with pytest.raises(BadInputError, match=cause):
        read(saved)


def test_hints_settle_what_a_table_leaves_open():
    assert timings("threads;time\n2;1.234\n", unit="us", decimal="comma") == [(None, 2, [1234e3])]
    assert timings("threads;time\n2;1.234\n", unit="us", decimal="point") == [(None, 2, [1234])]


def test_timings_of_two_machines_are_never_pooled():
    assert [len(found.cases[0].samples) for found in read("host,seconds\na,1\nb,2\na,3\n")] == [2, 1]


@given(st.text("=+-@'1a", min_size=1, max_size=5))
def test_a_name_survives_the_guard_against_formulas(name):
    cell = as_text_cell(name)
    assert cell[0] not in "=+-@"
    assert read(f"experiment,seconds\n{cell},1\n")[0].name == name
