"""One experiment at a time on a host, whichever user or installation it belongs to."""

import fcntl
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def host_lock(path: Path, stopping: threading.Event) -> Iterator[bool]:
    """Waits for the lock, and yields False if the worker is stopped first."""
    # Only for reading, and created only if missing: another user's file in /tmp allows no more.
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL)
        os.fchmod(descriptor, 0o444)
    except FileExistsError:
        descriptor = os.open(path, os.O_RDONLY)
    try:
        held = False
        while not held and not stopping.is_set():
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                held = True
            except BlockingIOError:
                stopping.wait(0.2)
        yield held
    finally:
        os.close(descriptor)
