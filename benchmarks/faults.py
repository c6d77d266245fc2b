"""Injects seeded faults into running experiments, then checks that nothing was lost: faults.py [COUNT [SEED]]."""

import csv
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

from benchmarks.common import Scorecard
from pkbench.embedded.supervised import Supervised
from pkbench.experiments.sweeper import MAX_LOST_ATTEMPTS
from pkbench.settings import Settings
from tests.instance import Json, alive, wait_for
from tests.lab import Lab, json_lines

SPEC = {"algorithm": "ec-elgamal", "key_bits": 32, "message_length": 8, "processes": 2, "keygen": False}
MACHINES = ("first", "second")


@dataclass
class Outcome:
    faults: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    slowest_resumption_s: float = 0
    violations: list[str] = field(default_factory=list)


class Trial:
    def __init__(self, lab: Lab, workers: dict[str, Supervised], seed: int) -> None:
        self.outcome = Outcome()
        self._lab, self._workers = lab, workers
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
        """Every kind comes once before any comes again."""
        order: list[str] = []
        while len(order) < count:
            order += self._rng.sample(list(self.faults), len(self.faults))
        for name in order[:count]:
            victim = wait_for(self._running_experiment)
            time.sleep(self._rng.uniform(0, 0.3))
            victim = self._remember_finished_rounds(victim)
            struck_at = time.monotonic()
            self.faults[name](victim, self._workers[victim["machine"]["name"]])
            self.outcome.faults[name] += 1
            self._wait_for_progress(victim)
            self.outcome.slowest_resumption_s = max(self.outcome.slowest_resumption_s, time.monotonic() - struck_at)
        self._audit()
        return self.outcome

    def _submit(self) -> None:
        spec = SPEC | {"rounds": self._rng.randint(3, 6), "seed": len(self._accepted)}
        self._accepted.append(self._lab.server.submit(spec)["id"])

    def _get(self, experiment_id: str) -> Json:
        return dict(self._lab.server.get(f"/experiments/{experiment_id}"))

    def _with_status(self, status: str) -> list[Json]:
        return list(self._lab.server.get("/experiments", status=status)["items"])

    def _running_experiment(self) -> Json | None:
        running = self._with_status("running")
        if len(running) < len(MACHINES) and not self._with_status("queued"):
            self._submit()
        unfinished = [one for one in running if one["rounds_done"] < one["rounds"] - 1]
        return self._rng.choice(unfinished) if unfinished else None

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
        endings = {id_: self._lab.server.wait({"id": id_}, every_s=0.3) for id_ in self._accepted}
        for name in MACHINES:
            for line in json_lines(self._lab.root / f"{name}.log"):
                machines_of[line.get("experiment")].add(name)
        for id_, ended in endings.items():
            self.outcome.endings[ended["status"]] += 1
            samples = self._samples(id_)
            slots = Counter((sample["processes"], sample["round"], sample["phase"]) for sample in samples)
            self._require(set(slots.values()) <= {1}, f"{id_} has a sample twice")
            self._require(self._finished_rounds[id_] <= set(map(_identity, samples)), f"{id_} redid a finished round")
            self._require(machines_of[id_] == {ended["machine"]["name"]}, f"{id_} ran on {machines_of[id_]}")
            if ended["status"] == "finished":
                expected = ended["runs_total"] * len(ended["phases"])
                self._require(len(samples) == expected, f"{id_} has {len(samples)} samples, not {expected}")
            else:
                explained = id_ in self._maimed or f"lost {MAX_LOST_ATTEMPTS} times" in (ended["error"] or "")
                self._require(explained and bool(ended["error"]), f"{id_} {ended['status']}: {ended['error']}")
        workers = {worker.process.pid for worker in self._workers.values()}
        strays = [process for process in alive(self._lab.strays()) if process.pid not in workers]
        self._require(not strays, f"processes are left: {strays}")


def _identity(sample: dict[str, str]) -> tuple[str, ...]:
    return sample["processes"], sample["round"], sample["phase"], sample["wall_ns"]


def inject(root: Path, count: int, seed: int, lease_seconds: float) -> Outcome:
    with Lab(root, lease_seconds=lease_seconds) as lab, ExitStack() as stack:
        workers = {name: stack.enter_context(lab.worker(name)) for name in MACHINES}
        return Trial(lab, workers, seed).run(count)


def main(count: int = 100, seed: int = 1) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # The default, so that the time to resume is what users get.
        outcome = inject(Path(folder), count, seed, lease_seconds=Settings.model_fields["lease_seconds"].default)
    print(*(f"{times:>4} times: {name}" for name, times in outcome.faults.items()), sep="\n")
    print("Experiments:", ", ".join(f"{number} {status}" for status, number in outcome.endings.items()))
    print(*outcome.violations, sep="\n")
    card = Scorecard()
    card.at_most("Samples lost, doubled, redone or pooled, and processes left", len(outcome.violations), 0)
    card.at_most("Longest time from a fault to the next finished round", outcome.slowest_resumption_s, 60, "s")
    card.finish()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
