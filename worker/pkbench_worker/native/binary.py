"""The native binary as it is on disk now: its plug-ins, its catalogue, and the name of its build."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from pkbench.catalogue.describe import describe
from pkbench.machines.schemas import BuildOut
from pkbench.plugins.pinning import libraries_of
from pkbench.plugins.store import is_shipped
from pkbench_worker.digests import file_state


class Binary:
    def __init__(self, path: Path, added: Mapping[str, Path] = {}) -> None:
        """`added` has the operator's plug-ins, which are no part of the build."""
        self.path = path
        bundled = {file.stem: file for file in sorted(path.parent.glob("plugins/*.so"))}
        self.plugins = bundled | dict(added)
        self.files = [path, *sorted(path.parent.glob("pkbench-*.so")), *bundled.values()]
        # An upgrade of a shared library makes another build too, which the worker must describe again.
        libraries = {library for file in self.files for library in libraries_of(file).values() if library}
        self._states = {file: file_state(file) for file in (*self.files, *libraries)}
        self.added = added
        self._shipped = {name for name, file in added.items() if is_shipped(file)}
        self.catalogue = describe(path, added)
        # The same bytes with other shared libraries are another build.
        versions = [plugin.library for plugin in self.catalogue.plugins if plugin.name in bundled]
        digest = hashlib.sha256(f"{self.catalogue.build.model_dump_json()} {versions}".encode())
        for part in self.files:
            digest.update(part.read_bytes())
        self.build = BuildOut(id=digest.hexdigest()[:16], **self.catalogue.build.model_dump())

    @property
    def replaced(self) -> bool:
        return any(file_state(file) != state for file, state in self._states.items())

    def plugins_for(self, implementation: str | None) -> dict[str, str]:
        """The added plug-ins that a case may load: its own, and those shipped with pkbench, which may check its output.

        It loads no others, since a fault in one plug-in must not fail the cases of another.
        """
        usable = {plugin.name for plugin in self.catalogue.plugins if not plugin.unavailable}
        wanted = self._shipped & usable | {implementation}
        return {name: str(file) for name, file in self.added.items() if name in wanted}
