"""One run of the binary that sleeps until it is given a turn. docs/protocol.md has the messages."""

import json
import os
import secrets
import socket
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Self

from pkbench.experiments.models import Case
from pkbench_worker.child import Child, Ended
from pkbench_worker.interleaving.turns import Turn
from pkbench_worker.native.sampler import RunPlan


class WaitingCase:
    """A case's process, taking turns. If it ends early or hangs it stops being `alive`, and `finish` says why."""

    def __init__(self, case: Case, plan: RunPlan, interrupted: Callable[[], bool]) -> None:
        self.case, self.plan = case, plan
        self.alive = True
        self.memory_bytes = 0.0
        # The time spent on this case alone.
        self.busy_s = 0.0
        self._interrupted = interrupted
        self._ranks: list[socket.socket] = []

    def __enter__(self) -> Self:
        """Starts the binary, and returns when it is ready for its first turn."""
        with self._counting_time(), ExitStack() as resources, socket.socket(socket.AF_UNIX) as listener:
            # An abstract name leaves no file behind, and fits however long the temporary folder's path is.
            name = f"pkbench-{secrets.token_hex(16)}"
            listener.bind(f"\0{name}")
            listener.listen(self.case.processes)
            child = Child(self.plan.launch, self.plan.timeout_s, self._interrupted, {"PKBENCH_TURNS": name})
            self._child = resources.enter_context(child)
            while self.alive and len(self._ranks) < self.case.processes:
                self.alive = child.wait_for(listener)
                if self.alive and _is_ours(rank := resources.enter_context(listener.accept()[0])):
                    self._ranks.append(rank)
            self.memory_bytes = sum(report["peak_memory_bytes"] for report in self._reports())
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def take_turn(self, warm_ups: int, passes: int) -> Turn | None:
        with self._counting_time():
            self._order(warm_ups, passes)
            # Only the first rank's report is not empty.
            return next((Turn(**report) for report in self._reports() if report), None)

    def start_next_phase(self) -> None:
        with self._counting_time():
            self._order(0, 0)
            self._reports()

    def finish(self) -> Ended:
        """Ends the last phase, and waits while the binary checks its output and exits."""
        with self._counting_time():
            self._order(0, 0)
            return self._child.wait()

    def _order(self, warm_ups: int, passes: int) -> None:
        for rank in self._ranks:
            with suppress(ConnectionError):  # Reading its report finds that out too.
                rank.sendall(b"%d %d\n" % (warm_ups, passes))

    def _reports(self) -> list[dict[str, float]]:
        lines = []
        for rank in self._ranks:
            line = b""
            with suppress(ConnectionError):
                line = rank.recv(4096) if self.alive and self._child.wait_for(rank) else b""
            self.alive = line.endswith(b"\n")
            lines.append(line)
        return list(map(json.loads, lines)) if self.alive else []

    @contextmanager
    def _counting_time(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.busy_s += time.monotonic() - started


def _is_ours(connection: socket.socket) -> bool:
    """Whether the peer runs as our user. Any user of the host can reach an abstract socket."""
    _, user, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return bool(user == os.geteuid())
