"""A program's folder, copied so that one case can write in it while others run."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pkbench_worker.sampling import CaseError

_MOST_MIB = 512


@contextlib.contextmanager
def private_copy(folder: Path, cache: Path) -> Iterator[Path]:
    """A temporary copy of a folder in `cache`, without git's files or the data folder that holds `cache`."""
    left_bytes = _MOST_MIB * 2**20
    failed = "with a set-up step, cases that run at once each need a copy of their folder"

    def is_unwanted(path: Path) -> bool:
        return path.name == ".git" or path.resolve() in (cache.resolve(), cache.parent.resolve())

    def copy(source: str, target: str) -> None:
        nonlocal left_bytes
        if not Path(source).is_file():
            return
        if (left_bytes := left_bytes - Path(source).stat().st_size) < 0:
            raise CaseError(f"{failed}, and this one has more than {_MOST_MIB} MiB; use interleave: runs")
        shutil.copy2(source, target)

    def unwanted(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if is_unwanted(Path(parent, name))]

    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="copy-", dir=cache, ignore_cleanup_errors=True) as own:
        try:
            shutil.copytree(folder, own, symlinks=True, ignore=unwanted, copy_function=copy, dirs_exist_ok=True)
        except OSError as error:
            raise CaseError(f"{failed}, which failed: {str(error)[:300]}") from None
        yield Path(own)
