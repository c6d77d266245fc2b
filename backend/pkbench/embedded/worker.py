"""The instance's own worker, as a child process."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from pkbench import processes
from pkbench.embedded.servers import wait_until_ready
from pkbench.settings import Settings

# Run by name, never imported: the backend knows the worker only by this and by its task's name.
WORKER_COMMAND = [sys.executable, "-P", "-m", "pkbench_worker"]
# What the worker prints once it has registered its machine and takes jobs.
READY_LINE = "ready for experiments"


def become_worker(*arguments: str) -> NoReturn:
    Settings()  # A bad setting is reported here, like any command's.
    os.execv(WORKER_COMMAND[0], [*WORKER_COMMAND, *arguments])


class LocalWorker:
    def __init__(self, database_url: str, broker_url: str, log: Path) -> None:
        self._environment = os.environ | {"PKBENCH_DATABASE_URL": database_url, "PKBENCH_BROKER_URL": broker_url}
        self._log = log
        log.write_bytes(b"")
        self._process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        # SIGKILL, because the database dies with it and so a job could not be handed back. Its lease will expire.
        with self._log.open("ab") as output:
            return processes.spawn(WORKER_COMMAND, signal.SIGKILL, env=self._environment, stdout=output, stderr=output)

    def wait_until_ready(self) -> None:
        wait_until_ready("The worker", self._process, self._log, lambda: READY_LINE.encode() in self._log.read_bytes())

    def restart_if_ended(self) -> None:
        if self._process.poll() is not None:
            self._process = self._start()

    def stop(self) -> None:
        processes.stop(self._process, grace_s=5)
