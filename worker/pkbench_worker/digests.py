"""Digests of files that are asked for before every run, and seldom change."""

import hashlib
from functools import lru_cache
from pathlib import Path


def file_digest(file: Path) -> str:
    """A file's SHA-256 in hex, cached until the file changes."""
    return _digest(file, file_state(file))


def file_state(file: Path) -> tuple[int, int, int] | None:
    """A value that changes when the file is written, replaced or removed."""
    try:
        facts = file.stat()
    except FileNotFoundError:
        return None
    return facts.st_ino, facts.st_size, facts.st_mtime_ns


@lru_cache
def _digest(file: Path, _state: object) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
