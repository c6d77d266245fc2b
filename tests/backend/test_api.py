import csv
import io
import json
import re
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psycopg
import pytest

from pkbench.api.app import describe_app
from pkbench.experiments.naming import default_name
from pkbench.specs.schema import EXAMPLE, Spec
from tests import synthetic
from tests.instance import wait_for

TINY = {"algorithm": "ec-elgamal", "key_bits": 32, "message_length": 4, "rounds": 1, "keygen": False}
MANY = list(range(1, 201))
PROMISED_COLUMNS = """experiment machine algorithm implementation curve key_bits message_length processes threads
    encoding crt phase rounds median_ns min_ns throughput_per_s speedup speedup_low speedup_high efficiency
    cpu_utilization verified flags error"""


def table(instance, experiment, name):
    response = instance.api.get(f"/experiments/{experiment['id']}/{name}")
    assert response.headers["content-type"].startswith("text/csv")
    assert response.headers["content-disposition"] == f'attachment; filename="1-1-script-{name}"'
    return list(csv.DictReader(io.StringIO(response.text)))


@pytest.mark.parametrize(
    ("change", "field", "allowed"),
    [
        ({"algorithm": "dsa"}, "algorithm", "ec-elgamal"),
        ({"algorithm": None}, "algorithm", "rsa"),
        ({"thread": 2}, "thread", "did you mean threads"),
        ({"key_bits": 100}, "key_bits", "32, 64, 96"),
        ({"algorithm": "rsa", "key_bits": 64}, "key_bits", "128 to 8192"),
        ({"curve": "P-256"}, "key_bits", "not both"),
        ({"algorithm": "rsa", "key_bits": None, "curve": "P-256"}, "curve", "key_bits"),
        ({"threads": 0}, "threads", "1 to 4096"),
        ({"threads": [1, 1.5]}, "threads", "whole number"),
        ({"threads": True}, "threads", "whole number"),
        ({"threads": []}, "threads", "at least one"),
        ({"processes": -2}, "processes", "1 to 256"),
        ({"message_length": 2**40}, "message_length", "1 to 16777216"),
        ({"rounds": 10**6}, "rounds", "1 to 1000"),
        ({"implementation": "fast"}, "implementation", "textbook"),
        ({"options": {"encoding": "utf8"}}, "options.encoding", "char, block"),
        ({"options": {"crt": True}}, "options.crt", "encoding"),
        ({"name": "a\0b"}, "name", "NUL"),
        ({"machine": "nowhere"}, "machine", "allowed"),
        ({"threads": MANY, "processes": MANY, "message_length": MANY}, "cases", "limit is 5000"),
        ({"algorithm": "rsa", "key_bits": 512, "options": {"encoding": "block"}}, None, "536"),
    ],
)
def test_a_bad_spec_is_refused_with_the_field_and_what_is_allowed(instance, change, field, allowed):
    for route in ("/experiments", "/experiments/preview"):
        response = instance.api.post(route, json=TINY | change)
        assert (response.status_code, response.json()["field"]) == (422, field)
        assert allowed in response.json()["detail"]


@pytest.mark.parametrize("body", [b"", b"[1]", b"\xff\xfe\x00", b'{"algorithm": "\\ud800"}', b'{"\\ud800": 1}'])
def test_a_body_that_is_no_spec_is_refused(instance, body):
    assert instance.api.post("/experiments", content=body).status_code == 422


def test_a_large_body_is_refused_whether_or_not_its_length_is_declared(instance):
    for content in (b" " * 300_000, iter([b" " * 100_000] * 3)):
        assert instance.api.post("/experiments", content=content).status_code == 413


def test_foreign_hosts_and_origins_are_refused(instance):
    port = httpx.URL(instance.address).port
    statuses = {
        ("Host", "pkbench.example"): 400,
        ("Host", f"localhost.example:{port}"): 400,
        ("Host", f"localhost:{port}"): 200,
        ("Origin", "http://pkbench.example"): 403,
        ("Origin", "http://127.0.0.1:1"): 403,
        ("Origin", "null"): 403,
        ("Origin", instance.address): 200,
    }
    for (header, value), status in statuses.items():
        assert instance.api.post("/experiments/preview", json=TINY, headers={header: value}).status_code == status


def test_preview_counts_cases_and_reads_yaml(instance):
    preview = instance.api.post("/experiments/preview", content="algorithm: rsa\nthreads: [2, 3]\nrounds: 4").json()
    assert (preview["case_count"], preview["added_baselines"], preview["runs_total"]) == (3, 1, 12)
    assert preview["estimate_s"] > 0


def test_an_idempotency_key_submits_once_even_from_many_clients(instance):
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: instance.api.post("/experiments", json=TINY, headers=headers), range(8)))
    assert len({(answer.status_code, answer.json()["id"]) for answer in answers}) == 1
    assert instance.api.post("/experiments", json=TINY | {"seed": 2}, headers=headers).status_code == 409


def test_events_follow_an_experiment_to_its_end(instance):
    experiment = instance.submit(TINY | {"rounds": 2})
    with instance.api.stream("GET", f"/experiments/{experiment['id']}/events") as stream:
        events = [json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:")]
    assert (events[-1]["status"], events[-1]["runs_done"], events[-1]["runs_total"]) == ("finished", 2, 2)


def test_results_csv_has_the_promised_columns_and_the_same_fields_as_json(instance, measured):
    rows, as_json = table(instance, measured, "results.csv"), instance.results(measured)
    assert set(PROMISED_COLUMNS.split()) <= rows[0].keys() == as_json[0].keys()
    assert [row["phase"] for row in rows] == ["keygen", "encrypt", "decrypt", "overall"] * 2
    assert {(row["experiment"], row["verified"], row["crt"], row["error"]) for row in rows} == {
        ("'=1+1 <script>", "true", "", "")
    }
    assert [float(row["speedup"]) for row in rows] == pytest.approx([row["speedup"] for row in as_json])


def test_results_can_be_recomputed_from_samples_csv(instance, measured):
    samples = table(instance, measured, "samples.csv")
    wall = {(s["threads"], s["phase"], int(s["round"])): float(s["wall_ns"]) for s in samples}
    assert len(samples) == len(wall) == 2 * 4 * 6
    assert wall["2", "overall", 3] == pytest.approx(sum(wall["2", p, 3] for p in ("keygen", "encrypt", "decrypt")))
    ratios = sorted(wall["1", "encrypt", r] / wall["2", "encrypt", r] for r in range(1, 7))
    row = instance.results(measured, phase="encrypt")[1]
    expected = (ratios[0], (ratios[2] + ratios[3]) / 2, ratios[5])
    assert (row["speedup_low"], row["speedup"], row["speedup_high"]) == pytest.approx(expected)
    assert row["throughput_per_s"] == pytest.approx(33e9 / row["median_ns"])
    assert row["baseline"] == "tuned, serial"


def test_the_list_pages_searches_and_filters(instance):
    tag = uuid.uuid4().hex
    names = ["100% sure", "plain_one", "plain two", "Ünïcode", "third"]
    for day, name in enumerate(names, start=1):
        synthetic.store(instance, [synthetic.case([1])], name=name, tags=[tag], created_at=f"2020-01-0{day}T00:00:00Z")

    def found(**search):
        return [item["name"] for item in instance.get("/experiments", tag=tag, **search)["items"]]

    first = instance.get("/experiments", tag=tag, limit=2)
    assert [item["name"] for item in first["items"]] + found(cursor=first["next_cursor"]) == names[::-1]
    assert (found(q="%"), found(q="n_o"), found(q="TWO plain"), found(q="üNÏ")) == tuple([name] for name in names[:4])
    assert found(q=tag, algorithm="made-up", status="finished") == names[::-1]
    assert found(status="failed") == found(algorithm="rsa") == found(q="'; DROP TABLE cases; --") == []
    assert tag in instance.get("/tags")
    assert instance.api.get("/experiments", params={"q": "\0"}).status_code == 422


def test_a_search_finds_a_tag_in_any_letter_case_and_with_spaces(instance):
    made = synthetic.store(instance, [synthetic.case([1])], tags=["Zebra's Laptop"])
    for words in ("zebra's laptop", "ZEBRA", "Zebra's Laptop"):
        assert [item["id"] for item in instance.get("/experiments", q=words)["items"]] == [made["id"]]
    instance.api.patch(f"/experiments/{made['id']}", json={"tags": []})
    assert instance.get("/experiments", q="zebra")["items"] == []


def test_an_experiment_can_be_renamed_annotated_and_deleted(instance):
    path = f"/experiments/{synthetic.store(instance, [synthetic.case([1])])['id']}"
    instance.api.patch(path, json={"name": "New", "tags": ["a", "a", "b"]})
    changed = instance.api.patch(path, json={"notes": "Kept"}).json()
    assert (changed["name"], changed["tags"], changed["notes"]) == ("New", ["a", "b"], "Kept")
    assert instance.api.patch(path, json={"name": " "}).status_code == 422
    assert instance.api.post(f"{path}/cancel").json()["status"] == "finished"
    assert instance.api.delete(path).status_code == 204
    for suffix in ("", "/results", "/events", "/samples.csv", "/report.zip", "/cases/1"):
        assert instance.api.get(path + suffix).status_code == 404


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ({"algorithm": "rsa"}, "rsa"),
        (
            {"algorithm": "rsa", "key_bits": [1024, 2048], "threads": [1, 2, 4]},
            "rsa, 1024 and 2048 bits, 1 to 4 threads",
        ),
        ({"algorithm": "rsa", "threads": 1, "options": {"crt": False}}, "rsa, 1 thread, crt false"),
        ({"algorithm": "rsa", "curve": ["a", "b", "c"], "implementation": "all"}, "rsa, all implementations, 3 curves"),
        ({"algorithm": "rsa", "options": {"revision": "main", "long": "x" * 150}}, "rsa, revision main"),
        ({"algorithm": "rsa", "threads": 2, "branch": "fix"}, "rsa"),
    ],
)
def test_a_default_name_says_what_was_asked(spec, name):
    assert default_name(Spec.parse(spec), ["rsa"]) == name


def test_a_default_name_is_told_from_one_that_a_person_gave(instance):
    unnamed = instance.submit(TINY)
    assert (unnamed["name"], unnamed["named"]) == ("ec-elgamal, 32 bits, length 4", False)
    assert instance.api.patch(f"/experiments/{unnamed['id']}", json={"name": "Mine"}).json()["named"]
    released = synthetic.store(instance, [synthetic.case([1], algorithm="rsa")], name="rsa", spec=TINY)
    assert not instance.get(f"/experiments/{released['id']}")["named"]


def test_the_report_of_a_cancelled_experiment_gives_the_rounds_that_ran(instance):
    made = synthetic.store(instance, [synthetic.case([1e6] * 7)], status="cancelled", rounds=40)
    report = zipfile.ZipFile(io.BytesIO(instance.api.get(f"/experiments/{made['id']}/report.zip").content))
    text = " ".join(report.read(name).decode() for name in report.namelist() if name.endswith(".tex"))
    assert set(re.findall(r"(?:\d+ of )?\d+ rounds", text)) == {"7 rounds", "7 of 40 rounds"}


def overtaken_by_deletion(instance, method, route):
    """The request finds its experiment, and then waits for the table of cases until the experiment is gone."""
    made = synthetic.store(instance, [synthetic.case([123456] * 6)])
    with psycopg.connect(instance.database_url) as deleter, ThreadPoolExecutor(1) as pool:
        deleter.execute("LOCK cases")
        answer = pool.submit(instance.api.request, method, f"/experiments/{made['id']}/{route}")
        wait_for(lambda: deleter.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        deleter.execute("DELETE FROM experiments WHERE id = %s", [made["id"]])
        deleter.commit()
        return answer.result().raise_for_status()


def test_a_request_that_a_deletion_overtakes_gets_a_whole_answer(instance):
    assert overtaken_by_deletion(instance, "GET", "samples.csv").text.count("123456") == 6
    assert overtaken_by_deletion(instance, "GET", "results").json()[0]["median_ns"] == 123456
    report = zipfile.ZipFile(io.BytesIO(overtaken_by_deletion(instance, "GET", "report.zip").content))
    assert report.read("samples.csv").count(b"123456") == 6
    assert overtaken_by_deletion(instance, "POST", "cancel").json()["status"] == "finished"


def test_unknown_routes_and_methods_get_errors_and_not_the_dashboard(instance):
    assert instance.api.get("/nothing").status_code == 404
    assert instance.api.put("/experiments").status_code == 405


def test_the_api_docs_need_no_other_host_and_their_example_is_valid(instance):
    links = re.findall(r'(?:src|href)="([^"]+)"', instance.api.get(f"{instance.address}/docs").text)
    assert len(links) == 3
    assert all(link.startswith("/") and instance.api.get(instance.address + link).is_success for link in links)
    assert instance.api.post("/experiments/preview", json=EXAMPLE).json()["case_count"] == 4


def test_the_committed_openapi_document_is_current():
    committed = json.loads((Path(__file__).parents[2] / "docs/openapi.json").read_text())
    assert committed == describe_app().openapi(), "run scripts/write_openapi.py"
