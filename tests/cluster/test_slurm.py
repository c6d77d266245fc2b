"""What batch jobs rely on that needs no Slurm. scripts/check-slurm.sh checks the rest on a real one."""

import hashlib
import json
import signal
import socket
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sqlalchemy import update

from pkbench import db, slurm
from pkbench.errors import BadInputError, UnavailableError
from pkbench.experiments.models import Experiment, Status
from pkbench.settings import Settings
from pkbench_worker.allocation import Allocation, Node, read_nodes
from pkbench_worker.hardware import identify
from pkbench_worker.idleness import PATIENCE_S, Idleness
from tests import synthetic
from tests.instance import PKBENCH, environment_for, wait_for

TINY = ["--algorithm=ec-elgamal", "--key-bits=32", "--message-length=7", "--keygen=false", "--threads=1,2"]
SETTINGS = Settings(machine_name=None, mpi_hostfile=None)


def answer(name, given, allowed, kind="Xeon, 8 CPUs"):
    return f"node|{name}|{given}|Cpus_allowed_list:\t{allowed}|0,4 1,5 2,6 3,7 @ 0-7 @ 0-7 @ @|{kind}\n"


def machine_of(given):
    return given.as_machine(identify(SETTINGS, []), None)


def allocation(job_id="1", cluster="lab", **nodes):
    return Allocation(job_id, cluster, tuple(Node(name, *share, "Xeon") for name, share in nodes.items()))


def test_a_node_has_the_cpus_that_it_was_both_given_and_allowed():
    answers = answer("b", 2, "0-7") + "a prolog's greeting\n" + answer("a", 4, "0-1,4-5") + answer("c", 4, "3")
    nodes = read_nodes(answers, ["a", "b", "c"]).values()
    assert [(node.name, node.cpus, node.cores) for node in nodes] == [("a", 4, 2), ("b", 2, 2), ("c", 1, 1)]


def test_nodes_that_differ_or_do_not_answer_are_refused():
    with pytest.raises(BadInputError, match="a has Xeon, 8 CPUs, and b has EPYC, 8 CPUs"):
        read_nodes(answer("a", 1, "0") + answer("b", 1, "0", "EPYC, 8 CPUs"), ["a", "b"])
    with pytest.raises(UnavailableError, match="node b did not say"):
        read_nodes(answer("a", 1, "0"), ["a", "b"])


def test_allocations_are_one_machine_only_with_the_same_cluster_and_shape():
    machine = machine_of(allocation(a=(4, 4), b=(2, 2), c=(2, 2)))
    assert (machine.name, [host.slots for host in machine.mpi_hosts]) == ("lab-1x4+2x2", [4, 2, 2])
    assert machine_of(allocation("2", x=(4, 4), y=(2, 2), z=(2, 2))) == machine
    others = [
        allocation(a=(4, 4), b=(2, 2)),
        allocation(a=(4, 4), b=(2, 2), c=(2, 1)),
        allocation(cluster="other", a=(4, 4), b=(2, 2), c=(2, 2)),
    ]
    assert machine.id not in {identify(SETTINGS, []).id, *(machine_of(other).id for other in others)}


def test_outside_slurm_a_machine_keeps_the_id_that_its_history_is_stored_under(tmp_path):
    (hosts := tmp_path / "hosts").write_text("a slots=2")
    system_id = Path("/etc/machine-id").read_text().strip() if Path("/etc/machine-id").exists() else ""
    for settings, host, layout in [
        (SETTINGS, f"{socket.gethostname()} {system_id}", []),
        (Settings(machine_name="mine", mpi_hostfile=hosts), "mine", [("a", 2)]),
    ]:
        machine = identify(settings, ["b", "a"])
        released = (host, machine.cpu_model, machine.usable_cores, ["a", "b"], *layout)
        assert machine.id == hashlib.sha256(repr(released).encode()).hexdigest()[:16]


def test_an_experiment_lists_the_jobs_whose_samples_it_has():
    jobs = []
    for job_id, rounds_done in [("1", 0), ("2", 0), ("2", 3), ("3", 5), ("4", 5)]:
        jobs = allocation(job_id, a=(1, 1)).added_to(jobs, rounds_done)
    assert [(job["id"], job["first_round"]) for job in jobs] == [("2", 1), ("4", 6)]


@pytest.mark.parametrize(("end", "stop"), [("1060", 1040), ("1600", 1540), ("9000", 8880), ("NONE", None)])
def test_time_is_left_for_saving(end, stop):
    assert slurm.ahead_of(end, now=1000) == stop


@pytest.mark.parametrize(
    ("variables", "file", "message"),
    [
        ({}, "no/file", "--export: no/file is in a folder"),
        ({"SLURM_JOB_ID": "1", "PATH": ""}, "file", "not all on PATH"),
    ],
)
def test_a_command_that_could_not_finish_does_not_start(tmp_path, variables, file, message):
    command, environment = [*PKBENCH, "measure", *TINY, "--export", file], environment_for(tmp_path) | variables
    run = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, message in run.stderr, list(tmp_path.iterdir())) == (2, True, []), run.stderr


def test_an_interrupted_command_exports_its_whole_rounds(instance, tmp_path):
    flags = ["--rounds=1000", "--interleave=runs", "--tags=salvaged", f"--export={tmp_path}/file"]
    with subprocess.Popen([*PKBENCH, "measure", *TINY, *flags], env=instance.environment) as command:
        [listed] = wait_for(lambda: instance.get("/experiments", tag="salvaged")["items"])
        instance.wait(listed, rounds_done=1)
        command.send_signal(signal.SIGTERM)
    [written] = json.loads((tmp_path / "file").read_text())["experiments"]
    assert (command.returncode, written["status"]) == (1, "cancelled")
    assert written["error"].startswith(f"stopped after {written['rounds_done']} of 1000 rounds: the command was")
    assert [case["samples"][-1]["round"] for case in written["cases"]] == [written["rounds_done"]] * 2


@pytest.fixture
def unfinished(instance):
    """An experiment of a machine that has no worker, in its third round, with a way to change its row."""
    cases = [synthetic.case([1e6] * 3), synthetic.case([1e6] * 2, threads=2)]
    made = synthetic.store(instance, cases, machine="batch", rounds=9, rounds_done=2)
    engine = db.connect(instance.database_url)

    def change(**columns):
        with engine.begin() as connection:
            connection.execute(update(Experiment).where(Experiment.id == made["id"]).values(columns))

    change(status=Status.QUEUED)
    yield made, change, db.sessions_of(engine)
    instance.api.delete(f"/experiments/{made['id']}")
    engine.dispose()


def test_stopping_drops_the_unfinished_round_and_is_final(instance, unfinished):
    made, _, _ = unfinished
    for reason in ("time is up", "again"):
        stopped = instance.api.post(f"/experiments/{made['id']}/stop", json={"reason": reason}).json()
        assert (stopped["error"], stopped["runs_done"]) == ("stopped after 2 of 9 rounds: time is up", 4)
    assert [row["rounds"] for row in instance.results(made)] == [2, 2]


def test_a_worker_stays_for_work_and_for_a_dead_twin_but_not_for_a_live_one(unfinished):
    made, change, sessions = unfinished
    idleness, later = Idleness(sessions, made["machine"]["id"]), datetime.now(UTC) + timedelta(hours=1)
    assert idleness.reason_to_leave(0) is None
    with pytest.raises(UnavailableError, match="lock is held"):
        idleness.reason_to_leave(PATIENCE_S + 1)
    change(status=Status.RUNNING, lease_until=later)
    assert [idleness.reason_to_leave(0), idleness.reason_to_leave(0)] == [None, None]
    change(lease_until=later + timedelta(seconds=1))
    assert "another of its workers" in idleness.reason_to_leave(0)
    change(status=Status.FINISHED, lease_until=None)
    assert idleness.reason_to_leave(0) == "nothing waits for it"


def test_the_nodes_of_an_imported_result_are_shown_and_exported_again(instance):
    jobs = [{"id": "7", "nodes": ["<a>", "b"], "first_round": 1}, {"id": "9", "nodes": ["c", "b"], "first_round": 3}]
    made = synthetic.store(instance, [synthetic.case([1e6] * 4)], slurm_jobs=jobs)
    assert instance.get(f"/experiments/{made['id']}")["slurm_jobs"] == jobs
    assert instance.get("/export", experiment=made["id"])["experiments"][0]["slurm_jobs"] == jobs
    report = instance.api.get(f"/experiments/{made['id']}/report.html").text
    assert "Slurm job 7 on &lt;a&gt;, b, and then in Slurm job 9 on c, b, from round 3." in report
