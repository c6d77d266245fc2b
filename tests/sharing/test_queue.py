"""Time limits, turns between tokens and the expected wait. Where the order matters, the test claims as a worker."""

import random
import subprocess
from datetime import timedelta
from uuid import UUID

import pytest
from pydantic import ValidationError
from sqlalchemy import delete, func, select, update

from pkbench.access import tokens
from pkbench.access.models import Role
from pkbench.catalogue.schema import Catalogue
from pkbench.commits.models import CommitJob
from pkbench.experiments import line
from pkbench.experiments.forecast import Forecast
from pkbench.experiments.models import Experiment, Status
from pkbench.machines.models import Machine
from pkbench.settings import Settings
from pkbench_worker.lease import Lease
from pkbench_worker.worker import Worker
from tests.instance import PKBENCH, wait_for
from tests.lab import Lab
from tests.planted_history import PlantedHistory

LIMIT_S = 600
TINY = {"algorithm": "rsa", "key_bits": 128, "message_length": 5, "rounds": 1, "keygen": False, "machine": "a"}
# Its third run is long enough for the worker to store what it has. The fourth and the sixth do not end.
STALLING = """
name: stalling
command: [sh, -c, 'echo >>runs; case $(wc -l <runs) in 3) sleep 0.5;; 4|6) sleep 765.4;; esac', "{size}"]
warm_up: false
parameters:
  size: {type: integer, default: 1}
"""


def stalling(cases=1, **fields):
    """Until it has run, each of its runs is estimated at a second."""
    return {"algorithm": "stalling", "options": {"size": list(range(1, cases + 1))}, "machine": "a"} | fields


class QueueLab(Lab):
    """Machines `a` and `b` seem to be up, and take nothing by themselves. Only the token `admin` has no limit."""

    def __init__(self, root):
        programs = root / "programs"
        self.commits = PlantedHistory(programs).commits([100, 100, 100])
        (programs / "stalling.yaml").write_text(STALLING)
        super().__init__(root, allowed_hosts="lab.example", submit_time_limit_seconds=LIMIT_S, programs_dir=programs)
        self.workers = {}
        for name in "ab":
            own = {"data_dir": root / name, "lock_file": root / f"{name}.lock", "programs_dir": programs}
            self.workers[name] = Worker(Settings(machine_name=name, **own), self.sessions)
            self.workers[name].join()
        with self.sessions() as db:
            self.tokens = {name: tokens.create(db, name, Role.SUBMIT) for name in ("ann", "bob", "eve")}
            self.tokens["admin"] = tokens.create(db, "admin", Role.ADMIN)
            self.catalogue = Catalogue.model_validate(db.scalar(select(Machine.catalogue)))
        self.server.api.headers["Authorization"] = f"Bearer {self.tokens['admin']}"

    def post(self, token, route, spec, **query):
        headers = {"Authorization": f"Bearer {self.tokens[token]}"}
        return self.server.api.post(route, json=spec, params=query, headers=headers)

    def submit(self, token, spec=TINY, **columns):
        id_ = UUID(self.post(token, "/experiments", spec).raise_for_status().json()["id"])
        if columns:
            self.change(id_, **columns)
        return id_

    def store(self, token, machine, expected_s):
        """Many times quicker than submitting."""
        required = {"name": "", "spec": TINY, "algorithms": [], "option_names": [], "case_count": 1, "rounds": 1}
        machine_id = machine and self.workers[machine].machine.id
        with self.sessions.begin() as db:
            db.add(stored := Experiment(submitted_by=token, machine_id=machine_id, expected_s=expected_s, **required))
        return stored.id

    def change(self, id_, **columns):
        with self.sessions.begin() as db:
            db.execute(update(Experiment).where(Experiment.id == id_).values(columns))

    def waiting(self, id_):
        return self.server.get(f"/experiments/{id_}")["waiting"]

    def claim(self, machine="a"):
        machine_id = self.workers[machine].machine.id
        with self.sessions.begin() as db:
            id_ = line.next_for(db, machine_id, self.catalogue)
        return id_ and Lease.claim(self.sessions, id_, machine_id, timedelta(hours=1))

    def take(self, machine="a"):
        lease = self.claim(machine)
        if lease:
            lease.end(Status.FINISHED)
        return lease and lease.experiment_id


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with QueueLab(tmp_path_factory.mktemp("queue")) as lab:
        yield lab


@pytest.fixture
def lab(started):
    with started.sessions.begin() as db:
        db.execute(delete(CommitJob))
        db.execute(delete(Experiment))
        db.execute(update(Machine).values(served=[], online_until=func.now() + timedelta(hours=1)))
    return started


def test_tokens_take_turns_after_an_interrupted_experiment_and_deleting_one_wins_no_turn(lab):
    anns = [lab.submit("ann") for _ in range(4)]
    assert lab.take() == anns[0]
    lab.claim().hand_back()
    bobs, eves = [lab.submit("bob") for _ in range(2)], lab.submit("eve")
    expected = [anns[1], bobs[0], eves, anns[2], bobs[1], anns[3]]
    assert [lab.waiting(id_)["place"] for id_ in expected] == [1, 2, 3, 4, 5, 6]
    for id_ in expected:
        assert lab.take() == id_
        lab.server.api.delete(f"/experiments/{id_}").raise_for_status()


@pytest.mark.parametrize("seed", range(4))
def test_each_experiment_is_taken_at_the_place_and_time_that_were_shown(lab, seed):
    rng, lengths_s = random.Random(seed), {}
    for _ in range(16):
        token, machine = rng.choice(["ann", "ann", "bob", "eve", None]), rng.choice([None, None, "a", "b"])
        length_s = 60 * rng.randint(1, 9)
        lengths_s[lab.store(token, machine, length_s)] = length_s
        if rng.random() < 0.4 and (lease := lab.claim(rng.choice("ab"))):
            rng.choice([lease.hand_back, lambda lease=lease: lease.end(Status.FINISHED)])()
    with lab.sessions.begin() as db:
        db.execute(update(Experiment).values(running_s=0))
        shown = {id_: (one.place, one.wait_s) for id_, one in Forecast(db).explain(lengths_s).items()}

    taken, free_at_s, places = {}, {"a": 0, "b": 0}, {"a": 0, "b": 0}
    while free_at_s:
        machine = min(free_at_s, key=free_at_s.get)
        if id_ := lab.take(machine):
            places[machine] += 1
            taken[id_] = places[machine], free_at_s[machine]
            free_at_s[machine] += lengths_s[id_]
        else:
            del free_at_s[machine]
    assert len(taken) > 8
    assert shown == taken


def test_the_wait_is_absent_where_it_cannot_be_known(lab):
    def wait_of(id_):
        return lab.waiting(id_)["wait_s"], lab.waiting(id_)["may_start_early"]

    ahead, behind = lab.submit("ann", TINY | {"precision": 0.01, "rounds": 50}, expected_s=9000), lab.submit("ann")
    assert (wait_of(ahead), wait_of(behind)) == ((0, False), (LIMIT_S, True))
    lab.claim()
    lab.change(ahead, expected_s=500, running_s=210)
    assert wait_of(behind) == (300, True)
    lab.change(ahead, is_step=True)
    assert [wait_of(one)[0] for one in (behind, lab.submit("bob"))] == [300, 300]
    assert [wait_of(lab.submit("bob"))[0] for _ in range(2)] == [300, None], "behind a step yet to be planned"
    lab.change(ahead, running_s=520)
    assert wait_of(behind) == (85, True), "80 s to the limit of one that is overdue, and a short one, rounded up"
    lab.change(ahead, time_limit_s=None)
    assert wait_of(behind) == (None, False)

    never_run, last = lab.submit("eve", stalling(machine="b")), lab.submit("eve", TINY | {"machine": "b"})
    assert (wait_of(never_run), wait_of(last)) == ((0, False), (LIMIT_S, True))
    assert lab.server.get("/experiments")["items"][0]["waiting"] == lab.waiting(last)
    lab.workers["b"].report_presence(online=False)
    assert wait_of(never_run)[0] is None


def test_every_way_in_refuses_what_cannot_end_within_the_limit(lab):
    planted, (good, _, bad) = {"algorithm": "planted", "machine": "a"}, lab.commits
    wide = planted | {"threads": list(range(1, 25))}
    refused = [
        ("/experiments", stalling(7, rounds=100), {}, "the experiment would take about 12 min on a"),
        ("/experiments", stalling(7, rounds=100, machine="all"), {}, "reduce rounds to 85, or"),
        ("/experiments", stalling(61, precision=0.01), {}, "its first 10 rounds would"),
        ("/gates", wide, {"base": good, "head": bad}, "its first 12 rounds would"),
        ("/gates", stalling(7), {"calibrate": True}, "the experiment would take about 11 min"),
        ("/tracks", planted | {"rounds": 300}, {"range": f"{good}.."}, "reduce rounds to 299"),
        ("/bisections", wide, {"good": good, "bad": bad}, "min; measure fewer cases"),
    ]
    for route, spec, query, said in refused:
        answer = lab.post("ann", route, spec, **query)
        assert (answer.status_code, said in answer.text, "limit of 10 min" in answer.text) == (422, True, True), said
    assert lab.server.get("/experiments")["items"] == lab.server.get("/commit-jobs") == []
    preview = lab.post("ann", "/experiments/preview", refused[0][1]).json()
    assert preview["refusal"] == lab.post("ann", "/experiments", refused[0][1]).json()["detail"]

    assert lab.post("admin", "/experiments", refused[0][1]).json()["time_limit_s"] is None
    may_stop_early = [
        lab.post("ann", "/experiments", stalling(60, precision=0.01)).json(),
        lab.post("ann", "/gates", planted | {"threads": list(range(1, 24))}, base=good, head=bad).json()["experiment"],
    ]
    assert [(one["time_limit_s"], one["may_stop_early"]) for one in may_stop_early] == [(LIMIT_S, True)] * 2


def test_a_guess_says_so_and_so_does_a_run_that_will_reach_its_limit(lab):
    previews = [lab.post("ann", "/experiments/preview", spec).json() for spec in (TINY, stalling())]
    assert [one["is_guess"] for one in previews] == [False, True]
    ids = [lab.submit("ann", expected_s=expected_s) for expected_s in (None, LIMIT_S - 1, LIMIT_S + 1)]
    assert [lab.server.get(f"/experiments/{id_}")["reaches_limit"] for id_ in ids] == [False, False, True]


def test_each_step_of_a_track_has_its_submitters_limit(lab):
    job = lab.post("ann", "/tracks", {"algorithm": "planted", "rounds": 1, "machine": "a"}, range="HEAD~2..").json()
    lab.workers["a"].run_waiting()
    job = lab.server.get(f"/commit-jobs/{job['id']}")
    with lab.sessions() as db:
        steps = db.execute(select(Experiment.time_limit_s, Experiment.is_step)).all()
    assert (job["exit_code"], steps) == (0, [(LIMIT_S, True)] * 2)


def test_the_clock_counts_running_over_all_attempts_and_a_stopped_experiment_keeps_its_whole_rounds(lab):
    long_ago = func.now() - timedelta(days=1)
    id_ = lab.submit("ann", stalling(2, rounds=3), created_at=long_ago, started_at=long_ago)
    runs = lab.root / "programs/runs"
    with lab.worker("a"):
        wait_for(lambda: runs.exists() and len(runs.read_text()) == 4)
        with lab.sessions() as db:
            assert 0 < db.get_one(Experiment, id_).running_s < LIMIT_S
        lab.change(id_, status=Status.QUEUED, running_s=LIMIT_S - 1)
        ended = lab.server.wait({"id": id_})
    assert (ended["status"], ended["rounds_done"], ended["runs_done"]) == ("failed", 1, 2)
    assert "stopped at its time limit of 10 min, and keeps its 1 whole round" in ended["error"]
    assert [row["rounds"] for row in lab.server.results(ended)] == [1, 1]
    assert lab.strays() == []


@pytest.mark.parametrize(
    ("token", "spec", "said"),
    [
        ("ann", TINY | {"threads": 4096, "processes": 256}, "4096 threads in each of 256 processes"),
        ("admin", stalling(200, rounds=1000), "It takes about 2.3 days"),
        ("ann", stalling(4, precision=0.01), "stopped at your time limit of 10 min unless"),
        ("ann", TINY | {"threads": 1000, "processes": 2}, None),
    ],
)
def test_the_preview_says_what_to_ask_about(lab, token, spec, said):
    preview = lab.post(token, "/experiments/preview", spec).json()
    assert (preview["ask_first"], preview["refusal"]) == (bool(said), None)
    assert [said in warning for warning in preview["warnings"]] == [True] * bool(said)


def test_the_command_warns_without_asking_and_shows_the_wait(lab):
    lab.submit("bob", expected_s=240)
    command = [*PKBENCH, "measure", "--algorithm=stalling", "--size=1,2,3,4", "--precision=1%", "--machine=a"]
    environment = lab.server.environment | {"PKBENCH_TOKEN": lab.tokens["ann"]}
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        said = [run.stderr.readline() for _ in range(4)]
        run.terminate()
    assert said[0].startswith("Warning: It will be stopped at your time limit")
    assert said[1].endswith("4 cases, of unknown length\n")
    assert said[3].endswith("Expected wait: about 4 min\n")


@pytest.mark.parametrize("limit", ["0", "-1", "ten", "nan"])
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(ValidationError, match="submit_time_limit_seconds"):
        Settings(submit_time_limit_seconds=limit)
