"""A program's git repository: read in place if it is local, and otherwise through a mirror."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pkbench.experiments.schemas import Launch
from pkbench_worker.child import run_child
from pkbench_worker.programs.manifest import Source
from pkbench_worker.programs.revisions import REF_FORMAT, commits_by_ref, unambiguous
from pkbench_worker.sampling import CaseError

_LOG_CHARACTERS = 16_000
_ERROR_LINE = re.compile(r"^.*\berror(:|\[).*$", re.MULTILINE)
_PASSWORD_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")


class Repository:
    """A repository that is fetched at most once, so that a branch keeps its commit. Its methods raise CaseError."""

    def __init__(self, source: Source, manifest_folder: Path, cache: Path, interrupted: Callable[[], bool]) -> None:
        self.source = source
        self._interrupted = interrupted
        local = manifest_folder.absolute() / Path(source.git).expanduser()
        self.origin = str(local) if local.is_dir() else source.git
        # In place, HEAD is whatever its user has checked out.
        self.folder = local if local.is_dir() else cache / f"{short_digest(self.origin)}.git"
        self.fetched = local.is_dir()
        self._commits: dict[str, str] = {}

    def commit_of(self, revision: str) -> str:
        if revision not in self._commits:
            failed = f"there is no revision {revision}"
            refs = commits_by_ref(self.read(failed, "for-each-ref", f"--format={REF_FORMAT}"))
            ends = [f"{unambiguous(name, refs)}^{{commit}}" for name in revision.split("...", 1)]
            query = ["merge-base"] if len(ends) > 1 else ["rev-parse", "--verify"]
            self._commits[revision] = self.read(failed, *query, "--end-of-options", *ends).strip()
        return self._commits[revision]

    def read(self, failed: str, *arguments: str) -> str:
        """The output of a git command in the repository. `failed` starts the message if that fails."""
        self.fetch()
        return self.git(failed, self.folder, *arguments)

    def fetch(self) -> None:
        if self.fetched:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        failed = "cannot fetch its repository"
        self.git(failed, self.folder, "init", "--quiet", "--bare")
        # Every ref, since forges keep pull requests outside refs/heads; and the default branch, which HEAD then names.
        refs = ["+refs/*:refs/*", "+HEAD:refs/pkbench/default"]
        self.git(failed, self.folder, "fetch", "--quiet", "--prune", "--", self.origin, *refs)
        self.git(failed, self.folder, "symbolic-ref", "HEAD", "refs/pkbench/default")
        self.fetched = True

    def git(self, failed: str, folder: Path, *arguments: str) -> str:
        return self.run(failed, folder, ["git", *arguments], GIT_TERMINAL_PROMPT="0")

    def run(self, failed: str, folder: Path, command: list[str], **environment: str) -> str:
        launch = Launch(command=command, folder=str(folder), environment=environment)
        ended = run_child(launch, self.source.timeout_seconds, self._interrupted)
        if ended.failure is None:
            return ended.stdout
        # Whoever can read results sees this, and the repository's address may hold a token.
        launch.command = [_PASSWORD_IN_URL.sub("", word) for word in command]
        launch.stderr = _PASSWORD_IN_URL.sub("", ended.stdout[-_LOG_CHARACTERS:] + ended.stderr)
        # A compiler says where it was before it says what is wrong.
        error = _ERROR_LINE.search(ended.stderr)
        complaint = replace(ended, stderr=error[0]).complaint if error else ended.complaint
        raise CaseError(_PASSWORD_IN_URL.sub("", f"{failed}: {command[0]} {complaint}"), launch)


def short_digest(value: object) -> str:
    """A digest of a value that is short enough for a folder's name."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
