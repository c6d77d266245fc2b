"""Counts a program's instructions in user space, with those of its descendants, in a run that is not timed."""

import re
import shutil
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from pkbench.experiments.schemas import Launch
from pkbench.metrics import HARDWARE_INSTRUCTIONS, VALGRIND_INSTRUCTIONS
from pkbench_worker import hardware
from pkbench_worker.child import Child, Ended, run_child
from pkbench_worker.sampling import CaseError

# PERF_TYPE_HARDWARE and PERF_COUNT_HW_INSTRUCTIONS.
_EVENT = "0:1"
_PROBE_TIMEOUT_S = 60
_VALGRIND_SLOWDOWN = 100
# A new process starts with a copy of its parent's count, and exec drops it, so it is written out before either.
# Callgrind can do that, and the quicker Cachegrind cannot.
_DUMP_BEFORE = ("fork", "_Fork", "vfork", "posix_spawn*", "execve")
_TOTAL = re.compile(rb"^totals: (\d+)", re.MULTILINE)
_NO_COUNTER = (
    "cannot count instructions: this machine offers no hardware counter (a virtual machine may have none, and "
    "kernel.perf_event_paranoid must be at most 2), and valgrind is not on the worker's PATH"
)


class InstructionCounter:
    """Counts with the hardware's counter or else with valgrind, and with the same one throughout an experiment."""

    def __init__(self, interrupted: Callable[[], bool]) -> None:
        self._interrupted = interrupted

    @cached_property
    def metric(self) -> str:
        if self._by_hardware(Launch(command=["true"]), _PROBE_TIMEOUT_S).count:
            return HARDWARE_INSTRUCTIONS
        if shutil.which("valgrind"):
            return VALGRIND_INSTRUCTIONS
        raise CaseError(_NO_COUNTER)

    def run(self, launch: Launch, timeout_s: float) -> Ended:
        """Runs a program to fill in `count`, which is 0 if counting failed. The times are not the program's own."""
        if self.metric == HARDWARE_INSTRUCTIONS:
            return self._by_hardware(launch, timeout_s)
        return self._by_valgrind(launch, _VALGRIND_SLOWDOWN * timeout_s)

    def _by_hardware(self, launch: Launch, timeout_s: float) -> Ended:
        # On one CPU, since a processor with two kinds of core counts on only one kind.
        options = ["-c", str(hardware.allowed_cpus()[0]), "-e", _EVENT]
        with Child(launch, timeout_s, self._interrupted, options=options) as child:
            return child.wait()

    def _by_valgrind(self, launch: Launch, timeout_s: float) -> Ended:
        with tempfile.TemporaryDirectory() as folder:
            valgrind = ["valgrind", "--command-line-only=yes", "--quiet", "--tool=callgrind", "--vgdb=no"]
            valgrind += ["--trace-children=yes", f"--callgrind-out-file={folder}/%p", "--dump-line=no"]
            valgrind += [f"--dump-before={function}" for function in _DUMP_BEFORE]
            counted = launch.model_copy(update={"command": [*valgrind, "--", *launch.command]})
            ended = run_child(counted, timeout_s, self._interrupted)
            dumps = (dump.read_bytes() for dump in Path(folder).iterdir())
            ended.count = sum(int(total) for dump in dumps for total in _TOTAL.findall(dump))
        return ended
