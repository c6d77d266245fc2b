"""What a build reads outside its checkout, so that one made from other inputs is never used."""

import contextlib
import glob
import hashlib
import itertools
import json
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from pkbench_worker.digests import file_digest
from pkbench_worker.sampling import CaseError

# Compilers that make and its like call without the command naming them.
_TOOLS = ("cc", "c++", "gcc", "g++", "clang", "clang++", "gfortran", "mpicc", "mpicxx", "mpifort", "go", "rustc")
_VARIABLES = re.compile(r"CC|CXX|FC|\w*FLAGS|LDLIBS|\w*CPATH|\w*(INCLUDE|LIBRARY|PKG_CONFIG|CMAKE_PREFIX)_PATH")
# A file with one of these suffixes that changes during a build was not written by it: somebody edited it meanwhile.
_SOURCES = {".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".f", ".f90", ".go", ".rs", ".sh", ".py", ".mk"}
_NO_FILES = tuple(map(Path, ("/dev", "/proc", "/sys")))
_MOST_FOUND = 2000
_SEARCHED_BYTES = 2**18
_PATH_IN_WORD = re.compile(r"(?:^(?:-[A-Za-z]+|@)?|[=:,<>])(~?/[^:,;]+)")
_NAME_IN_TEXT = re.compile(r"[\w./+-]+")


@dataclass(frozen=True)
class Stamp:
    """The digests of a finished build's inputs, kept beside it. They are by path, or by $NAME for a variable."""

    digests: dict[str, str]
    # Files that the build's command names and that it wrote itself, such as a log.
    written: list[str]

    @classmethod
    def of_build(cls, before: dict[str, str], after: dict[str, str], declared: Iterable[Path]) -> Self:
        changed = {name for name, _ in before.items() ^ after.items()} - set(map(str, declared))
        written = sorted(name for name in changed if name not in before or Path(name).suffix.lower() not in _SOURCES)
        return cls({name: digest for name, digest in before.items() if name not in written}, written)

    @classmethod
    def read(cls, file: Path) -> Self | None:
        try:
            return cls(**json.loads(file.read_text()))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, file: Path) -> None:
        file.write_text(json.dumps(asdict(self)))

    def holds_for(self, digests: dict[str, str]) -> bool:
        return self.digests == {name: digest for name, digest in digests.items() if name not in self.written}

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.digests, sort_keys=True).encode()).hexdigest()


class BuildInputs:
    def __init__(self, command: Sequence[str], declared: Sequence[str], home: Path, ignored: Sequence[Path]) -> None:
        """`declared` is relative to `home`. The folders in `ignored` are left out of any folder that holds them."""
        self._command, self._declared, self._home = command, declared, home
        self._ignored = [*_NO_FILES, *ignored]

    def declared(self) -> list[Path]:
        files: list[Path] = []
        for entry in self._declared:
            named = self._home / Path(entry).expanduser()
            matches = glob.glob(str(Path(entry).expanduser()), root_dir=self._home, recursive=True)  # noqa: PTH207
            if not (paths := [named] if named.exists() else [self._home / one for one in matches]):
                raise CaseError(f"source.depends_on: there is no {entry}")
            files += (file for path in paths for file in self._files_in(path))
        return files

    def digests(self) -> dict[str, str]:
        if not self._command:
            return {}
        words = [os.path.expandvars(word) for word in self._command]
        words += [piece for word in words for piece in _pieces(word)]
        tools = {Path(path) for name in {*_TOOLS, *words} if "/" not in name and (path := shutil.which(name))}
        named = self._with_what_they_name([*self.declared(), *self._named_in(words)])
        variables = {name for word in self._command for name in re.findall(r"\$\{?(\w+)", word)}
        found = {
            f"${name}": hashlib.sha256(os.fsencode(value)).hexdigest()
            for name, value in os.environ.items()
            if _VARIABLES.fullmatch(name) or name in variables - {"PWD", "OLDPWD"}
        }
        for file in named | tools:
            with contextlib.suppress(OSError):
                found[str(file)] = file_digest(file)
        return found

    def _named_in(self, words: Iterable[str]) -> Iterator[Path]:
        """The files under the paths in a command's words. A folder of very many is the system's, and is left out."""
        for name in {name for word in words for name in _PATH_IN_WORD.findall(word)}:
            files = list(itertools.islice(self._files_in(Path(name).expanduser()), _MOST_FOUND + 1))
            yield from files if len(files) <= _MOST_FOUND else []

    def _with_what_they_name(self, files: list[Path]) -> set[Path]:
        """The files and those that they name, such as a harness's header or the source that a script compiles."""
        found, most = set(files), len(files) + _MOST_FOUND
        while files and len(found) < most:
            file = files.pop()
            for name in sorted(_names_in(file)):
                for path in (Path(os.path.normpath(f"{file.parent}/{name}")), Path("/", name)):
                    if path not in found and self._is_file(path):
                        found.add(path)
                        files.append(path)
        return found

    def _files_in(self, path: Path) -> Iterator[Path]:
        if self._is_file(path):
            yield path
        for folder, below, names in path.walk():
            below[:] = sorted(name for name in below if name != ".git" and folder / name not in self._ignored)
            yield from filter(self._is_file, (folder / name for name in sorted(names)))

    def _is_file(self, path: Path) -> bool:
        return os.path.isfile(path) and not any(map(path.is_relative_to, _NO_FILES))  # noqa: PTH113


def _pieces(word: str) -> list[str]:
    """The words within an argument, which may be a whole line for a shell."""
    try:
        return list(shlex.shlex(word, posix=True, punctuation_chars=True)) + shlex.split(word)
    except ValueError:
        return word.split()


def _names_in(file: Path) -> set[str]:
    """Whatever could be a file's name in this file, if it is short and is text."""
    try:
        data = file.read_bytes() if file.stat().st_size <= _SEARCHED_BYTES else b""
    except OSError:
        return set()
    names = [] if b"\0" in data else _NAME_IN_TEXT.findall(data.decode(errors="replace"))
    return {name for name in names if re.search(r"\w[./]\w", name)}
