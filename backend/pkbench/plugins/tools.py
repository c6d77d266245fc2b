"""Runs the programs that build a plug-in."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from pkbench.errors import BadInputError, UnavailableError


def run_tool(command: Sequence[str | Path], failure: str, environment: Mapping[str, str] | None = None) -> None:
    """Runs a build tool. Its output goes to standard error as it comes, so that the user sees errors and progress."""
    try:
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment)
    except OSError as error:
        raise UnavailableError(f"cannot run {command[0]}: {error.strerror}") from None
    if ended.returncode != 0:
        raise BadInputError(failure)
