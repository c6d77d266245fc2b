"""A program's revisions, each checked out and built once. This runs the repository's own code."""

import contextlib
import hashlib
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pkbench.experiments.schemas import Launch
from pkbench_worker.child import run_child
from pkbench_worker.programs.build_inputs import BuildInputs, Stamp
from pkbench_worker.programs.manifest import MANIFEST_FOLDER, Source
from pkbench_worker.programs.revisions import REF_FORMAT, commits_by_ref, unambiguous
from pkbench_worker.sampling import CaseError

# Built revisions of one program that stay on disk, beside those that the running experiment uses.
_KEPT = 20
_LOG_CHARACTERS = 16_000
_PASSWORD_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")


@dataclass(frozen=True)
class Built:
    folder: Path
    stamp: Stamp


class Checkouts:
    """Serves one experiment, so that a branch means one commit throughout and a failed build is tried once."""

    def __init__(self, source: Source, manifest_folder: Path, cache: Path, interrupted: Callable[[], bool]) -> None:
        self._source = source
        self._interrupted = interrupted
        home = manifest_folder.absolute()
        local = home / Path(source.git).expanduser()
        self._origin = str(local) if local.is_dir() else source.git
        self._command = [word.replace(f"{{{MANIFEST_FOLDER}}}", str(home)) for word in source.build or []]
        recipe = (self._origin, self._command, source.submodules)
        self._folder = cache / hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
        self._inputs = BuildInputs(self._command, source.depends_on, home, [local, cache.parent.absolute()])
        # A local repository is read in place, so that HEAD is whatever its user has checked out.
        self._repository = local if local.is_dir() else self._folder / "mirror.git"
        self._fetched = local.is_dir()
        self._commits: dict[str, str] = {}
        self._built: dict[str, Built | CaseError] = {}

    def commit_of(self, revision: str) -> str:
        if revision not in self._commits:
            self._fetch()
            failed = f"there is no revision {revision}"
            refs = commits_by_ref(self._git(failed, self._repository, "for-each-ref", f"--format={REF_FORMAT}"))
            ends = [f"{unambiguous(name, refs)}^{{commit}}" for name in revision.split("...", 1)]
            query = ["merge-base"] if len(ends) > 1 else ["rev-parse", "--verify"]
            self._commits[revision] = self._git(failed, self._repository, *query, "--end-of-options", *ends).strip()
        return self._commits[revision]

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

    def _build(self, commit: str) -> Built:
        checkout = self._folder / commit
        finished = checkout.with_suffix(".built")
        stamp, inputs = Stamp.read(finished), self._inputs.digests()
        if not (stamp and stamp.holds_for(inputs) and checkout.is_dir()):
            self._fetch()
            self._make_room()
            finished.unlink(missing_ok=True)
            self._check_out(commit, checkout)
            if self._command:
                self._run(f"the build of {commit[:12]} failed", checkout, self._command)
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
        self._git(failed, checkout, "clone", "--quiet", "--shared", "--no-checkout", str(self._repository), ".")
        if (checkout / ".git/shallow").exists():
            # A shallow repository shares nothing, and a clone of it has only what its own branches reach.
            self._git(failed, checkout, "fetch", "--quiet", "--update-shallow", "origin", commit)
        self._git(failed, checkout, "checkout", "--quiet", "--detach", commit)
        if self._source.submodules and (checkout / ".gitmodules").exists():
            failed = f"cannot check out the submodules of {commit[:12]}, which source.submodules: false would leave out"
            # Their addresses may be relative to the repository's own.
            self._git(failed, checkout, "remote", "set-url", "origin", self._origin)
            self._add_submodules(failed, checkout, self._repository)

    def _add_submodules(self, failed: str, checkout: Path, original: Path) -> None:
        """`original` is what `checkout` is a copy of."""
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
