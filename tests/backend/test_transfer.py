"""Export, and import through a real server. test_tables.py has the reading of tables."""

import copy
import csv
import io
import json
import uuid

import pytest

from tests import synthetic

TABLE = "size,threads,time_ms,GFLOP/s,peak_memory_bytes\n" + "".join(
    f"100,{threads},{8 / threads + run},{threads * 1.25 + run / 100},{1000 * threads + 37 * run}\n"
    for threads in (1, 2)
    for run in range(7)
)


def store(instance, table, **params):
    [imported] = instance.api.post("/import", content=table, params=params).raise_for_status().json()["imported"]
    return instance.get(f"/experiments/{imported['id']}")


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
    named = [{"id": experiment["id"], "name": experiment["name"]}]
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
        (json.dumps(synthetic.export_file())[:-3], "premature EOF"),
        (json.dumps(synthetic.export_file()) + "]", "trailing garbage"),
        ('{"format": "pkbench-export", "version": 1}', "experiments"),
        ('{"a":' * 10_000, "nested"),
        ("PK\3\4\0\0", "workbook"),
        ("\x7fELF\2\1\1\0", "neither"),
        ("", "no header"),
    ],
    ids=range(8),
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


def test_a_large_export_is_stored_in_batches_whatever_the_order_of_its_keys(instance):
    cases = [synthetic.case(synthetic.noisy(1e6 / count, 1000), threads=count) for count in range(1, 8)]
    large, small = synthetic.experiment(cases), synthetic.experiment([synthetic.case([1])])
    content = json.dumps(synthetic.export_file(large, small), sort_keys=True).encode("utf-16")
    broken = instance.api.post("/import", content=content[:-20])
    assert (broken.status_code, instance.api.get(f"/experiments/{large['id']}").status_code) == (422, 404)
    assert [
        one["case_count"] for one in instance.api.post("/import/preview", content=content).json()["experiments"]
    ] == [7, 1]
    for kind in ("imported", "already_present"):
        assert len(instance.api.post("/import", content=content).json()[kind]) == 2
    [exported] = instance.get("/export", experiment=large["id"])["experiments"]
    for case, original in zip(exported["cases"], large["cases"], strict=True):
        assert [one["wall_ns"] for one in case["samples"]] == [one["wall_ns"] for one in original["samples"]]
    assert instance.get(f"/experiments/{small['id']}")["case_count"] == len(instance.results(small)) == 1
    assert all(one["name"] for one in instance.get("/experiments", status="failed")["items"])


def test_a_preview_stores_nothing_and_shows_what_the_import_then_gives(instance):
    table = TABLE.replace("threads", "P").replace("100,", "101,")
    unclear = instance.api.post("/import/preview", content=table).json()
    [question] = unclear["questions"]
    assert (question["column"], unclear["experiments"], unclear["rows"][0][:3]) == ("P", [], ["101", "1", "8.0"])
    refused = instance.api.post("/import", content=table)
    assert (refused.status_code, "--processes P" in refused.json()["detail"]) == (422, True)

    [previewed] = instance.api.post("/import/preview", content=table, params={"processes": "p"}).json()["experiments"]
    assert instance.api.get(f"/experiments/{previewed['id']}").status_code == 404
    assert instance.results(store(instance, table, processes="p")) == previewed["results"]


def test_measurements_become_metrics_and_the_mapping_survives_an_export(instance):
    experiment = store(instance, TABLE, filename="C:\\runs\\heat.csv")
    path = f"/experiments/{experiment['id']}"
    roles = [column["role"] for column in experiment["mapping"]["columns"]]
    assert (experiment["name"], roles) == ("heat", ["setting", "threads", "time", "measurement", "measurement"])

    exported = instance.api.get("/export", params={"experiment": experiment["id"]}).content
    instance.api.delete(path)
    assert store(instance, exported)["mapping"] == experiment["mapping"]
    last = list(csv.DictReader(io.StringIO(instance.api.get(f"{path}/results.csv").text)))[-1]
    assert [last[f"gflop_s{bound}"] for bound in ("", "_low", "_high")] == ["2.53", "2.5", "2.56"]
    # The table's column does not pass for the one that pkbench measures.
    assert (last["peak_memory_bytes"], last["peak_memory_bytes_"]) == ("", "2111")
    assert instance.api.get(f"{path}/samples.csv").text.endswith(",2.56,2222\r\n")
    assert instance.get(f"{path}/cases/1")["samples"][0]["gflop_s"] == 1.25
    assert "2.53" in instance.api.get(f"{path}/table.md", params={"y": "gflop_s"}).text


def test_a_sweep_without_a_serial_run_names_its_baseline_everywhere(instance):
    experiment = store(instance, "ranks,total_ms\n4,400\n8,210\n16,120\n32,80\n")
    path, rows = f"/experiments/{experiment['id']}", instance.results(experiment)
    assert experiment["name"] == "total_ms by ranks"
    assert [(row["baseline"], row["karp_flatt"]) for row in rows] == [("4 processes", None)] * 4
    assert (rows[2]["speedup"], rows[2]["efficiency"]) == pytest.approx((400 / 120, 400 / 120 / 4))
    assert {row["speedup"] for row in instance.results(experiment, reference="fastest")} == {None}
    [finding], [gain] = instance.get(f"{path}/findings"), instance.get(f"{path}/answer")["gains"]
    for sentence in (finding["sentence"], gain["sentence"]):
        assert "5.00 times as fast as “4 processes”" in sentence
        assert "62% of the ideal" in sentence
    report = instance.api.get(f"{path}/report.html").text
    assert (finding["fits"], "fewest workers (4)" in report, "serial" in report) == ([], True, False)


def test_samples_csv_keeps_a_setting_that_looks_like_a_format(instance):
    experiment = store(instance, 'load,time_s\n"%s, 50%",1.5\n')
    [row] = csv.DictReader(io.StringIO(instance.api.get(f"/experiments/{experiment['id']}/samples.csv").text))
    assert (row["load"], row["wall_ns"]) == ("%s, 50%", "1500000000")


def test_two_tables_share_no_history(instance):
    first, _ = (store(instance, f"threads,seconds\n1,{seconds}\n") for seconds in (31, 32))
    [segment] = instance.get(f"/experiments/{first['id']}/cases/1/history", phase="run")
    assert [point["experiment_id"] for point in segment["points"]] == [first["id"]]


def test_the_command_previews_asks_and_imports(instance, tmp_path):
    (file := tmp_path / "wide.csv").write_text("threads,serial_s,openmp_s\n1,4.0,4.4\n4,4.0,1.1\n")
    refused = instance.cli("import", file)
    assert (refused.returncode, "--time serial_s --time openmp_s" in refused.stderr) == (2, True)
    previewed = instance.cli("import", file, "--time", "serial_s,openmp_s", "--preview").stdout
    assert ["openmp,", "4", "threads", "run", "1", "1.10", "s", "4.00"] in [
        one.split()[:8] for one in previewed.split("\n")
    ]
    assert instance.cli("import", file, "--time", "serial_s", "--time", "openmp_s").stdout.endswith(" imported: wide\n")
