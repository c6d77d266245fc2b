"""Runs one fresh process to its end, its deadline, or the moment that it is no longer wanted."""

import os
import re
import resource
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import IO

import psutil

from pkbench import paths
from pkbench.experiments.schemas import Launch

_LOOK_EVERY_S = 0.1
_STDOUT_BYTES = 4 * 2**20
_STDERR_BYTES = 16 * 2**10
_CREDENTIALS = re.compile(r"PKBENCH_\w*(URL|TOKEN|PASSWORD|SECRET)\w*|(PG|POSTGRES_|REDIS|CELERY_)\w+|DATABASE_URL")
# The worker alone decides on threads and binding.
_OPENMP = re.compile(r"(G?OMP|KMP)_\w+")


class InterruptedRunError(Exception):
    """The experiment was cancelled, or this worker must let it go."""


@dataclass
class Ended:
    # Why it counts as failed, if it does.
    failure: str | None
    stdout: str = ""
    stderr: str = ""
    # Of the whole process.
    wall_ns: int = 0
    cpu_ns: int = 0
    # Cores that anything else kept busy meanwhile.
    other_load: float = 0

    @property
    def complaint(self) -> str:
        """The failure, with the first thing that the process said about it."""
        said = next((line.strip() for line in self.stderr.splitlines() if any(map(str.isalpha, line))), None)
        return f"{self.failure}: {said[:300]}" if said else str(self.failure)


class _Capture:
    """The start and the end of a stream, in bounded memory."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._kept = bytearray()
        self._dropped = 0

    def add(self, data: bytes) -> None:
        self._kept += data
        if len(self._kept) > 4 * self._half:
            self._trim()

    def _trim(self) -> None:
        self._dropped += max(0, len(self._kept) - 2 * self._half)
        del self._kept[self._half : -self._half]

    def text(self) -> str:
        self._trim()
        gap = f"\n[{self._dropped} bytes left out]\n".encode() if self._dropped else b""
        return (self._kept[: self._half] + gap + self._kept[self._half :]).decode(errors="replace").replace("\0", "")


def run_child(launch: Launch, timeout_s: float, interrupted: Callable[[], bool]) -> Ended:
    """Call it from the main thread: the child ends with the thread that started it."""
    captures = _Capture(_STDOUT_BYTES), _Capture(_STDERR_BYTES)
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as report:
        stdin.write(launch.input.encode())
        stdin.seek(0)
        started, others_before = time.monotonic(), _others_cpu_s()
        try:
            stopwatch = _start(launch, stdin, report.fileno())
        except OSError as error:
            return Ended(f"cannot use {error.filename}: {error.strerror}")
        with stopwatch:
            try:
                in_time = _read_output(stopwatch, captures, started + timeout_s, interrupted)
            finally:
                stopwatch.terminate()
        other_load = max(0, _others_cpu_s() - others_before) / (time.monotonic() - started)
        report.seek(0)
        # There is no report if the stopwatch itself was killed.
        errno, status, wall_ns, cpu_ns = list(map(int, report.read().split())) or [0, signal.SIGKILL, 0, 0]

    failure = _exit_failure(os.waitstatus_to_exitcode(status)) if in_time else f"timed out after {timeout_s:g} s"
    if errno:
        failure = f"cannot start {launch.command[0]}: {os.strerror(errno)}"
    return Ended(failure, captures[0].text(), captures[1].text(), wall_ns, cpu_ns, other_load)


@cache
def _inherited() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if not (_CREDENTIALS.fullmatch(k) or _OPENMP.fullmatch(k))}


def _start(launch: Launch, stdin: IO[bytes], report: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [paths.STOPWATCH, str(os.getpid()), str(report), *launch.command],
        cwd=launch.folder,
        env=_inherited() | launch.environment,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        pass_fds=[report],
        start_new_session=True,
    )


def _read_output(
    stopwatch: subprocess.Popen[bytes], captures: tuple[_Capture, ...], deadline: float, interrupted: Callable[[], bool]
) -> bool:
    """Until the stopwatch, the last to hold the pipes, has ended. False if the deadline came first."""
    with selectors.PollSelector() as pipes:
        for pipe, capture in zip((stopwatch.stdout, stopwatch.stderr), captures, strict=True):
            assert pipe
            pipes.register(pipe, selectors.EVENT_READ, capture)
        while pipes.get_map():
            for ready, _ in pipes.select(_LOOK_EVERY_S):
                if data := os.read(ready.fd, 2**16):
                    ready.data.add(data)
                else:
                    pipes.unregister(ready.fileobj)
            if interrupted():
                raise InterruptedRunError
            if time.monotonic() > deadline:
                return False
    return True


def _exit_failure(code: int) -> str | None:
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with status {code}" if code else None


def _others_cpu_s() -> float:
    """Busy time on our CPUs since boot, time stolen by a hypervisor included, less that of our ended children."""
    by_cpu = psutil.cpu_times(percpu=True)
    ours = [by_cpu[cpu] for cpu in os.sched_getaffinity(0) if cpu < len(by_cpu)]
    busy = sum(times.user + times.nice + times.system + times.irq + times.softirq + times.steal for times in ours)
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return busy - children.ru_utime - children.ru_stime
