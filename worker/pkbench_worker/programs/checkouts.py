"""A program's revisions, each checked out and built once. This runs the repository's own code."""

import contextlib
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pkbench_worker.programs.build_inputs import BuildInputs, Stamp
from pkbench_worker.programs.manifest import MANIFEST_FOLDER, Source
from pkbench_worker.programs.repository import Repository, short_digest
from pkbench_worker.sampling import CaseError

# Built revisions of one program that stay on disk, beside those that the running experiment uses.
_KEPT = 20


@dataclass(frozen=True)
class Built:
    folder: Path
    stamp: Stamp


class Checkouts:
    """One experiment's builds of a program. A branch means one commit throughout, and a failed build is tried once."""

    def __init__(self, source: Source, manifest_folder: Path, cache: Path, interrupted: Callable[[], bool]) -> None:
        self._source = source
        self._repository = Repository(source, manifest_folder, cache, interrupted)
        self._git, self._origin = self._repository.git, self._repository.origin
        home = manifest_folder.absolute()
        self._command = [word.replace(f"{{{MANIFEST_FOLDER}}}", str(home)) for word in source.build or []]
        self._folder = cache / short_digest((self._origin, self._command, source.submodules))
        not_inputs = [self._repository.folder, cache.parent.absolute()]
        self._inputs = BuildInputs(self._command, source.depends_on, home, not_inputs)
        self._built: dict[str, Built | CaseError] = {}

    def commit_of(self, revision: str) -> str:
        return self._repository.commit_of(revision)

    def built(self, commit: str) -> Built:
        if commit not in self._built:
            try:
                self._built[commit] = self._build(commit)
            except CaseError as error:
                self._built[commit] = error
        outcome = self._built[commit]
        if isinstance(outcome, CaseError):
            raise outcome
        return outcome

    def _build(self, commit: str) -> Built:
        checkout = self._folder / commit
        finished = checkout.with_suffix(".built")
        stamp, inputs = Stamp.read(finished), self._inputs.digests()
        if not (stamp and stamp.holds_for(inputs) and checkout.is_dir()):
            self._repository.fetch()
            self._make_room()
            finished.unlink(missing_ok=True)
            self._check_out(commit, checkout)
            if self._command:
                self._repository.run(f"the build of {commit[:12]} failed", checkout, self._command)
            stamp = Stamp.of_build(inputs, after := self._inputs.digests(), self._inputs.declared())
            self._refuse_change(stamp.digests, after)
        stamp.write(finished)
        for other in self._built.values():
            if isinstance(other, Built):
                self._refuse_change(other.stamp.digests, stamp.digests)
        return Built(checkout, stamp)

    @staticmethod
    def _refuse_change(earlier: dict[str, str], later: dict[str, str]) -> None:
        if changed := [Path(name).name for name, digest in earlier.items() if later.get(name, digest) != digest]:
            raise CaseError(f"{changed[0]}, which its build reads, changed during the experiment; run it again")

    def _check_out(self, commit: str, checkout: Path) -> None:
        shutil.rmtree(checkout, ignore_errors=True)
        checkout.mkdir(parents=True)
        failed = f"cannot check out {commit[:12]}"
        self._git(failed, checkout, "clone", "--quiet", "--shared", "--no-checkout", str(self._repository.folder), ".")
        if (checkout / ".git/shallow").exists():
            # A shallow repository shares nothing, and a clone of it has only what its own branches reach.
            self._git(failed, checkout, "fetch", "--quiet", "--update-shallow", "origin", commit)
        self._git(failed, checkout, "checkout", "--quiet", "--detach", commit)
        if self._source.submodules and (checkout / ".gitmodules").exists():
            failed = f"cannot check out the submodules of {commit[:12]}, which source.submodules: false would leave out"
            # Their addresses may be relative to the repository's own.
            self._git(failed, checkout, "remote", "set-url", "origin", self._origin)
            self._add_submodules(failed, checkout, self._repository.folder)

    def _add_submodules(self, failed: str, checkout: Path, original: Path) -> None:
        """Checks out submodules recursively, if possible from `original`, which `checkout` is a copy of."""
        # Git refuses a submodule on this machine's disk, lest a stranger's repository read it.
        is_local = self._origin.startswith(("/", "file://"))
        update = ["-c", "protocol.file.allow=always"] * is_local + ["submodule", "--quiet", "update", "--init"]
        self._git(failed, checkout, "submodule", "--quiet", "init")
        listing = self._git(failed, checkout, "config", "--file", ".gitmodules", "--list")
        paths = dict(re.findall(r"^submodule\.(.+)\.path=(.+)$", listing, re.MULTILINE))
        for name, path in paths.items():
            # A local repository's own copy needs no network, and may have commits that were never pushed.
            if (original / path / ".git").exists():
                with contextlib.suppress(CaseError):
                    self._git(failed, checkout, "-c", f"submodule.{name}.url={original / path}", *update, "--", path)
        self._git(failed, checkout, "submodule", "--quiet", "sync")
        self._git(failed, checkout, *update)
        for path in paths.values():
            inner = (checkout / path).resolve()
            if checkout.resolve() in inner.parents and (inner / ".gitmodules").exists():
                self._add_submodules(failed, inner, original / path)

    def _make_room(self) -> None:
        checkouts = [path for path in self._folder.glob("*") if not path.suffix and path.name not in self._built]

        def last_used(checkout: Path) -> float:
            finished = checkout.with_suffix(".built")
            return finished.stat().st_mtime if finished.exists() else 0

        for checkout in sorted(checkouts, key=last_used, reverse=True)[_KEPT:]:
            checkout.with_suffix(".built").unlink(missing_ok=True)
            shutil.rmtree(checkout, ignore_errors=True)
