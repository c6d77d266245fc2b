"""The data folder, which one instance at a time may use, and through which clients find that instance."""

import fcntl
import hashlib
import json
import os
import shutil
import socket
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from pkbench import slurm
from pkbench.errors import BadInputError, UnavailableError

_HANDOVER_S = 120


class Announcement(NamedTuple):
    """How to reach a running instance."""

    address: str
    # For links that other people follow.
    shared_address: str
    # Of its private servers.
    database_url: str | None
    broker_url: str | None
    # The only one on which those addresses hold. An earlier release does not say.
    host: str | None = None
    login_required: bool | None = None


class AlreadyRunningError(BadInputError):
    def __init__(self, folder: Path, running: Announcement) -> None:
        super().__init__(f"pkbench is already running at {running.address}, with the data in {folder}")
        self.running = running


class DataDir:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.postgres = path / "postgres"
        self.join = path / "join"
        self.logs = path / "logs"
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.logs.mkdir(exist_ok=True)
        except OSError as error:
            raise BadInputError(f"cannot use {path}: {error.strerror}", "PKBENCH_DATA_DIR") from None

    @contextmanager
    def owned(self) -> Iterator[int]:
        """Yields the lock's descriptor. Servers that inherit it keep the next instance out until they have ended."""
        with (self.path / "instance.lock").open("a") as lock:
            deadline = time.monotonic() + _HANDOVER_S
            while not _try_lock(lock, fcntl.LOCK_EX):
                if running := self.running():
                    raise AlreadyRunningError(self.path, running)
                if time.monotonic() > deadline:
                    raise UnavailableError(f"another pkbench holds {self.path} and neither starts nor stops")
                time.sleep(0.05)
            yield lock.fileno()

    @contextmanager
    def announced(self, announcement: Announcement) -> Iterator[None]:
        """It counts only while its file is locked, so a killed instance leaves no stale one."""
        draft = self.path / "address.new"
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            json.dump(announcement, file)
            file.flush()
            draft.replace(self.path / "address")
            yield

    def running(self) -> Announcement | None:
        try:
            with (self.path / "address").open() as file:
                running = None if _try_lock(file, fcntl.LOCK_SH) else Announcement(*json.load(file))
        except FileNotFoundError:
            return None
        # A cluster's hosts share their homes. Elsewhere, another name is more likely a host that was renamed.
        if running and slurm.job_id() and running.host not in (None, socket.gethostname()):
            raise BadInputError(
                f"{self.path} is in use on {running.host}; from a Slurm job, `measure` needs --export or --server, "
                "and `worker` needs PKBENCH_SECRETS_DIR"
            )
        return running

    @contextmanager
    def clients(self, *, alone: bool) -> Iterator[None]:
        """Each local client holds this shared. An instance started for one of them waits to hold it alone."""
        with (self.path / "clients.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
            yield

    @contextmanager
    def sockets(self) -> Iterator[Path]:
        """Not inside the data folder, since a socket's path is limited to 107 bytes."""
        name = hashlib.sha256(bytes(self.path.resolve())).hexdigest()[:16]
        folder = Path(f"/tmp/pkbench-{os.geteuid()}-{name}")
        folder.mkdir(mode=0o700, exist_ok=True)
        facts = folder.lstat()
        if facts.st_uid != os.geteuid() or facts.st_mode != stat.S_IFDIR | 0o700:
            raise UnavailableError(f"{folder} must be a folder of yours with mode 0700; remove it")
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
