"""Asks a binary for its catalogue."""

import subprocess
from pathlib import Path

from pkbench.catalogue.schema import Catalogue
from pkbench.errors import UnavailableError


def describe(binary: Path) -> Catalogue:
    try:
        answer = subprocess.run([binary], input='{"command": "describe"}', capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnavailableError(f"cannot run {binary}: {error}") from None
    if answer.returncode != 0:
        raise UnavailableError(f"{binary} cannot describe itself: {answer.stderr.strip()}")
    return Catalogue.model_validate_json(answer.stdout.splitlines()[0])
