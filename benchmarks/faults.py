"""Injects seeded faults into running experiments, then checks that nothing was lost: faults.py [COUNT [SEED]]."""

import csv
import functools
import io
import random
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from sqlalchemy import select

from benchmarks.common import Scorecard
from benchmarks.planted_bisections import ALGORITHM, Bisections
from pkbench.embedded.supervised import Supervised
from pkbench.experiments.models import Experiment
from pkbench.experiments.sweeper import MAX_LOST_ATTEMPTS
from pkbench.settings import Settings
from tests.instance import Json, alive, wait_for
from tests.lab import Lab, json_lines

PLUGIN = Path(__file__).parents[1] / "examples/plugins/gmp-sec.c"
_SHARED = {"message_length": 8, "keygen": False}
_WHOLE_RUNS = {"key_bits": 32, "processes": 2, "interleave": "runs"}
_IN_TURNS = {"key_bits": 512, "implementation": PLUGIN.stem, "processes": 2, "interleave": "passes"}
# By algorithm, which tells the kinds of job apart. The third kind is a bisection.
SPECS = {"ec-elgamal": _SHARED | _WHOLE_RUNS, "rsa": _SHARED | _IN_TURNS}
KINDS = {"ec-elgamal": "whole runs", "rsa": "a plug-in in passes", ALGORITHM: "a bisection's step"}
MACHINES = ("first", "second")
_TOO_OFTEN = f"lost {MAX_LOST_ATTEMPTS} times"


@dataclass
class Outcome:
    faults: Counter[str] = field(default_factory=Counter)
    # The kinds of job that were running when they struck.
    victims: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    bisections: int = 0
    slowest_resumption_s: float = 0
    violations: list[str] = field(default_factory=list)


class Trial:
    def __init__(self, lab: Lab, workers: dict[str, Supervised], bisections: Bisections, seed: int) -> None:
        self.outcome = Outcome()
        self._lab, self._workers, self._bisections = lab, workers, bisections
        self._rng = random.Random(seed)
        self._accepted: list[str] = []
        # Those that may fail, since their binary was killed.
        self._maimed: set[str] = set()
        self._finished_rounds: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        self.faults: dict[str, Callable[[Json, Supervised], None]] = {
            "kill the worker": lambda _, worker: self._end(worker, signal.SIGKILL),
            "stop the worker": lambda _, worker: self._end(worker, signal.SIGTERM),
            "freeze the worker past its lease": self._freeze,
            "kill the binary": lambda victim, worker: self._kill_native(victim, worker, rank=False),
            "kill one rank": lambda victim, worker: self._kill_native(victim, worker, rank=True),
            "kill the backend": lambda *_: self._kill_backend(),
            "kill Redis": lambda *_: self._kill_redis(),
            "flush Redis": lambda *_: self._flush_redis(),
            "kill PostgreSQL": lambda *_: self._kill_postgres(),
        }

    def run(self, count: int) -> Outcome:
        """Every fault comes once before any comes again, and then strikes another kind of job."""
        order: list[str] = []
        while len(order) < count:
            order += self._rng.sample(list(self.faults), len(self.faults))
        for name in order[:count]:
            algorithm = list(KINDS)[(list(self.faults).index(name) + self.outcome.faults[name]) % len(KINDS)]
            # A bisection's steps are short, and other jobs come between them, so one can take long to catch.
            victim = wait_for(functools.partial(self._running_experiment, algorithm), timeout_s=300)
            struck_at = time.monotonic()
            self.faults[name](victim, self._workers[victim["machine"]["name"]])
            self.outcome.faults[name] += 1
            self.outcome.victims[KINDS[algorithm]] += 1
            self._wait_for_progress(victim)
            self.outcome.slowest_resumption_s = max(self.outcome.slowest_resumption_s, time.monotonic() - struck_at)
        self._audit()
        return self.outcome

    def _submit(self, algorithm: str | None = None) -> None:
        algorithm = algorithm or self._rng.choice(list(SPECS))
        if algorithm in SPECS:
            own = {"algorithm": algorithm, "rounds": self._rng.randint(3, 6), "seed": len(self._accepted)}
            self._accepted.append(self._lab.server.submit(SPECS[algorithm] | own)["id"])
        elif not self._bisections.any_open(self._lab.server):
            self._bisections.start(self._lab.server, self._rng.choice(MACHINES), self._rng)

    def _get(self, experiment_id: str) -> Json:
        return dict(self._lab.server.get(f"/experiments/{experiment_id}"))

    def _with_status(self, status: str, **filters: str) -> list[Json]:
        return list(self._lab.server.get("/experiments", status=status, **filters)["items"])

    def _running_experiment(self, algorithm: str) -> Json | None:
        """One that has rounds to go, at a random moment. The other machine is given work too."""
        queued, running = (self._with_status(status, algorithm=algorithm) for status in ("queued", "running"))
        unfinished = [one for one in running if one["rounds_done"] < one["rounds"] - 1]
        if not unfinished:
            if not queued:
                self._submit(algorithm)
            return None
        if algorithm == ALGORITHM and not self._bisections.may_strike(self._lab.server):
            return None
        if len(self._with_status("running")) < len(MACHINES) and not self._with_status("queued"):
            self._submit()
        time.sleep(self._rng.uniform(0, 0.3))
        victim = self._remember_finished_rounds(self._rng.choice(unfinished))
        return victim if victim["status"] == "running" else None

    def _samples(self, experiment_id: str) -> list[dict[str, str]]:
        table = self._lab.server.api.get(f"/experiments/{experiment_id}/samples.csv").raise_for_status().text
        return list(csv.DictReader(io.StringIO(table)))

    def _remember_finished_rounds(self, experiment: Json) -> Json:
        now = self._get(experiment["id"])
        whole = (sample for sample in self._samples(now["id"]) if int(sample["round"]) <= now["rounds_done"])
        self._finished_rounds[now["id"]] |= set(map(_identity, whole))
        return now

    def _wait_for_progress(self, victim: Json) -> None:
        """Counted from now, since a round may have ended between the last look and the fault."""
        before = self._get(victim["id"])["rounds_done"]

        def moved() -> bool:
            now = self._get(victim["id"])
            return bool(now["rounds_done"] > before or now["status"] not in ("queued", "running"))

        wait_for(moved, timeout_s=120, every_s=0.2)

    def _end(self, child: Supervised, how: signal.Signals) -> None:
        child.process.send_signal(how)
        child.process.wait()
        child.restart_if_ended()

    def _freeze(self, victim: Json, worker: Supervised) -> None:
        worker.process.send_signal(signal.SIGSTOP)
        wait_for(lambda: self._get(victim["id"])["status"] != "running", every_s=0.2)
        worker.process.send_signal(signal.SIGCONT)

    def _kill_native(self, victim: Json, worker: Supervised, *, rank: bool) -> None:
        def killed_one() -> bool:
            for process in alive(psutil.Process(worker.process.pid).children(recursive=True), "pkbench-native"):
                with suppress(psutil.NoSuchProcess):
                    if ("--mpi" in process.cmdline()) == rank:
                        process.kill()
                        return True
            if not self._with_status("queued"):
                self._submit()
            return False

        wait_for(killed_one, every_s=0.01)
        # By now the worker may have gone on to another.
        started = json_lines(self._lab.root / f"{victim['machine']['name']}.log")
        self._maimed |= {line["experiment"] for line in started[-3:] if "experiment" in line}

    def _kill_backend(self) -> None:
        self._lab.server.process.kill()
        self._lab.restart_server()

    def _kill_redis(self) -> None:
        self._lab.redis.process.kill()
        self._lab.redis.process.wait()
        self._submit()
        self._lab.redis.restart_if_ended()
        wait_for(lambda: self._lab.server.get("/ready")["broker_online"])

    def _flush_redis(self) -> None:
        self._submit()
        self._lab.broker.flushall()

    def _kill_postgres(self) -> None:
        postmaster = psutil.Process(self._lab.postgres.process.pid)
        for process in [postmaster, *postmaster.children()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        refusal = wait_for(lambda: (answer := self._lab.server.api.get("/experiments")).is_error and answer)
        assert refusal
        self._require(refusal.status_code == 503 and "database" in refusal.text, f"no 503, but {refusal.text}")

        def recovered() -> bool:
            self._lab.postgres.restart_if_ended()
            return self._lab.server.api.get("/ready").is_success

        wait_for(recovered, every_s=0.2)

    def _require(self, holds: bool, violation: str) -> None:
        self.outcome.violations += [] if holds else [violation]

    def _audit(self) -> None:
        machines_of = defaultdict(set)
        ids = self._accepted + self._audit_bisections()
        endings = {id_: self._lab.server.wait({"id": id_}, every_s=0.3) for id_ in ids}
        for name in MACHINES:
            for line in json_lines(self._lab.root / f"{name}.log"):
                machines_of[line.get("experiment")].add(name)
        for id_, ended in endings.items():
            self.outcome.endings[ended["status"]] += 1
            samples = self._samples(id_)
            slots = Counter(map(_slot, samples))
            self._require(set(slots.values()) <= {1}, f"{id_} has a sample twice")
            self._require(self._finished_rounds[id_] <= set(map(_identity, samples)), f"{id_} redid a finished round")
            self._require(machines_of[id_] == {ended["machine"]["name"]}, f"{id_} ran on {machines_of[id_]}")
            if ended["status"] == "finished":
                expected = ended["runs_total"] * len(ended["phases"])
                self._require(len(samples) == expected, f"{id_} has {len(samples)} samples, not {expected}")
                self._require(all(map(_is_checked, samples)), f"{id_} has an unchecked sample, or lacks its plug-in")
            else:
                explained = id_ in self._maimed or _TOO_OFTEN in (ended["error"] or "")
                self._require(explained and bool(ended["error"]), f"{id_} {ended['status']}: {ended['error']}")
        workers = {worker.process.pid for worker in self._workers.values()}
        strays = [process for process in alive(self._lab.strays()) if process.pid not in workers]
        self._require(not strays, f"processes are left: {strays}")

    def _audit_bisections(self) -> list[str]:
        """Returns their steps' experiments."""
        steps = []
        for job in self._bisections.ended(self._lab.server):
            self.outcome.bisections += 1
            steps += [step["experiment_id"] for step in job["steps"]]
            if _TOO_OFTEN not in (job["error"] or ""):
                self.outcome.violations += self._bisections.violations(job)
        with self._lab.sessions() as db:
            stored = set(map(str, db.scalars(select(Experiment.id))))
        self._require(stored == {*self._accepted, *steps}, f"nobody asked for {stored - {*self._accepted, *steps}}")
        return steps


def _slot(sample: dict[str, str]) -> tuple[str, ...]:
    return sample["case"], sample["round"], sample["phase"]


def _identity(sample: dict[str, str]) -> tuple[str, ...]:
    # A planted program prints the same time in every run, so only the moment shows that one was redone.
    return *_slot(sample), sample["wall_ns"], sample["measured_at"]


def _is_checked(sample: dict[str, str]) -> bool:
    return sample["verified"] == "true" and bool(sample["plugin_digest"]) == (sample["algorithm"] == "rsa")


def inject(root: Path, count: int, seed: int, lease_seconds: float) -> Outcome:
    folders = {"programs_dir": root / "programs", "plugins_dir": root / "plugins"}
    bisections = Bisections(folders["programs_dir"])
    with Lab(root, lease_seconds=lease_seconds, **folders) as lab, ExitStack() as stack:
        added = lab.server.cli("plugins", "add", PLUGIN)
        assert added.returncode == 0, added.stderr
        workers = {name: stack.enter_context(lab.worker(name)) for name in MACHINES}
        return Trial(lab, workers, bisections, seed).run(count)


def main(count: int = 100, seed: int = 1) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # The default, so that the time to resume is what users get.
        outcome = inject(Path(folder), count, seed, lease_seconds=Settings.model_fields["lease_seconds"].default)
    print(*(f"{times:>4} times: {name}" for name, times in outcome.faults.items()), sep="\n")
    print("Running when they struck:", ", ".join(f"{kind} {times} times" for kind, times in outcome.victims.items()))
    print("Bisections:", outcome.bisections)
    print("Experiments:", ", ".join(f"{number} {status}" for status, number in outcome.endings.items()))
    print(*outcome.violations, sep="\n")
    card = Scorecard()
    card.at_most("Samples or steps lost, doubled or wrong, and processes left", len(outcome.violations), 0)
    card.at_most("Longest time from a fault to the next finished round", outcome.slowest_resumption_s, 60, "s")
    card.finish()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
