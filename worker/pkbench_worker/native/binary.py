"""The native binary as it is on disk now: its catalogue, and the name of its build."""

import hashlib
from pathlib import Path

from pkbench.catalogue.describe import describe
from pkbench.machines.schemas import BuildOut
from pkbench_worker.digests import file_state


class Binary:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files = [path, *sorted(path.parent.glob("pkbench-*.so"))]
        self.catalogue = describe(path)
        self._state = file_state(path)
        # The same bytes with another OpenSSL or GMP are another build.
        digest = hashlib.sha256(self.catalogue.build.model_dump_json().encode())
        for part in self.files:
            digest.update(part.read_bytes())
        self.build = BuildOut(id=digest.hexdigest()[:16], **self.catalogue.build.model_dump())

    @property
    def replaced(self) -> bool:
        return file_state(self.path) != self._state
