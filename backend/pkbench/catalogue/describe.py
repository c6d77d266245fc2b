"""Asks a binary for its catalogue."""

import json
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pkbench.catalogue.schema import Catalogue
from pkbench.errors import UnavailableError

_TIMEOUT_S = 60
# The binary gives up on a plug-in that hangs a little sooner.
_TIMEOUT_PER_PLUGIN_S = 6


def describe(binary: Path, plugins: Mapping[str, Path] = {}) -> Catalogue:
    """The binary's catalogue, with these plug-ins beside the bundled ones. A broken one is listed as unavailable."""
    request = json.dumps({"command": "describe", "plugins": {name: str(path) for name, path in plugins.items()}})
    timeout_s = _TIMEOUT_S + _TIMEOUT_PER_PLUGIN_S * len(plugins)
    try:
        answer = subprocess.run(
            [binary], input=request, capture_output=True, text=True, errors="replace", timeout=timeout_s
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnavailableError(f"cannot run {binary}: {error}") from None
    if answer.returncode != 0:
        raise UnavailableError(f"{binary} cannot describe itself: {answer.stderr.strip()}")
    return Catalogue.model_validate_json(answer.stdout.partition("\n")[0])
