"""Writes what this version offers and stores to tests/releases/VERSION: python -m scripts.freeze_release."""

import json
import socket
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import Engine, text

from pkbench import __version__, paths
from pkbench.access import tokens
from pkbench.access.models import Role
from pkbench.api.app import describe_app
from pkbench.redaction import TOKEN_PREFIX
from tests.gated_program import register_worker
from tests.lab import Lab
from tests.releases.interface import TOKEN, other_names

_MACHINE = "sample"
_SPEC = {
    "name": "Skalierung, größer",
    "notes": "Real timings, kept to test that later versions open them.",
    "tags": ["release"],
    "sweeps": [
        {"algorithm": "ec-elgamal", "key_bits": 64, "processes": 2},
        {"algorithm": "rsa", "key_bits": 128, "threads": 2},
    ],
    "message_length": 16,
    "rounds": 6,
}
_TIMINGS = "size,threads,time_ms\n1,1,4\n1,2,3\n"


def _fill(lab: Lab, programs: Path) -> None:
    """One experiment of each kind, and one that waits."""
    server = lab.server
    with lab.worker(_MACHINE, programs_dir=programs):
        server.measure(_SPEC)
        gate = {"base": "base", "head": "doubled", "branch": "main", "ci_url": "https://ci.example/1"}
        server.wait(server.api.post("/gates", params=gate, json={"algorithm": "worker"}).raise_for_status().json())
        server.measure({"algorithm": "worker", "options": {"revision": "broken"}, "rounds": 1})
    server.api.post("/import", params={"name": "Made-up timings"}, content=_TIMINGS).raise_for_status()
    server.submit(_SPEC)


def _anonymise(engine: Engine, scratch: Path) -> None:
    """A case's command names folders and the host."""
    private = {
        str(scratch): "/srv",
        str(paths.NATIVE_BINARY.parent): "/opt/pkbench",
        f'"{socket.gethostname()}"': f'"{_MACHINE}"',
    }
    with engine.begin() as connection:
        for old, new in private.items():
            words = {"old": old, "new": new}
            connection.execute(text("UPDATE cases SET launch = replace(launch::text, :old, :new)::jsonb"), words)
            for table in ("cases", "experiments"):
                connection.execute(text(f"UPDATE {table} SET error = replace(error, :old, :new)"), words)


def freeze(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, Lab(Path(scratch), log_level="warning") as lab:
        register_worker(programs := Path(scratch, "programs"))
        _fill(lab, programs)
        _anonymise(lab.engine, Path(scratch))
        folder.mkdir()
        with lab.sessions() as db, patch("secrets.token_hex", return_value=TOKEN.removeprefix(TOKEN_PREFIX)):
            tokens.create(db, "reader", Role.READ)
        lab.server.cli("backup", folder / "backup.dump").check_returncode()
        export = lab.server.api.get("/export")
        (folder / "export.json").write_bytes(export.content)
        for name in ("results.csv", "samples.csv"):
            table = lab.server.api.get(f"/experiments/{export.json()['experiments'][0]['id']}/{name}")
            (folder / name).write_bytes(table.content)
    (folder / "openapi.json").write_text(json.dumps(describe_app().openapi(), indent=1) + "\n")
    (folder / "names.txt").write_text("".join(f"{line}\n" for line in sorted(other_names())))


if __name__ == "__main__":
    release = Path(__file__).resolve().parents[1] / "tests/releases" / __version__
    if release.exists():
        sys.exit(f"{__version__} is frozen already; raise the version first")
    freeze(release)
