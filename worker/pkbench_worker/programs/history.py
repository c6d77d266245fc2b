"""Reads a repository's branches and commits, for the server, which cannot."""

import contextlib
import itertools
import re
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from pkbench import limits
from pkbench_worker.programs.repository import Repository
from pkbench_worker.sampling import CaseError

_FAILED = "cannot read its history"
_LOG = ["log", "--no-show-signature", "--encoding=UTF-8", f"--format=%H %ct %P:%<({limits.NAME_CHARACTERS},trunc)%s"]
_BRANCH_REF = re.compile(r"^refs/(?:heads|remotes/[^/]+)/(\S+) (\w+)$", re.MULTILINE)
_USUAL_DEFAULTS = ("main", "master")
# A repository's address on a forge. The groups leave out a user and a password, and for ssh the port.
_FORGE = re.compile(
    r"(?:(https?://)(?:[^/]*@)?([\w.:-]+)/|(?:ssh://)?\w+@([\w.-]+)(?::\d+/|[:/]))([\w./~-]+?)(?:\.git)?/?"
)
_LAST_SECOND = int(datetime(2199, 1, 1, tzinfo=UTC).timestamp())


class LoggedCommit(NamedTuple):
    hash: str
    parent: str
    is_merge: bool
    subject: str
    committed_at: datetime
    url: str | None


class History:
    """The branches and commits of one repository. Its methods raise CaseError."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    @cached_property
    def branches(self) -> dict[str, str]:
        """Each branch's tip, by name. Of a branch and its namesakes at remotes, the latest commit counts."""
        order = ["--sort=-refname", "--sort=committerdate"]
        listing = self.repository.read(_FAILED, "for-each-ref", *order, "--format=%(refname) %(objectname)")
        return {name: tip for name, tip in _BRANCH_REF.findall(listing) if name != "HEAD"}

    def branch_named(self, revision: str) -> str | None:
        names = (revision, revision.removeprefix("refs/").split("/", 1)[-1])
        return next((name for name in names if name in self.branches), None)

    @cached_property
    def default_branch(self) -> str | None:
        usual = self.repository.source.revision
        candidates = [self.branch_named(usual), *_USUAL_DEFAULTS, *self._branches_at(self.repository.commit_of(usual))]
        return next((name for name in candidates if name in self.branches), None)

    def branch_of(self, revision: str) -> str | None:
        """The branch that a revision names, else the default branch if that holds it, else one that ends at it."""
        commit, default = self.repository.commit_of(revision), self.default_branch
        if named := self.branch_named(revision):
            return named
        if default and any(one.hash == commit for one in self.first_parents(self.branches[default])):
            return default
        return next(iter(self._branches_at(commit)), None)

    def _branches_at(self, commit: str) -> list[str]:
        return [name for name, tip in self.branches.items() if tip == commit]

    def first_parents(self, tip: str, after: str | None = None) -> list[LoggedCommit]:
        """The first-parent commits up to `tip`, oldest first. Of too many, the latest: one more than the limit."""
        ends = [tip, f"^{after}"] if after else [tip]
        return self._log("--first-parent", f"--max-count={limits.COMMITS + 1}", *ends)[::-1]

    def lookup(self, hashes: Collection[str]) -> list[LoggedCommit]:
        """The commits with these hashes, leaving out those that the repository lacks."""
        batches = itertools.batched((one for one in hashes if re.fullmatch(r"[0-9a-f]{40,64}", one)), 500)
        return [commit for batch in batches for commit in self._log("--no-walk", "--ignore-missing", *batch)]

    def _log(self, *arguments: str) -> list[LoggedCommit]:
        commits = []
        for line in filter(None, self.repository.read(_FAILED, *_LOG, *arguments, "--").split("\n")):
            facts, _, subject = line.partition(":")
            commit, seconds, *parents = facts.strip().split(" ")
            committed_at = datetime.fromtimestamp(min(int(seconds or 0), _LAST_SECOND), UTC)
            url = self._commit_url.replace("{commit}", commit) or None
            subject = subject.strip()[: limits.NAME_CHARACTERS]
            commits.append(LoggedCommit(commit, "".join(parents[:1]), len(parents) > 1, subject, committed_at, url))
        return commits

    @cached_property
    def _commit_url(self) -> str:
        address = self.repository.origin
        if address == str(self.repository.folder):
            with contextlib.suppress(CaseError):
                address = self.repository.read(_FAILED, "remote", "get-url", "origin").strip()
        return self.repository.source.commit_url or forge_url(address)


def forge_url(address: str) -> str:
    """Where GitHub, GitLab, Gitea and their like show a commit of this repository. Empty for a path."""
    if not (found := _FORGE.fullmatch(address)):
        return ""
    scheme, web_host, ssh_host, path = found.groups()
    return f"{scheme or 'https://'}{web_host or ssh_host}/{path}/commit/{{commit}}"
