"""Writes what this version offers and stores to tests/releases/VERSION: python -m scripts.freeze_release."""

import json
import platform
import shutil
import socket
import subprocess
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
from tests.planted_history import BROKEN, PlantedHistory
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
_SIGNATURES = {
    "algorithm": ["ecdsa", "ml-dsa"],
    "message_length": 4,
    "threads": 2,
    "rounds": 6,
    "options": {"placement": "spread"},
}
_HARNESS = Path(__file__).resolve().parents[1] / "tests/backend/harnesses/hyperfine.json"
_TIMINGS = "size,threads,time_ms\n1,1,4\n1,2,3\n"


def _fill(lab: Lab, programs: Path, plugin: Path) -> None:
    """One experiment of each kind, and one that waits."""
    server = lab.server
    first, *_ = PlantedHistory(programs).commits([100, 100, BROKEN, 100, 120, 120])
    server.cli("plugins", "add", plugin, "--as", "frozen", plugins_dir=programs / "plugins").check_returncode()
    with lab.worker(_MACHINE, programs_dir=programs, plugins_dir=programs / "plugins"):
        server.measure(_SPEC)
        gate = {"base": "base", "head": "doubled", "branch": "main", "ci_url": "https://ci.example/1"}
        server.wait(server.api.post("/gates", params=gate, json={"algorithm": "worker"}).raise_for_status().json())
        server.measure({"algorithm": "worker", "options": {"revision": "broken"}, "rounds": 1})
        server.measure(_SIGNATURES)
        server.measure({"algorithm": "rsa", "key_bits": 256, "implementation": "frozen", "rounds": 1})
        server.cli("track", "--algorithm", "planted", "--rounds", "1", "--range", f"{first}..main").check_returncode()
        server.cli("bisect", "--algorithm", "planted", "--good", "main~2", "--bad", "main~1").check_returncode()
    [change] = server.get("/trends/planted")["changes"]
    server.api.put("/change-reviews", json=change | {"decision": "confirmed"}).raise_for_status()
    labels = {"commit": first, "branch": "main", "machine": "runner"}
    server.api.post("/import", params=labels, content=_HARNESS.read_bytes()).raise_for_status()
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


def _freeze_plugin(folder: Path) -> Path:
    """Copies the header and the example, and builds the shared object that later versions must load."""
    source, built = folder / "plugin.c", folder / f"plugin-{platform.machine()}.so"
    shutil.copy(paths.PLUGIN_SOURCES / "pkbench_plugin.h", folder)
    shutil.copy(paths.EXAMPLE_PLUGIN, source)
    compile_ = ["cc", "-O2", "-s", "-shared", "-fPIC", "-I.", "-o", built.name, source.name, "-lgmp"]
    subprocess.run(compile_, cwd=folder, check=True)
    # Only replacing the toolchain's path also wipes its text from the file.
    for change in (["--set-rpath", "."], ["--remove-rpath"]):
        subprocess.run(["patchelf", *change, built], check=True)
    return built


def freeze(folder: Path) -> None:
    folder.mkdir()
    plugin = _freeze_plugin(folder)
    with tempfile.TemporaryDirectory() as scratch, Lab(Path(scratch), log_level="warning") as lab:
        register_worker(programs := Path(scratch, "programs"))
        _fill(lab, programs, plugin)
        _anonymise(lab.engine, Path(scratch))
        with lab.sessions() as db, patch("secrets.token_hex", return_value=TOKEN.removeprefix(TOKEN_PREFIX)):
            tokens.create(db, "reader", Role.READ)
        lab.server.cli("backup", folder / "backup.dump").check_returncode()
        export = lab.server.api.get("/export")
        (folder / "export.json").write_bytes(export.content)
        for name in ("results.csv", "samples.csv"):
            table = lab.server.api.get(f"/experiments/{export.json()['experiments'][0]['id']}/{name}")
            (folder / name).write_bytes(table.content)
        (folder / "trend.json").write_bytes(lab.server.api.get("/trends/planted").content)
    (folder / "openapi.json").write_text(json.dumps(describe_app().openapi(), indent=1) + "\n")
    (folder / "names.txt").write_text("".join(f"{line}\n" for line in sorted(other_names())))


if __name__ == "__main__":
    release = Path(__file__).resolve().parents[1] / "tests/releases" / __version__
    if release.exists():
        sys.exit(f"{__version__} is frozen already; raise the version first")
    freeze(release)
