"""Jobs on servers that the instance does not own, with workers that come and go."""

import fcntl
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from types import SimpleNamespace
from uuid import UUID

import psutil
import pytest
import redis
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, update

from pkbench import db, paths, processes
from pkbench.embedded.data_dir import DataDir
from pkbench.embedded.postgres import running_postgres
from pkbench.embedded.redis import running_redis
from pkbench.experiments import sweeper
from pkbench.experiments.models import Experiment
from pkbench_worker.lease import Lease, LeaseLostError
from tests.instance import PKBENCH, Instance, wait_for

SPEC = {"algorithm": "ec-elgamal", "key_bits": 32, "message_length": 7, "threads": 2, "rounds": 1, "keygen": False}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("lab")
    folder = DataDir(root / "servers")
    with ExitStack() as stack:
        lock, sockets = stack.enter_context(folder.owned()), stack.enter_context(folder.sockets())
        database_url = stack.enter_context(running_postgres(folder.postgres, sockets, root / "postgres.log", lock))
        broker_url = stack.enter_context(running_redis(sockets, root / "redis.log", lock))
        binary = shutil.copy(paths.NATIVE_BINARY, root)
        settings = {"database_url": database_url, "broker_url": broker_url, "lease_seconds": 3, "native_binary": binary}
        server = stack.enter_context(Instance(root, "--no-worker", **settings))
        assert not (root / "data/postgres").exists()
        assert "no worker has ever connected" in server.api.post("/experiments", json=SPEC).json()["detail"]
        engine = db.connect(database_url)
        stack.callback(engine.dispose)
        broker = redis.Redis(unix_socket_path=str(sockets / "redis.sock"))
        lab = SimpleNamespace(server=server, engine=engine, sessions=db.sessions_of(engine), broker=broker, root=root)
        with worker(lab):
            wait_for(lambda: server.get("/health")["machines_online"])
        yield lab


@contextmanager
def worker(lab):
    process = processes.spawn(
        [*PKBENCH, "worker"], signal.SIGKILL, env=lab.server.environment, stdout=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        processes.stop(process, grace_s=20)


def samples(lab, experiment):
    return [lab.server.get(f"/experiments/{experiment['id']}/cases/{number}")["samples"] for number in (1, 2)]


def test_models_and_migrations_agree(lab):
    with lab.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Experiment.metadata) == []


def test_a_job_survives_a_lost_message_a_stopped_worker_and_a_killed_one(lab):
    experiment = lab.server.submit(SPEC | {"rounds": 12})
    lab.broker.flushall()
    with worker(lab):
        lab.server.wait(experiment, rounds_done=1)
    assert lab.server.get(f"/experiments/{experiment['id']}")["status"] == "queued"
    assert lab.server.get("/health")["machines_online"] == 0
    first_round = [case[:2] for case in samples(lab, experiment)]
    with worker(lab) as doomed:
        lab.server.wait(experiment, rounds_done=5)
        doomed.kill()
    with worker(lab):
        assert lab.server.wait(experiment)["status"] == "finished"
    stored = samples(lab, experiment)
    assert [case[:2] for case in stored] == first_round
    assert [[sample["round"] for sample in case[::2]] for case in stored] == [list(range(1, 13))] * 2
    assert len({(sample["phase"], sample["repetitions"]) for sample in stored[0]}) == 2


def test_a_job_waits_for_the_host_and_never_mixes_two_builds(lab):
    (lab.root / "host.lock").touch()
    with worker(lab) as process:
        with (lab.root / "host.lock").open() as other_installation:
            fcntl.flock(other_installation, fcntl.LOCK_EX)
            experiment = lab.server.submit(SPEC | {"rounds": 1000})
            wait_for(lambda: any(file.path.endswith("host.lock") for file in psutil.Process(process.pid).open_files()))
            time.sleep(0.5)
            assert lab.server.get(f"/experiments/{experiment['id']}")["status"] == "queued"
        lab.server.wait(experiment, rounds_done=1)
        rebuilt = lab.root / "rebuilt"
        rebuilt.write_bytes(paths.NATIVE_BINARY.read_bytes() + b"\0")
        rebuilt.chmod(0o755)
        rebuilt.replace(lab.root / "pkbench-native")
        ended = lab.server.wait(experiment)
        assert "never pooled" in ended["error"]
        assert lab.server.measure(SPEC)["build"]["id"] != ended["build"]["id"]


def test_a_stale_lease_cannot_write_and_attempts_are_capped(lab):
    experiment_id = UUID(lab.server.submit(SPEC)["id"])
    [machine] = lab.server.get("/machines")

    def claim():
        return Lease.claim(lab.sessions, experiment_id, machine["id"], timedelta(hours=1))

    stale = None
    for _ in range(sweeper.MAX_LOST_ATTEMPTS):
        lease = wait_for(claim)
        assert claim() is None
        if stale:
            with pytest.raises(LeaseLostError):
                stale.write(rounds_done=1)
        with lab.sessions() as session:
            session.execute(update(Experiment).where(Experiment.id == experiment_id).values(lease_until=func.now()))
            session.commit()
            sweeper.expire_leases(session)
        stale = lease
    ended = lab.server.wait({"id": experiment_id})
    assert (ended["status"], ended["rounds_done"]) == ("failed", 0)
    assert "lost 5 times" in ended["error"]


def test_a_client_gives_up_when_no_worker_comes(lab):
    run = lab.server.cli("gate", "--algorithm", "rsa", "--calibrate", "--patience", "1")
    assert run.returncode == 2
    assert "no worker that can take the job" in run.stderr
    assert lab.server.get("/experiments")["items"][0]["status"] == "cancelled"


def test_a_client_rides_out_a_restart_of_the_server(lab):
    settings = {name: lab.server.environment[f"PKBENCH_{name.upper()}"] for name in ("database_url", "broker_url")}
    with Instance(lab.root / "second", "--no-worker", **settings) as first:
        command = [*PKBENCH, "measure", "--server", first.address, "--algorithm", "rsa", "--key-bits=128", "--rounds=1"]
        client = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert client.stderr.readline().startswith("Experiment")
    with worker(lab), Instance(lab.root / "second", "--no-worker", "--port", first.address.split(":")[-1], **settings):
        output, progress = client.communicate()
    assert (client.returncode, "trying again" in progress, "baseline" in output) == (0, True, True)
