"""Shared objects for the tests to add."""

import subprocess
from pathlib import Path

from pkbench.paths import NATIVE_BINARY, PLUGIN_SOURCES


def shared_object(path: Path, source: str, *flags: object) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["cc", "-shared", "-fPIC", f"-I{PLUGIN_SOURCES}", "-o", path, "-xc", "-", *map(str, flags)]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def faulty(folder: Path, fault: str) -> Path:
    source = (Path(__file__).parent / "faulty.c").read_text()
    wrapped = NATIVE_BINARY.parent / "plugins/openssl.so"
    return shared_object(folder / f"{fault}.so", source, f'-DFAULT="{fault}"', f'-DWRAPPED="{wrapped}"', "-ldl")
