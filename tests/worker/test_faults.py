import os
import shutil
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from benchmarks.faults import inject
from pkbench import db, dependencies
from tests.instance import Instance, wait_for

TINY = {"algorithm": "rsa", "key_bits": 128, "message_length": 5, "rounds": 1, "keygen": False}


@pytest.mark.timeout(400)
def test_one_fault_of_each_kind_loses_nothing(tmp_path):
    outcome = inject(tmp_path, count=9, seed=1, lease_seconds=3)
    assert outcome.violations == []
    assert set(outcome.faults.values()) == {1}
    assert sorted(outcome.victims.values()) == [3, 3, 3]
    assert outcome.endings["finished"] > 0
    assert outcome.bisections > 0


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", disk]
    if os.geteuid() != 0 or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("only root can make a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_and_the_instance_recovers_from_it_and_from_losing_its_servers(small_disk):
    with Instance(small_disk) as instance:
        kept = instance.measure(TINY)
        filler = small_disk / "filler"
        filler.write_bytes(bytes(shutil.disk_usage(small_disk).free))

        def refusal():
            answer = instance.api.post("/experiments", json=TINY | {"notes": os.urandom(9000).hex()})
            return answer.is_error and answer

        refused = wait_for(refusal)
        assert (refused.status_code, "No space left on device" in refused.text) == (503, True), refused.text
        ready = instance.api.get("/ready")
        assert (ready.status_code, "No space left on device" in ready.text) == (503, True), ready.text
        filler.unlink()
        for server in instance.family()[0].children():
            if server.name() in ("postgres", "redis-server"):
                server.kill()
        wait_for(lambda: instance.api.get("/ready").is_error)
        wait_for(lambda: instance.api.get("/ready").json().get("status") == "ok")
        assert instance.measure(TINY)["status"] == "finished"
        assert instance.results(kept)[0]["verified"]


def test_losing_the_database_after_a_requests_last_query_is_no_error(instance):
    engine = db.connect(instance.database_url)
    server, request = SimpleNamespace(snapshots=db.snapshots_of(engine)), SimpleNamespace(method="GET")
    with engine.connect() as other, contextmanager(dependencies._db)(server, request) as session:
        assert other.scalar(select(func.pg_terminate_backend(session.scalar(select(func.pg_backend_pid())), 5000)))
    assert engine.pool.checkedout() == 0
    engine.dispose()
