"""The native binary as it is on disk now: its catalogue, and the name of its build."""

import hashlib
from pathlib import Path

from pkbench.catalogue.describe import describe
from pkbench.machines.schemas import BuildOut


class Binary:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.catalogue = describe(path)
        self._version = self._file_version()
        # The same bytes with another OpenSSL or GMP are another build.
        digest = hashlib.sha256(self.catalogue.build.model_dump_json().encode())
        for part in (path, *sorted(path.parent.glob("pkbench-*.so"))):
            digest.update(part.read_bytes())
        self.build = BuildOut(id=digest.hexdigest()[:16], **self.catalogue.build.model_dump())

    @property
    def replaced(self) -> bool:
        return self._file_version() != self._version

    def _file_version(self) -> tuple[int, int, int] | None:
        try:
            facts = self.path.stat()
        except FileNotFoundError:
            return None
        return facts.st_ino, facts.st_size, facts.st_mtime_ns
