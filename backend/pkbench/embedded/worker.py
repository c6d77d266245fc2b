"""The instance's own worker, as a child process."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from pkbench import slurm
from pkbench.embedded.supervised import Supervised
from pkbench.settings import Settings

# Run by name, never imported: the backend knows the worker only by this and by its task's name.
WORKER_COMMAND = [sys.executable, "-P", "-m", "pkbench_worker"]
# What the worker prints once it has registered its machine and takes jobs.
READY_LINE = "ready for experiments"


def become_worker(*arguments: str) -> NoReturn:
    Settings()  # A bad setting is reported here, like any command's.
    command = [*WORKER_COMMAND, *arguments]
    slurm.leave_login_node(command)
    os.execv(command[0], command)


def start_worker(database_url: str, broker_url: str, log: Path) -> Supervised:
    environment = os.environ | {"PKBENCH_DATABASE_URL": database_url, "PKBENCH_BROKER_URL": broker_url}
    # If the instance is killed, the database dies too, and so a job could not be handed back. Its lease will expire.
    ending = {"stop_by": signal.SIGTERM, "if_orphaned": signal.SIGKILL}
    return Supervised("The worker", WORKER_COMMAND, log, **ending, grace_s=5, env=environment)
