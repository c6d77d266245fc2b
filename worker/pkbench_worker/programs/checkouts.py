"""A program's revisions, each checked out and built once. This runs the repository's own code."""

import hashlib
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from pkbench.experiments.schemas import Launch
from pkbench_worker.child import run_child
from pkbench_worker.programs.manifest import Source
from pkbench_worker.sampling import CaseError

# Built revisions of one program that stay on disk, beside those that the running experiment uses.
_KEPT = 20
_LOG_CHARACTERS = 16_000
_PASSWORD_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")


class Checkouts:
    """Serves one experiment, so that a branch means one commit throughout and a failed build is tried once."""

    def __init__(self, source: Source, manifest_folder: Path, cache: Path, interrupted: Callable[[], bool]) -> None:
        self._source = source
        self._interrupted = interrupted
        local = manifest_folder / Path(source.git).expanduser()
        self._origin = str(local) if local.is_dir() else source.git
        self._folder = cache / hashlib.sha256(repr((self._origin, source.build)).encode()).hexdigest()[:16]
        # A local repository is read in place, so that HEAD is whatever its user has checked out.
        self._repository = local if local.is_dir() else self._folder / "mirror.git"
        self._fetched = local.is_dir()
        self._commits: dict[str, str] = {}
        self._built: dict[str, Path | CaseError] = {}

    def commit_of(self, revision: str) -> str:
        if revision not in self._commits:
            self._fetch()
            query = ["rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
            self._commits[revision] = self._git(f"there is no revision {revision}", self._repository, *query).strip()
        return self._commits[revision]

    def built(self, commit: str) -> Path:
        if commit not in self._built:
            try:
                self._built[commit] = self._build(commit)
            except CaseError as error:
                self._built[commit] = error
        outcome = self._built[commit]
        if isinstance(outcome, CaseError):
            raise outcome
        return outcome

    def _fetch(self) -> None:
        if self._fetched:
            return
        self._repository.mkdir(parents=True, exist_ok=True)
        failed = "cannot fetch its repository"
        self._git(failed, self._repository, "init", "--quiet", "--bare")
        # Every ref, since forges keep pull requests outside refs/heads; and the default branch, which HEAD then names.
        refs = ["+refs/*:refs/*", "+HEAD:refs/pkbench/default"]
        self._git(failed, self._repository, "fetch", "--quiet", "--prune", "--", self._origin, *refs)
        self._git(failed, self._repository, "symbolic-ref", "HEAD", "refs/pkbench/default")
        self._fetched = True

    def _build(self, commit: str) -> Path:
        checkout = self._folder / commit
        finished = checkout.with_suffix(".built")
        if not (finished.exists() and checkout.is_dir()):
            self._fetch()
            self._make_room()
            finished.unlink(missing_ok=True)
            shutil.rmtree(checkout, ignore_errors=True)
            checkout.mkdir(parents=True)
            failed = f"cannot check out {commit[:12]}"
            self._git(failed, checkout, "clone", "--quiet", "--shared", "--no-checkout", str(self._repository), ".")
            self._git(failed, checkout, "checkout", "--quiet", "--detach", commit)
            if self._source.build:
                self._run(f"the build of {commit[:12]} failed", checkout, self._source.build)
        finished.touch()
        return checkout

    def _make_room(self) -> None:
        checkouts = [path for path in self._folder.glob("*") if not path.suffix and path.name not in self._built]

        def last_used(checkout: Path) -> float:
            finished = checkout.with_suffix(".built")
            return finished.stat().st_mtime if finished.exists() else 0

        for checkout in sorted(checkouts, key=last_used, reverse=True)[_KEPT:]:
            checkout.with_suffix(".built").unlink(missing_ok=True)
            shutil.rmtree(checkout, ignore_errors=True)

    def _git(self, failed: str, folder: Path, *arguments: str) -> str:
        return self._run(failed, folder, ["git", *arguments], GIT_TERMINAL_PROMPT="0")

    def _run(self, failed: str, folder: Path, command: list[str], **environment: str) -> str:
        launch = Launch(command=command, folder=str(folder), environment=environment)
        ended = run_child(launch, self._source.timeout_seconds, self._interrupted)
        if ended.failure is None:
            return ended.stdout
        # Whoever can read results sees this, and the repository's address may hold a token.
        launch.command = [_PASSWORD_IN_URL.sub("", word) for word in command]
        launch.stderr = _PASSWORD_IN_URL.sub("", ended.stdout[-_LOG_CHARACTERS:] + ended.stderr)
        raise CaseError(_PASSWORD_IN_URL.sub("", f"{failed}: {command[0]} {ended.complaint}"), launch)
