"""Shared objects for the tests to add."""

import subprocess
from pathlib import Path

from pkbench.paths import NATIVE_BINARY, PLUGIN_SOURCES


def shared_object(path: Path, source: str, *flags: object) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["cc", "-shared", "-fPIC", f"-I{PLUGIN_SOURCES}", "-o", path, "-xc", "-", *map(str, flags)]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def around_openssl(path: Path, source_name: str, *flags: str) -> Path:
    source = (Path(__file__).parent / source_name).read_text()
    wrapped = NATIVE_BINARY.parent / "plugins/openssl.so"
    return shared_object(path, source, *flags, f'-DWRAPPED="{wrapped}"', "-ldl")


def faulty(folder: Path, fault: str) -> Path:
    return around_openssl(folder / f"{fault}.so", "faulty.c", f'-DFAULT="{fault}"')
