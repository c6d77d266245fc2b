"""Compiles C and C++ plug-ins: a user's file, and our own source for OpenSSL."""

import os
import shlex
import shutil
from pathlib import Path

from pkbench import paths
from pkbench.errors import BadInputError, UnavailableError
from pkbench.plugins.prefix import Prefix
from pkbench.plugins.tools import run_tool

SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
# A file that includes the header gets the library.
_LIBRARIES = {"/gmpxx.h": "-lgmpxx", "/gmp.h": "-lgmp", "/openssl/opensslconf.h": "-lcrypto"}


def compile_file(source: Path, prefix: Prefix | None, work: Path) -> Path:
    """Compiles a C or C++ file into a shared object in `work`, and returns that."""
    is_c = source.suffix == ".c"
    compiler = _compiler("CC", ("cc", "gcc"), prefix) if is_c else _compiler("CXX", ("c++", "g++"), prefix)
    flags = ["-O2", "-fPIC", "-fvisibility=hidden", f"-I{paths.PLUGIN_SOURCES}", *([] if is_c else ["-std=c++20"])]
    flags += [f"-I{folder}" for folder in prefix.include_folders] if prefix else []
    flags += _words("CFLAGS")
    unit, headers, result = work / "plugin.o", work / "plugin.d", work / "plugin.so"
    run_tool([*compiler, *flags, "-MD", "-MF", headers, "-c", source, "-o", unit], f"{source.name} does not compile")

    included = headers.read_text(errors="replace")
    linking = ["-shared", "-Wl,--no-undefined", "-Wl,--exclude-libs,ALL"]
    for folder in prefix.library_folders if prefix else []:
        linking += [f"-L{folder}", "-Xlinker", f"-rpath={folder}"]
    libraries = [*_words("LDFLAGS"), *(flag for header, flag in _LIBRARIES.items() if header in included), "-lm"]
    failure = f"{source.name} does not link; name further libraries in LDFLAGS, as in LDFLAGS=-lsodium"
    run_tool([*compiler, *flags, *linking, unit, *libraries, "-o", result], failure)
    return result


def compile_openssl(prefix: Prefix, work: Path) -> Path:
    # Without these, the compiler would quietly take its own OpenSSL.
    has_header = any((folder / "openssl/core_names.h").is_file() for folder in prefix.include_folders)
    if not has_header or not (prefix.library("libcrypto.so") or prefix.library("libcrypto.a")):
        raise BadInputError(
            f"{prefix.root} lacks the headers or the libcrypto.so of OpenSSL 3 or later; "
            "a system's are in libssl-dev or openssl-devel",
            "--prefix",
        )
    unit = work / "openssl.cpp"
    parts = sorted((paths.PLUGIN_SOURCES / "openssl").glob("*.cpp"))
    unit.write_text("".join(f'#include "openssl/{part.name}"\n' for part in parts))
    return compile_file(unit, prefix, work)


def _compiler(variable: str, names: tuple[str, ...], prefix: Prefix | None) -> list[str]:
    """The compiler's command: from `variable`, else that of a prefix with a C library such as /usr, else from PATH."""
    if given := _words(variable):
        return given
    candidates = list(names)
    if prefix and (prefix.root / "include/stdio.h").exists():
        candidates[:0] = [f"{prefix.root}/bin/{name}" for name in names]
    if found := next(filter(None, map(shutil.which, candidates)), None):
        return [found]
    raise UnavailableError(f"there is no compiler: install {names[-1]}, or name one in {variable}")


def _words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise BadInputError(str(error), variable) from None
