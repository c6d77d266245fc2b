"""Ties a plug-in to the very libraries that it was built for.

The dynamic loader reuses a library of the same name that is already in the process. A plug-in for the system's OpenSSL
would then silently measure the binary's. A library that is asked for by its absolute path is loaded beside the other.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from pkbench.errors import BadInputError, UnavailableError
from pkbench.plugins.prefix import Prefix
from pkbench.plugins.tools import run_tool

# A process can have only one of each of these.
_RUNTIME = re.compile(r"(lib(c|m|mvec|dl|rt|util|pthread|gcc_s|stdc\+\+|gomp)|ld-linux.*)\.so\b")


def pin_libraries(original: Path, copy: Path, prefix: Prefix | None, binary: Path) -> None:
    """Rewrites `copy` to load its libraries by absolute path.

    They are looked up for `original`, which may find some beside itself.
    """
    loaded = libraries_of(binary)
    pins = {}
    for name, found in libraries_of(original).items():
        path = (prefix and prefix.library(name)) or found
        if path is None:
            raise BadInputError(f"{original.name} needs {name}, which was not found; say where it is with --prefix")
        if not ((same_name := loaded.get(name)) and same_name.samefile(path)):
            # The file's own name stays, since it is the link that an upgrade of the library keeps.
            pins[name] = path.parent.resolve() / path.name
    if not pins:
        return
    if not shutil.which("patchelf"):
        raise UnavailableError(f"install patchelf, which is needed to tie the plug-in to {', '.join(pins)}")
    direct = subprocess.run(["patchelf", "--print-needed", copy], capture_output=True, text=True).stdout.splitlines()
    for name, path in pins.items():
        # An indirect library becomes a direct one, so that its symbols are found before those of its namesake.
        change = ["--replace-needed", name] if name in direct else ["--add-needed"]
        run_tool(["patchelf", *change, path, copy], f"patchelf could not tie the plug-in to {path}")


def libraries_of(file: Path) -> dict[str, Path | None]:
    """Where the loader finds each library that the file needs, directly or not. It runs none of their code."""
    try:
        listing = subprocess.run(["ldd", file], capture_output=True, env=os.environ | {"LC_ALL": "C"}).stdout
    except OSError as error:
        raise UnavailableError(f"cannot run ldd: {error.strerror}") from None
    found = re.findall(r"^\t(\S+) => (?:not found|(.+) \(0x[0-9a-f]+\))$", os.fsdecode(listing), re.MULTILINE)
    return {name: Path(path) if path else None for name, path in found if not _RUNTIME.match(Path(name).name)}
