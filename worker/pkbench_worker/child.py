"""Runs one fresh process to its end, its deadline, or the moment that it is no longer wanted."""

import os
import resource
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

import psutil

from pkbench import processes
from pkbench.experiments.schemas import Launch

_LOOK_EVERY_S = 0.1
_GRACE_S = 0.5
_STDOUT_BYTES = 16 * 2**20
_STDERR_BYTES = 16 * 2**10
_CREDENTIALS = {"PKBENCH_DATABASE_URL", "PKBENCH_BROKER_URL", "PKBENCH_TOKEN"}
# The worker alone decides on threads and binding.
_OPENMP_PREFIXES = ("OMP_", "GOMP_")


class InterruptedRunError(Exception):
    """The experiment was cancelled, or this worker must let it go."""


@dataclass
class Ended:
    # Why it counts as failed, if it does.
    failure: str | None
    stdout: str
    stderr: str
    # Cores that anything else kept busy meanwhile.
    other_load: float


def run_child(launch: Launch, timeout_s: float, interrupted: Callable[[], bool]) -> Ended:
    inherited = {k: v for k, v in os.environ.items() if k not in _CREDENTIALS and not k.startswith(_OPENMP_PREFIXES)}
    # Files, not pipes, so that the worker can sleep while the child is on the clock.
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        stdin.write(launch.input.encode())
        stdin.seek(0)
        started, others_before = time.monotonic(), _others_cpu_s()
        streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
        try:
            # SIGTERM, because mpirun passes that on to its ranks.
            child = processes.spawn(launch.command, signal.SIGTERM, env=inherited | launch.environment, **streams)
        except OSError as error:
            return Ended(f"cannot start {launch.command[0]}: {error.strerror}", "", "", 0)
        try:
            in_time = _wait(child, started + timeout_s, interrupted)
        finally:
            processes.stop(child, _GRACE_S)
        other_load = max(0, _others_cpu_s() - others_before) / (time.monotonic() - started)
        failure = _exit_failure(child.returncode) if in_time else f"timed out after {timeout_s:g} s"
        return Ended(failure, _end_of(stdout, _STDOUT_BYTES), _end_of(stderr, _STDERR_BYTES), other_load)


def _wait(child: subprocess.Popen[bytes], deadline: float, interrupted: Callable[[], bool]) -> bool:
    """False if the deadline came first."""
    # Popen.wait with a timeout polls, which would disturb the child and notice its end late.
    waiter = threading.Thread(target=child.wait, daemon=True)
    waiter.start()
    while True:
        waiter.join(_LOOK_EVERY_S)
        if not waiter.is_alive():
            return True
        if interrupted():
            raise InterruptedRunError
        if time.monotonic() > deadline:
            return False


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


def _end_of(file: IO[bytes], size: int) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - size))
    return file.read().decode(errors="replace").replace("\0", "")
