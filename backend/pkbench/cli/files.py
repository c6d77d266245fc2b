"""A command's input files, and users' text on its terminal."""

import re
import sys
from pathlib import Path
from typing import BinaryIO

from pkbench.errors import BadInputError, TooLargeError

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def open_file(name: str) -> BinaryIO:
    """Opens a file for reading, or standard input for the name -."""
    try:
        return sys.stdin.buffer if name == "-" else Path(name).open("rb")
    except OSError as error:
        raise BadInputError(f"cannot read {name}: {error.strerror}") from None


def read_file(name: str, limit_bytes: int) -> bytes:
    with open_file(name) as file:
        data = file.read(limit_bytes + 1)
    if len(data) > limit_bytes:
        raise TooLargeError(f"{name} is larger than the limit of {limit_bytes} bytes")
    return data


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise BadInputError(f"cannot write {path}: {error.strerror}") from None


def printable(text: str) -> str:
    """The text without control characters, so that users' text cannot steer the terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)
