"""What the private servers share."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from pkbench.errors import UnavailableError

# Debian keeps PostgreSQL's server programs off PATH.
DEBIAN_POSTGRES = Path("/usr/lib/postgresql")
_START_TIMEOUT_S = 120


def find_program(name: str) -> Path:
    debian = sorted(DEBIAN_POSTGRES.glob("*/bin"), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *map(str, debian)]))
    if found is None:
        raise UnavailableError(f"{name} is not installed; `pkbench doctor` says how to install it")
    return Path(found)


def wait_until_ready(name: str, server: subprocess.Popen[bytes], log: Path, ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _START_TIMEOUT_S
    while not ready():
        if server.poll() is not None or time.monotonic() > deadline:
            last_lines = "\n".join(log.read_text(errors="replace").splitlines()[-10:])
            raise UnavailableError(f"{name} did not start. The end of {log}:\n{last_lines}")
        time.sleep(0.02)
