"""Looks at where a running program's threads may run. A binding is only a request, which a program can defeat.

OpenMP's runtime pins the first thread as it loads, so other threads and processes that start from it share its CPU.
"""

import contextlib
import os
import socket
import threading
import time
from collections.abc import Iterator, Sized
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import median_low

import psutil

from pkbench.units import counted
from pkbench_worker.binding import Binding, cores_allowed

_FIRST_PAUSE_S = 0.002
# Each pause is this share of the time so far, so that a long run gets few snapshots.
_PAUSE_SHARE = 1 / 8
_FEWEST_SNAPSHOTS = 5
_CONFINED = (
    "The program's threads or processes were seen sharing fewer CPUs than they were given. "
    "If they are not OpenMP's own, write bind: false in its manifest."
)
_MORE_THREADS = (
    "The program was seen running more threads or processes at once than its case has, so speedups may be wrong. "
    "Pass it {threads} in its manifest's command or environment."
)


@dataclass(frozen=True)
class _Snapshot:
    # Threads that were running or waiting for a CPU, and the CPUs that any of them may use.
    ready: int
    cpus: frozenset[int]


@dataclass
class Observation:
    """What was seen of a program's threads in one run, on this host."""

    binding: Binding
    under_mpirun: bool
    snapshots: list[_Snapshot] = field(default_factory=list)

    def cores_allowed(self) -> int:
        """The cores of the binding, less those that the program lacked for most of the time that it ran in parallel."""
        ranks = [rank for _, rank in self.binding.ranks()]
        here = cores_allowed([rank for rank in ranks if rank.host == socket.gethostname()])
        parallel = [snapshot for snapshot in self.snapshots if snapshot.ready > 1]
        crowded = [len(snapshot.cpus) for snapshot in parallel if len(snapshot.cpus) < min(snapshot.ready, here)]
        return cores_allowed(ranks) - (here - median_low(crowded) if _is_most(crowded, parallel) else 0)

    def warnings(self) -> list[str]:
        if self.cores_allowed() < cores_allowed([rank for _, rank in self.binding.ranks()]):
            return [_CONFINED]
        # A rank is confined to the CPUs of its threads, and has helpers of MPI's own.
        beyond = [
            snapshot.ready
            for snapshot in self.snapshots
            if snapshot.ready > self.binding.threads and not self.under_mpirun
        ]
        return [_MORE_THREADS] if _is_most(beyond, self.snapshots) else []

    def describe(self) -> str:
        if not self.snapshots:
            return "seen in its first run: nothing, since it was too short or mostly asleep"
        snapshot = max(self.snapshots, key=lambda snapshot: (snapshot.ready > 1, self.snapshots.count(snapshot)))
        cpus = f"CPU{'s' * (len(snapshot.cpus) > 1)} {', '.join(map(str, sorted(snapshot.cpus)))}"
        return f"seen in its first run: {counted(snapshot.ready, 'thread')} ready at once, free to run on {cpus}"


@contextlib.contextmanager
def watching(stopwatch: int, seen: Observation) -> Iterator[None]:
    """Meanwhile adds to `seen` snapshots of the program that runs under the stopwatch with this process id."""
    done, started = threading.Event(), time.monotonic()
    launchers = 1 if seen.under_mpirun else 0

    @cache
    def generation(process: int) -> int | None:
        """A process's depth below the stopwatch, or None outside it. Cached, so that only new processes are read."""
        if process == stopwatch:
            return 0
        with contextlib.suppress(OSError):
            parent = int(_status(Path(f"/proc/{process}"))[1])
            return above + 1 if parent and (above := generation(parent)) is not None else None
        return None

    def watch() -> None:
        while not done.wait(max(_FIRST_PAUSE_S, _PAUSE_SHARE * (time.monotonic() - started))):
            own = (process for process in psutil.pids() if (generation(process) or 0) > launchers)
            if masks := [mask for process in own for mask in _ready_threads(process)]:
                seen.snapshots.append(_Snapshot(len(masks), frozenset().union(*masks)))

    watcher = threading.Thread(target=watch, name="watcher")
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _ready_threads(process: int) -> Iterator[set[int]]:
    """The allowed CPUs of each of a process's runnable threads, any of which may end at any moment."""
    with contextlib.suppress(OSError):
        for thread in Path(f"/proc/{process}/task").iterdir():
            with contextlib.suppress(OSError):
                if _status(thread)[0] == b"R":
                    yield os.sched_getaffinity(int(thread.name))


def _status(folder: Path) -> list[bytes]:
    """A process's or thread's state and parent, which follow in its `stat` file a name that may hold anything."""
    return (folder / "stat").read_bytes().rpartition(b") ")[2].split()[:2]


def _is_most(part: Sized, whole: Sized) -> bool:
    return len(part) >= _FEWEST_SNAPSHOTS and 2 * len(part) > len(whole)
