"""Jobs on servers that the instance does not own, with workers that come and go."""

import fcntl
import shutil
import signal
import subprocess
from datetime import timedelta
from uuid import UUID

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, update

from pkbench import db, paths
from pkbench.embedded.supervised import Supervised
from pkbench.experiments import sweeper
from pkbench.experiments.models import Experiment
from pkbench.metadata import METADATA
from pkbench.queue import Queue
from pkbench_worker.lease import Lease, LeaseLostError
from pkbench_worker.native.binary import Binary
from tests.instance import PKBENCH, wait_for
from tests.lab import Lab, free_port, json_lines
from tests.plugins.building import shared_object

SPEC = {"algorithm": "ec-elgamal", "key_bits": 32, "message_length": 7, "threads": 2, "rounds": 1, "keygen": False}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("lab")
    with Lab(root, native_binary=shutil.copy(paths.NATIVE_BINARY, root)) as lab:
        assert not (root / "data/postgres").exists()
        assert "no worker has ever connected" in lab.server.api.post("/experiments", json=SPEC).json()["detail"]
        with lab.worker():
            assert lab.server.get("/ready") == {"status": "ok", "broker_online": True, "machines_online": 1}
        yield lab


def samples(lab, experiment):
    return [lab.server.get(f"/experiments/{experiment['id']}/cases/{number}")["samples"] for number in (1, 2)]


def waiting(lab, experiment):
    return lab.server.get(f"/experiments/{experiment['id']}")["waiting"]


def test_models_and_migrations_agree(lab):
    with lab.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), METADATA) == []


def test_a_workers_connection_keeps_the_options_of_its_url(lab):
    engine = db.connect(f"{lab.settings['database_url']}&options=-c%20search_path%3Dmine", longest_pause_s=7)
    with engine.connect() as connection:
        settings = map(func.current_setting, ("search_path", "idle_in_transaction_session_timeout"))
        assert connection.execute(select(*settings)).one() == ("mine", "7s")
    engine.dispose()


def test_another_projects_celery_variables_are_ignored(lab, monkeypatch, tmp_path):
    for name in ("CELERY_BROKER_URL", "CELERY_BROKER_WRITE_URL"):
        monkeypatch.setenv(name, f"redis+socket://{tmp_path}/nothing")
    assert Queue(lab.settings["broker_url"]).answers()


def test_a_brokers_certificate_is_checked(tmp_path):
    key, certificate, port = tmp_path / "key", tmp_path / "certificate", free_port()
    request = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = {"port": port, "cert-file": certificate, "key-file": key, "auth-clients": "no"}
    options = [word for name, value in tls.items() for word in (f"--tls-{name}", str(value))]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", "0", "--save", "", *options]
    ending = {"stop_by": signal.SIGKILL, "if_orphaned": signal.SIGKILL}
    with Supervised("Redis", command, tmp_path / "log", **ending, grace_s=5) as server:
        server.wait_until(Queue(f"rediss://localhost:{port}?ssl_ca_certs={certificate}").answers)
        assert not Queue(f"rediss://localhost:{port}").answers()
        assert not Queue(f"rediss://127.0.0.1:{port}?ssl_ca_certs={certificate}").answers(), "it has another name"


def test_a_job_is_handed_back_by_a_stopped_worker_and_resumes_before_later_ones_after_a_killed_one(lab):
    experiment, later = lab.server.submit(SPEC | {"rounds": 12, "interleave": "runs"}), lab.server.submit(SPEC)
    assert [(one["waiting"]["place"], one["waiting"]["reason"]) for one in (experiment, later)] == [
        (1, "worker"),
        (2, "worker"),
    ]
    with lab.worker():
        lab.server.wait(experiment, rounds_done=1)
        turn = {"place": 1, "reason": "turn", "explanation": "first is running another experiment"}
        assert waiting(lab, later).items() >= turn.items()
    assert waiting(lab, experiment)["explanation"] == "no worker is up on first"
    assert lab.server.get("/ready")["status"] == "degraded"
    first_round = [case[:2] for case in samples(lab, experiment)]
    with lab.worker() as doomed:
        lab.server.wait(experiment, rounds_done=5)
        doomed.process.kill()
    with lab.worker():
        ended = [lab.server.wait(one) for one in (experiment, later)]
    assert [one["status"] for one in ended] == ["finished"] * 2
    assert ended[0]["finished_at"] < ended[1]["started_at"]
    stored = samples(lab, experiment)
    assert [case[:2] for case in stored] == first_round
    assert [[sample["round"] for sample in case[::2]] for case in stored] == [list(range(1, 13))] * 2
    assert len({(sample["phase"], sample["repetitions"]) for sample in stored[0]}) == 2
    logged = json_lines(lab.root / "first.log")[0]
    assert (logged["level"], logged["experiment"], logged["machine"]) == ("INFO", experiment["id"], "first")


def test_a_job_waits_for_the_host_but_not_the_broker_and_never_mixes_two_builds(lab):
    with lab.worker() as worker:
        with (lab.root / "first.lock").open() as other_installation:
            fcntl.flock(other_installation, fcntl.LOCK_EX)
            lab.redis.process.kill()
            lab.redis.process.wait()
            worker.process.send_signal(signal.SIGSTOP)
            experiment = lab.server.submit(SPEC | {"rounds": 1000})
            worker.process.send_signal(signal.SIGCONT)
            assert (experiment["waiting"]["reason"], lab.server.get("/ready")["broker_online"]) == ("broker", False)
            wait_for(lambda: waiting(lab, experiment)["reason"] == "host")
            assert [(one["state"], one["waiting"]) for one in lab.server.get("/machines")] == [("blocked", 1)]
        lab.server.wait(experiment, rounds_done=1)
        lab.redis.restart_if_ended()
        rebuilt = lab.root / "rebuilt"
        rebuilt.write_bytes(paths.NATIVE_BINARY.read_bytes() + b"\0")
        rebuilt.chmod(0o755)
        rebuilt.replace(lab.root / "pkbench-native")
        ended = lab.server.wait(experiment)
        assert "never pooled" in ended["error"]
        assert lab.server.measure(SPEC)["build"]["id"] != ended["build"]["id"]


def test_a_worker_notices_that_a_shared_library_was_upgraded(tmp_path):
    (tmp_path / "pkbench-native").symlink_to(paths.NATIVE_BINARY)
    library = shared_object(tmp_path / "libpeer.so", "int version(void) { return 1; }")
    needing = "int version(void); int ask(void) { return version(); }"
    shared_object(tmp_path / "plugins/peer.so", needing, f"-L{tmp_path}", f"-Wl,-rpath,{tmp_path}", "-lpeer")
    binary = Binary(tmp_path / "pkbench-native")
    assert not binary.replaced
    shared_object(tmp_path / "new.so", "int version(void) { return 2; }").replace(library)
    assert binary.replaced


def claim(lab, experiment, machine=None):
    machine = machine or lab.server.get("/machines")[0]["id"]
    return Lease.claim(lab.sessions, UUID(experiment["id"]), machine, timedelta(hours=1))


def test_a_stale_lease_cannot_write_and_attempts_are_capped(lab):
    experiment, stale = lab.server.submit(SPEC), None
    for _ in range(sweeper.MAX_LOST_ATTEMPTS):
        lease = wait_for(lambda: claim(lab, experiment))
        assert claim(lab, experiment) is None
        if stale:
            with pytest.raises(LeaseLostError):
                stale.write(rounds_done=1)
        with lab.sessions() as session:
            session.execute(update(Experiment).where(Experiment.id == experiment["id"]).values(lease_until=func.now()))
            session.commit()
            sweeper.expire_leases(session)
        stale = lease
    ended = lab.server.wait(experiment)
    assert (ended["status"], ended["rounds_done"]) == ("failed", 0)
    assert "lost 5 times" in ended["error"]


def test_a_begun_experiment_whose_machine_is_gone_goes_to_no_other_and_fails_in_the_end(lab):
    begun, never_begun = lab.server.submit(SPEC), lab.server.submit(SPEC | {"machine": "first"})
    lease = claim(lab, begun)
    assert claim(lab, never_begun) is None, "a machine runs one at a time"
    lease.hand_back()
    assert claim(lab, begun, machine="another") is None
    for patience_s, status in ((3600, "queued"), (0, "failed")):
        with lab.sessions() as session:
            sweeper.give_up_on_machines(session, patience_s)
        assert lab.server.get(f"/experiments/{begun['id']}")["status"] == status
    assert "never pooled" in lab.server.wait(begun)["error"]
    assert lab.server.api.post(f"/experiments/{never_begun['id']}/cancel").json()["status"] == "cancelled"


def test_a_machine_that_joins_later_leaves_alone_what_it_cannot_run(lab, tmp_path):
    (tmp_path / "nap.yaml").write_text("name: nap\ncommand: [sleep, '0.01']\n")
    with lab.worker(programs_dir=tmp_path):
        pass
    experiment = lab.server.submit({"algorithm": "nap", "rounds": 1})
    assert experiment["machine"] is None
    with lab.worker():
        assert lab.server.measure(SPEC)["status"] == "finished"
        left = lab.server.get(f"/experiments/{experiment['id']}")
        assert (left["waiting"]["explanation"], left["worker_online"]) == ("no worker is up that can run it", False)
    with lab.worker(programs_dir=tmp_path):
        assert lab.server.wait(experiment)["status"] == "finished"


def test_a_client_gives_up_when_no_worker_comes(lab):
    run = lab.server.cli("gate", "--algorithm", "rsa", "--calibrate", "--patience", "1")
    assert run.returncode == 2
    assert "Place 1 in line: no worker is up" in run.stderr
    assert "no worker that can take the job" in run.stderr
    assert lab.server.get("/experiments")["items"][0]["status"] == "cancelled"


def test_a_client_rides_out_a_restart_of_the_server(lab):
    command = [*PKBENCH, "measure", "--server", lab.server.address, "--algorithm=rsa", "--key-bits=128", "--rounds=1"]
    client = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert client.stderr.readline().startswith("Experiment")
    lab.restart_server()
    with lab.worker():
        output, progress = client.communicate()
    assert (client.returncode, "trying again" in progress, "baseline" in output) == (0, True, True)
