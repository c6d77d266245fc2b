"""Serial programs run at once on one CPU, and each one's time is its CPU time.

The scheduler gives them short turns, so whatever slows that CPU slows all of them. A case that ends is started again
until every case has done enough, so that none is timed alone. No run is cut short, since it might leave files behind.
"""

import dataclasses
import math
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pkbench.catalogue.schema import SIDE, Timer
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench_worker import hardware
from pkbench_worker.child import Child, Ended, LoadMeter
from pkbench_worker.interleaving.runs import Outcome, Runs
from pkbench_worker.programs.sampler import ProgramSampler, timeout_of
from pkbench_worker.sampling import CaseError, Run

_MOST_AT_ONCE = 8
# A case's runs in one round take at least this long, so that a short program has many turns too.
_LEAST_NS = 40e6
# Beyond these shares of waiting and of parallel work, a program's CPU time is not its time on an idle machine.
_MOST_WAITING = 0.05
_MOST_PARALLEL = 0.5
# A slow disk can make any program wait now and then.
_ATTEMPTS = 3
_INSTEAD = "so its CPU time is not its time; use interleave: runs"


@dataclass
class _Tally:
    """One case's runs in a round. The sums leave out a last run that ended after all cases had done enough."""

    case: Case
    sampler: ProgramSampler
    launch: Launch
    folder: Path
    runs: int = 0
    cpu_ns: int = 0
    waiting_ns: int = 0
    parallel_ns: float = 0
    # Set-up counts towards having done enough, so that a slow set-up step is not repeated many times.
    setup_ns: int = 0
    latest: Ended | None = None
    digest: str | None = None
    error: CaseError | None = None

    @property
    def has_enough(self) -> bool:
        return self.error is not None or self.cpu_ns + self.waiting_ns + self.setup_ns >= _LEAST_NS

    @property
    def why_invalid(self) -> str | None:
        """Why the program's CPU time cannot stand for its time, or None if it can."""
        if self.waiting_ns > _MOST_WAITING * self.cpu_ns:
            share = self.waiting_ns / (self.waiting_ns + self.cpu_ns)
            return f"it sleeps or waits for about {share:.0%} of its time, {_INSTEAD}"
        if self.parallel_ns > _MOST_PARALLEL * self.cpu_ns:
            return f"it mostly runs several threads or processes at once, {_INSTEAD}"
        return None

    def add(self, ended: Ended, setup_ns: int, *, counted: bool) -> None:
        digest = self.sampler.accept(self.launch, ended)
        if self.latest and not self.sampler.agree(digest, self.digest):
            raise CaseError("wrong output: its result differs from one run to the next", self.launch)
        self.latest, self.digest = ended, self.digest or digest
        if counted:
            self.runs += 1
            self.setup_ns += setup_ns
            self.cpu_ns += ended.cpu_ns
            self.waiting_ns += ended.waiting_ns
            self.parallel_ns += ended.cpu_ns * ended.parallel_percent / 100

    def conclude(self, other_load: float) -> Run:
        try:
            return self._as_run(other_load)
        finally:
            # The record names the program's own folder, since a private copy is removed.
            self.launch.folder = str(self.sampler.folder_of(self.case))

    def _as_run(self, other_load: float) -> Run:
        if self.error or self.why_invalid:
            raise self.error or CaseError(str(self.why_invalid), self.launch)
        assert self.latest
        mean_ns = self.cpu_ns // self.runs
        ended = dataclasses.replace(self.latest, wall_ns=mean_ns, cpu_ns=mean_ns, other_load=other_load)
        self.launch.check = None
        run = self.sampler.conclude(self.case, self.launch, ended)
        for timed in run.phases:
            timed.repetitions = self.runs
        return run


class Together(Runs):
    def groups(self, order: Sequence[Case]) -> list[list[Case]]:
        """In a gate, pairs the two sides of each case. Otherwise fills groups, keeping a case's revisions together."""
        is_gate = any(SIDE in case.options for case in order)
        families: dict[str, list[Case]] = defaultdict(list)
        for case in order:
            families[case.key if is_gate else case.work_key].append(case)
        if is_gate:
            return list(families.values())
        groups: list[list[Case]] = [[] for _ in range(_groups_for(order))]
        for family in families.values():
            count = _groups_for(family)
            for part in (family[first::count] for first in range(count)):
                if len(smallest := min(groups, key=len)) + len(part) > _MOST_AT_ONCE:
                    groups.append(part)
                else:
                    smallest += part
        return groups

    def measure(self, group: Sequence[Case], round_: int) -> Iterator[Outcome]:
        with ExitStack() as folders:
            yield from self._measure(group, folders)

    def _measure(self, group: Sequence[Case], folders: ExitStack) -> Iterator[Outcome]:
        started, planned = time.monotonic(), []
        for case in group:
            try:
                planned.append(self._plan(case, folders))
            except CaseError as error:
                yield case, error
        meter = LoadMeter()
        for _ in range(_ATTEMPTS):
            tallies = self._run(planned)
            if not any(tally.why_invalid for tally in tallies):
                break
        other_load = meter.read()
        share_s = (time.monotonic() - started) / max(len(tallies), 1)
        for tally in tallies:
            started = time.monotonic()
            try:
                run = tally.conclude(other_load)
            except CaseError as error:
                yield tally.case, error
            else:
                tally.case.run_s = share_s + time.monotonic() - started
                yield tally.case, run

    def _plan(self, case: Case, folders: ExitStack) -> _Tally:
        sampler = self.samplers[case.algorithm]
        if (
            not isinstance(sampler, ProgramSampler)
            or sampler.algorithm.timer is not Timer.PROCESS
            or sampler.algorithm.mpi
        ):
            raise CaseError("it is no longer a serial program that is timed from outside")
        folder = folders.enter_context(sampler.folder_beside_others(case))
        launch = sampler.plan(case, folder)
        launch.binding = f"confined to CPU {_shared_cpu()}, with the cases that it is compared with"
        return _Tally(case, sampler, launch, folder)

    def _run(self, planned: Sequence[_Tally]) -> list[_Tally]:
        """Runs every case again and again, each from a thread of its own, until all have done enough."""
        tallies = [dataclasses.replace(tally) for tally in planned]
        counting, abandoned = threading.Lock(), threading.Event()
        options = ["-c", str(_shared_cpu()), "-a"]

        def interrupted() -> bool:
            return abandoned.is_set() or self.interrupted()

        def unfinished() -> bool:
            return not all(tally.has_enough for tally in tallies)

        def run_once(tally: _Tally) -> None:
            setup_ns = tally.sampler.set_up(tally.case, tally.folder, interrupted)
            # It has only its share of the CPU.
            with Child(tally.launch, timeout_of(tally.case) * len(tallies), interrupted, options=options) as child:
                ended = child.wait()
            with counting:
                tally.add(ended, setup_ns, counted=unfinished())

        def repeat(tally: _Tally) -> None:
            try:
                while unfinished():
                    run_once(tally)
            except CaseError as error:
                tally.error = error

        with ThreadPoolExecutor(_MOST_AT_ONCE) as threads:
            try:
                for thread in as_completed([threads.submit(repeat, tally) for tally in tallies]):
                    thread.result()
            finally:
                abandoned.set()
        return tallies


def _groups_for(cases: Sequence[Case]) -> int:
    return math.ceil(len(cases) / _MOST_AT_ONCE)


def _shared_cpu() -> int:
    """The CPU that all cases run on, which is the one that OpenMP's variables name for a serial program."""
    return hardware.allowed_cpus()[0]
