"""The folder that a library is installed under, such as /usr or /opt/openssl-3.5."""

import platform
from dataclasses import dataclass
from pathlib import Path

# Debian and its relatives keep what depends on the processor in folders of this name.
_MULTIARCH = f"{platform.machine()}-linux-gnu"


@dataclass(frozen=True)
class Prefix:
    root: Path

    @property
    def include_folders(self) -> list[Path]:
        return self._existing("include", f"include/{_MULTIARCH}")

    @property
    def library_folders(self) -> list[Path]:
        return self._existing(f"lib/{_MULTIARCH}", "lib64", "lib")

    def library(self, file_name: str) -> Path | None:
        return next((folder / file_name for folder in self.library_folders if (folder / file_name).is_file()), None)

    def _existing(self, *names: str) -> list[Path]:
        return [self.root / name for name in names if (self.root / name).is_dir()]
