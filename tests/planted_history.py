"""A registered program whose commits are as slow as a test or a benchmark plants them."""

from collections.abc import Iterable
from pathlib import Path

from tests.gated_program import git

BROKEN = None
# It prints its time instead of taking it, so that tests are quick and have no noise.
_MANIFEST = r"""
name: planted
command: [sh, bench.sh, "{threads}"]
time: {pattern: 'took (\S+) ms', unit: ms}
check: {pattern: 'sum (\d+)'}
source:
  git: repository
  build:
    - sh
    - -c
    - |
      git rev-parse HEAD >> "$0/builds.log"
      while test -e "$0/$(git rev-parse HEAD).held"; do sleep 0.1; done
      test -f bench.sh
    - "{manifest_folder}"
"""


class PlantedHistory:
    def __init__(self, programs: Path, name: str = "planted") -> None:
        self.folder = programs / name
        self.repository = self.folder / "repository"
        self.repository.mkdir(parents=True)
        git(self.repository, "init", "--quiet", "--initial-branch=main")
        (self.folder / "manifest.yaml").write_text(_MANIFEST.replace("name: planted", f"name: {name}"))
        self._made = 0

    def commit(self, ms: int | None, *, serial_ms: int = 0, subject: str | None = None) -> str:
        """Threads share `ms`, and not `serial_ms`."""
        self._made += 1
        script = self.repository / "bench.sh"
        script.unlink(missing_ok=True)
        if ms is not BROKEN:
            script.write_text(f'echo "sum 7, took $(({serial_ms} + {ms} / $1)) ms"\n')
        git(self.repository, "add", "--all")
        git(self.repository, "commit", "--quiet", "--allow-empty", "--message", subject or f"Change {self._made}")
        return git(self.repository, "rev-parse", "HEAD")

    def commits(self, times_ms: Iterable[int | None]) -> list[str]:
        return [self.commit(ms) for ms in times_ms]

    def hold(self, commit: str) -> Path:
        """Keeps that commit's build from ending until the returned file is deleted."""
        (marker := self.folder / f"{commit}.held").touch()
        return marker

    @property
    def builds(self) -> list[str]:
        return (self.folder / "builds.log").read_text().split()
