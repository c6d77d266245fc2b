"""A child of the instance that is started again whenever it has ended."""

import logging
import signal
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

from pkbench import processes
from pkbench.embedded.servers import wait_until_ready

log = logging.getLogger(__name__)


class Supervised:
    """Use it from the main thread, since a child ends with the thread that started it."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        log_file: Path,
        *,
        stop_by: signal.Signals,
        if_orphaned: signal.Signals,
        grace_s: float,
        **options: Any,
    ) -> None:
        self._name, self._command, self._log_file, self._options = name, command, log_file, options
        self._stop_by, self._if_orphaned, self._grace_s = stop_by, if_orphaned, grace_s
        log_file.write_bytes(b"")
        self.process = self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        processes.stop(self.process, self._grace_s, first=self._stop_by)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._log_file.open("ab") as output:
            return processes.spawn(self._command, self._if_orphaned, stdout=output, stderr=output, **self._options)

    def wait_until(self, ready: Callable[[], bool]) -> None:
        wait_until_ready(self._name, self.process, self._log_file, ready)

    def restart_if_ended(self) -> None:
        if (code := self.process.poll()) is not None:
            log.warning("%s ended with status %s, and is started again; see %s", self._name, code, self._log_file)
            self.process = self._start()
