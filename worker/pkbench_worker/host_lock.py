"""One experiment at a time on a host, whichever user or installation it belongs to."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pkbench.errors import BadInputError


@contextmanager
def host_lock(path: Path) -> Iterator[bool]:
    """Takes the host's lock without waiting, and yields False if another process has it."""
    descriptor = _open(path)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held = True
        except BlockingIOError:
            held = False
        yield held
    finally:
        os.close(descriptor)


def _open(path: Path) -> int:
    # Only for reading, and created only if missing: another user's file in /tmp allows no more.
    try:
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL)
        except FileExistsError:
            return os.open(path, os.O_RDONLY)
        os.fchmod(descriptor, 0o444)
        return descriptor
    except OSError as error:
        raise BadInputError(f"cannot open {path}: {error.strerror}", "PKBENCH_LOCK_FILE") from None
