import csv
import io
import json

import psycopg
import pytest
import redis
from prometheus_client.parser import text_string_to_metric_families

from tests.instance import environment_for, wait_for
from tests.lab import start_worker

TINY = {"algorithm": "rsa", "key_bits": 128, "message_length": 5, "rounds": 1, "keygen": False}


def test_the_ports_for_workers_ask_for_their_passwords(shared):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(host="127.0.0.1", port=shared.workers_port, user="pkbench", password="pkbench")
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", shared.workers_port + 1).ping()


def test_a_spec_runs_on_all_machines_and_the_command_compares_them(shared, tmp_path):
    (spec := tmp_path / "spec.json").write_text(json.dumps(TINY | {"machine": "all", "rounds": 6}))
    measure = ["measure", spec, "--idempotency-key=all"]
    table = shared.cli(*measure, token=shared.tokens["submit"])
    assert "Time on second over time on first, unpaired" in table.stdout, table.stderr
    rows = csv.DictReader(io.StringIO(shared.cli(*measure, "--format=csv", token=shared.tokens["submit"]).stdout))
    assert [(row["machine"], row["rounds"]) for row in rows] == [("first", "6")] * 2 + [("second", "6")] * 2


def test_a_group_stays_one_through_export_and_import(shared, instance):
    group = shared.submit(TINY | {"machine": "all"})["group"]
    ids = [shared.wait(member)["id"] for member in group]
    instance.api.post("/import", json=shared.get("/export", experiment=ids))
    assert [member["id"] for member in instance.get(f"/experiments/{ids[0]}")["group"]] == ids


def test_a_spec_names_machines(shared):
    assert shared.measure(TINY | {"machine": "second"})["machine"]["name"] == "second"
    preview = shared.api.post("/experiments/preview", json=TINY | {"machine": ["second", "first", "second"]}).json()
    assert (preview["machine"]["name"], preview["also_on"]) == ("second", ["first"])
    assert "one machine" in shared.api.post("/gates?calibrate=true", json=TINY | {"machine": "all"}).json()["detail"]
    assert "did you mean second" in shared.api.post("/experiments", json=TINY | {"machine": ["secnd"]}).text


def test_the_line_is_shown_and_a_free_machine_takes_from_it(shared):
    blocker = shared.submit(TINY | {"rounds": 1000, "machine": "first"})
    shared.wait(blocker, rounds_done=1)
    behind = [shared.submit(TINY | {"machine": "first"}) for _ in range(2)]
    assert [one["waiting"]["place"] for one in behind] == [1, 2]
    assert shared.measure(TINY)["machine"]["name"] == "second"
    states = {one["name"]: (one["state"], one["running"], one["waiting"]) for one in shared.get("/machines")}
    assert (states["first"], states["second"]) == (("running", blocker["id"], 2), ("idle", None, 0))

    with shared.api.stream("GET", f"/experiments/{behind[1]['id']}/events") as stream:
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        assert next(events)["waiting"]["place"] == 2
        families = text_string_to_metric_families(shared.api.get("/metrics").text)
        metrics = {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}
        shared.api.post(f"/experiments/{behind[0]['id']}/cancel")
        assert next(place for event in events if (place := event["waiting"]["place"]) != 2) == 1
        shared.api.post(f"/experiments/{blocker['id']}/cancel")
        assert list(events)[-1]["status"] == "finished"
    assert (metrics["pkbench_experiments", "queued"], metrics["pkbench_event_streams",]) == (2, 1)
    assert metrics["pkbench_request_seconds_count", "submit_experiment", "202"] >= 4
    assert metrics["pkbench_longest_wait_seconds",] > 0


def test_a_machine_that_lacks_a_program_leaves_it_to_one_that_has_it(shared, tmp_path):
    (tmp_path / "nap.yaml").write_text("name: nap\ncommand: [sleep, '0.01']\n")
    third = environment_for(
        tmp_path, secrets_dir=shared.folder / "data/join", machine_name="third", programs_dir=tmp_path
    )
    with start_worker(tmp_path / "third.log", third):
        only_there = shared.measure({"algorithm": "nap", "rounds": 1, "machine": "all"})
        assert (only_there["machine"]["name"], only_there["group"]) == ("third", [])
        assert only_there["left_out"][0]["reason"].startswith("first cannot run it")
        assert shared.cli("worker", "--check", data_dir=tmp_path / "data").returncode == 0
    assert shared.cli("worker", "--check", data_dir=tmp_path / "elsewhere").returncode == 1
    left = shared.submit({"algorithm": "nap", "rounds": 1})
    assert shared.measure(TINY)["status"] == "finished"
    assert wait_for(lambda: shared.get(f"/experiments/{left['id']}")["waiting"])["reason"] == "worker"
    shared.api.delete(f"/experiments/{left['id']}")
