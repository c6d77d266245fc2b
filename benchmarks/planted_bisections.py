"""Bisections whose answer and steps are known beforehand, for the fault benchmark."""

import random
from collections.abc import Iterator
from pathlib import Path

from tests.instance import Instance, Json, wait_for
from tests.planted_history import PlantedHistory

ALGORITHM = "planted"
_FAST_MS, _SLOW_MS = 100, 130


class Bisections:
    def __init__(self, programs: Path) -> None:
        self._history = PlantedHistory(programs, ALGORITHM)
        self._history.commit(_FAST_MS)
        # By job: its commits, of which the first is the good one, and the place of the first slow one.
        self._planted: dict[str, tuple[list[str], int]] = {}
        self._spared_steps = 0

    def start(self, server: Instance, machine: str, rng: random.Random) -> None:
        """On new commits, so that faults also strike while they are built."""
        fast, slow = rng.randint(1, 3), rng.randint(2, 3)
        commits = self._history.commits([_FAST_MS] * fast + [_SLOW_MS] * slow)
        spec, ends = {"algorithm": ALGORITHM, "machine": machine}, {"good": commits[0], "bad": commits[-1]}
        job = server.api.post("/bisections", json=spec, params=ends).raise_for_status().json()
        self._planted[job["id"]] = commits, fast
        self._spared_steps = rng.randint(0, 2)

    def may_strike(self, server: Instance) -> bool:
        """Whether the latest has passed a random number of steps, or every fault would meet a first one."""
        return any(job["step_count"] > self._spared_steps for job in server.get("/commit-jobs")[:1])

    def any_open(self, server: Instance) -> bool:
        return any(job["exit_code"] is None for job in server.get("/commit-jobs"))

    def ended(self, server: Instance) -> list[Json]:
        wait_for(lambda: not self.any_open(server), timeout_s=150, every_s=0.3)
        return [server.get(f"/commit-jobs/{id_}") for id_ in self._planted]

    def violations(self, job: Json) -> Iterator[str]:
        commits, first_slow = self._planted[job["id"]]
        steps = [(step["base"]["hash"], step["head"]["hash"], step["outcome"]) for step in job["steps"]]
        if steps != (expected := list(_undisturbed_steps(commits, first_slow))):
            yield f"bisection {job['id']} took the steps {steps}, not {expected}"
        if (job["found"] or {}).get("hash") != commits[first_slow]:
            yield f"bisection {job['id']} did not find {commits[first_slow]}: {job['conclusion'] or job['error']}"


def _undisturbed_steps(commits: list[str], first_slow: int) -> Iterator[tuple[str, str, str]]:
    """The ends, a plain binary search, and the suspect against its parent."""
    low, high = 0, len(commits) - 1
    yield commits[0], commits[high], "regression"
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if middle >= first_slow else (middle, high)
        yield commits[0], commits[middle], "regression" if middle >= first_slow else "pass"
    yield commits[low], commits[high], "regression"
