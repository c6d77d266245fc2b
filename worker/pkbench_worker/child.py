"""Runs a fresh process to its end, its deadline, or the moment that it is no longer wanted."""

import os
import re
import resource
import selectors
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import IO, Self

import psutil

from pkbench import paths
from pkbench.experiments.schemas import Launch

_LOOK_EVERY_S = 0.1
_STREAM_BYTES = 16 * 2**20
_SHOWN_STDERR = 16 * 2**10
# Marks where the middle of a stream longer than _STREAM_BYTES was dropped.
LEFT_OUT = re.compile(r"\n\[\d+ bytes left out\]\n")
_CREDENTIALS = re.compile(r"PKBENCH_\w*(URL|TOKEN|PASSWORD|SECRET)\w*|(PG|POSTGRES_|REDIS|CELERY_)\w+|DATABASE_URL")
# The worker alone decides on threads and binding.
_OPENMP = re.compile(r"(G?OMP|KMP)_\w+")


class InterruptedRunError(Exception):
    """The experiment was cancelled, or this worker must let it go."""


@dataclass(frozen=True)
class Output:
    """What one process printed, or one rank."""

    stdout: str
    stderr: str = ""
    # How a message names whoever printed it, such as "rank 2".
    speaker: str = "it"


@dataclass
class Ended:
    """How a process ended, what it printed and how long it took."""

    # Why it counts as failed, if it does.
    failure: str | None
    stdout: str = ""
    # Cut to a length that can be stored.
    stderr: str = ""
    # The times of the whole process.
    wall_ns: int = 0
    cpu_ns: int = 0
    # Cores that anything else kept busy meanwhile.
    other_load: float = 0
    # From the stopwatch's options; native/stopwatch/main.cpp explains them.
    waiting_ns: int = 0
    count: int = 0
    parallel_percent: int = 0
    outputs: list[Output] = field(default_factory=list)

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


def read_bounded(file: IO[bytes]) -> str:
    """A file's text, without its middle if it is longer than a child's output may be. Closes the file."""
    capture = _Capture(_STREAM_BYTES)
    with file:
        while data := file.read(2**20):
            capture.add(data)
    return capture.text()


def shortened(stderr: str) -> str:
    capture = _Capture(_SHOWN_STDERR)
    capture.add(stderr.encode())
    return capture.text()


class Child:
    """A process under the stopwatch, of which several may be alive. Leaving its `with` block ends it.

    Start it from the main thread: it ends with the thread that started it.
    """

    def __init__(
        self,
        launch: Launch,
        timeout_s: float,
        interrupted: Callable[[], bool],
        variables: Mapping[str, str] = {},
        options: Sequence[str] = (),
    ) -> None:
        """Starts the process. Its timeout counts only the time spent waiting for it.

        `variables`, and the stopwatch's `options`, are no part of the recorded launch.
        """
        self._launch, self._timeout_s, self._left_s = launch, timeout_s, timeout_s
        self._interrupted, self._next_look = interrupted, 0.0
        self._captures = _Capture(_STREAM_BYTES), _Capture(_STREAM_BYTES)
        self._failure: str | None = None
        self._resources = ExitStack()
        self._pipes = self._resources.enter_context(selectors.PollSelector())
        self._report = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        try:
            self._stopwatch = self._resources.enter_context(_start(launch, variables, options, self._report.fileno()))
        except OSError as error:
            self._failure = f"cannot use {error.filename}: {error.strerror}"
            return
        self._resources.callback(self._stopwatch.terminate)
        for pipe, capture in zip((self._stopwatch.stdout, self._stopwatch.stderr), self._captures, strict=True):
            assert pipe
            self._pipes.register(pipe, selectors.EVENT_READ, capture)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def pid(self) -> int:
        """The stopwatch's process id, or 0 if it could not be started."""
        return 0 if self._failure else self._stopwatch.pid

    def wait_for(self, channel: socket.socket) -> bool:
        """Waits until the channel has something to read. False if the process ended or ran out of time first."""
        self._pipes.register(channel, selectors.EVENT_READ)
        try:
            return self._read_output(others=1)
        finally:
            self._pipes.unregister(channel)

    def wait(self) -> Ended:
        """Waits for the process to end, and ends it when its time is up."""
        if self._failure:
            return Ended(self._failure)
        self._read_output(others=0)
        in_time = not self._pipes.get_map()
        self._stopwatch.terminate()
        self._stopwatch.wait()
        self._report.seek(0)
        # There is no report if the stopwatch itself was killed.
        errno, status, wall_ns, cpu_ns, *more = list(map(int, self._report.read().split())) or [0, signal.SIGKILL, 0, 0]
        failure = (
            _exit_failure(os.waitstatus_to_exitcode(status)) if in_time else f"timed out after {self._timeout_s:g} s"
        )
        if errno:
            failure = f"cannot start {self._launch.command[0]}: {os.strerror(errno)}"
        output = Output(self._captures[0].text(), self._captures[1].text())
        ended = Ended(failure, output.stdout, shortened(output.stderr), wall_ns, cpu_ns, outputs=[output])
        ended.waiting_ns, ended.count, ended.parallel_percent = more or (0, 0, 0)
        return ended

    def _read_output(self, others: int) -> bool:
        """Captures output until the pipes close or time is up, or returns True once a watched socket is ready.

        `others` is the number of such sockets. The stopwatch is the last to hold the pipes.
        """
        while len(self._pipes.get_map()) > others and self._left_s > 0:
            before = time.monotonic()
            ready = [key for key, _ in self._pipes.select(_LOOK_EVERY_S)]
            for key in ready:
                if key.data is None:
                    continue
                if data := os.read(key.fd, 2**16):
                    key.data.add(data)
                else:
                    self._pipes.unregister(key.fileobj)
            self._left_s -= (now := time.monotonic()) - before
            if now > self._next_look:
                self._next_look = now + _LOOK_EVERY_S
                if self._interrupted():
                    raise InterruptedRunError
            if any(key.data is None for key in ready):
                return True
        return False


class LoadMeter:
    """The cores that anything but our children keeps busy from now on. Read it when all of those have ended."""

    def __init__(self) -> None:
        self._started, self._before_s = time.monotonic(), _others_cpu_s()

    def read(self) -> float:
        return max(0, _others_cpu_s() - self._before_s) / (time.monotonic() - self._started)


def run_child(launch: Launch, timeout_s: float, interrupted: Callable[[], bool]) -> Ended:
    meter = LoadMeter()
    with Child(launch, timeout_s, interrupted) as child:
        ended = child.wait()
    ended.other_load = meter.read()
    return ended


@cache
def _inherited() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if not (_CREDENTIALS.fullmatch(k) or _OPENMP.fullmatch(k))}


def _start(
    launch: Launch, variables: Mapping[str, str], options: Sequence[str], report: int
) -> subprocess.Popen[bytes]:
    with _standard_input(launch) as stdin:
        return subprocess.Popen(
            [paths.STOPWATCH, *options, str(os.getpid()), str(report), *launch.command],
            cwd=launch.folder,
            env={**_inherited(), **launch.environment, **variables},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=[report],
            start_new_session=True,
        )


def _standard_input(launch: Launch) -> IO[bytes]:
    if launch.input_file:
        return Path(launch.folder or "", launch.input_file).open("rb")
    stdin = tempfile.TemporaryFile()  # noqa: SIM115
    stdin.write(launch.input.encode())
    stdin.seek(0)
    return stdin


def _exit_failure(code: int) -> str | None:
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with status {code}" if code else None


def _others_cpu_s() -> float:
    """Busy time on our CPUs since boot, time stolen by a hypervisor included, less our own and our ended children's."""
    by_cpu = psutil.cpu_times(percpu=True)
    ours = [by_cpu[cpu] for cpu in os.sched_getaffinity(0) if cpu < len(by_cpu)]
    busy = sum(times.user + times.nice + times.system + times.irq + times.softirq + times.steal for times in ours)
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return busy - children.ru_utime - children.ru_stime - time.thread_time()
