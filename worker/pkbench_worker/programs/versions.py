"""Digests of what a case ran, so that samples of two versions are never pooled and no history joins them."""

import contextlib
import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from pkbench_worker.digests import file_digest
from pkbench_worker.programs.manifest import Manifest

_SCRIPTS = (".py", ".sh", ".pl", ".rb", ".js", ".jl", ".R", ".lua", ".jar")
# The fields that can change a time while the program stays the same.
_RECIPE: dict[str, bool | set[str]] = {
    **dict.fromkeys(["command", "environment", "stdin", "setup", "mpi", "bind", "time", "phases", "items"], True),
    "source": {"build", "submodules"},
}


def program_file(command: list[str], folder: Path, *, beside_setup: bool) -> Path | None:
    """The program, or its script. A later argument that is a file may be the program's own output.

    With a set-up step, the first argument counts only if it has a script's suffix, since that step may write it.
    """
    script = [word for word in command[1:2] if not beside_setup or word.endswith(_SCRIPTS)]
    named = [folder / word for word in command[:1] + script if len(word) < 200]
    on_path = shutil.which(command[0]) if command else None
    return next((path for path in named if path.is_file()), Path(on_path) if on_path else None)


def version_of(manifest: Manifest, file: Path | None) -> str:
    """A digest of the command and its program, which stands in for a commit where there is no repository."""
    return _digest(repr((manifest.command, manifest.environment)), [file])


def inputs_digest(manifest: Manifest, build_inputs: str, files: Sequence[Path | None]) -> str:
    """A digest of all that a time depends on, except the version and the case's own values."""
    return _digest(manifest.model_dump_json(include=_RECIPE, exclude_defaults=True) + build_inputs, files)


def _digest(text: str, files: Sequence[Path | None]) -> str:
    digest = hashlib.sha256(text.encode())
    for file in files:
        # The run itself says what is wrong with a file that cannot be read.
        with contextlib.suppress(OSError):
            digest.update(file_digest(file).encode() if file and file.is_file() else b"")
    return digest.hexdigest()
