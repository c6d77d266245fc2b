"""Which commit a revision means. Git itself would take a tag before a branch, and miss a branch of a remote."""

import re
from collections.abc import Mapping

from pkbench_worker.sampling import CaseError

# For `git for-each-ref`. The third field is an annotated tag's commit.
REF_FORMAT = "%(refname) %(objectname) %(*objectname)"
_SUFFIX = re.compile(r"[~^].*|@\{.*|$")


def commits_by_ref(listing: str) -> dict[str, str]:
    return {fields[0]: fields[-1] for line in listing.split("\n") if (fields := line.strip(" ").split(" "))[0]}


def unambiguous(revision: str, refs: Mapping[str, str]) -> str:
    """The revision with its branch or tag in full. Whatever is neither is left to git."""
    suffix = _SUFFIX.search(revision)
    assert suffix
    name = revision[: suffix.start()]
    if name == "HEAD":
        return revision
    own = [f"refs/{name}", f"refs/heads/{name}", f"refs/tags/{name}", f"refs/remotes/{name}"]
    if f"refs/heads/{name}" not in refs:
        own += [ref for ref in refs if re.fullmatch(rf"refs/remotes/[^/]+/{re.escape(name)}", ref)]
    # A repository that is fetched by its URL is its user's origin.
    as_in_a_clone = [f"refs/heads/{name.removeprefix('origin/')}"] * (not any("refs/remotes/" in ref for ref in refs))
    for candidates in (own, as_in_a_clone):
        found = [ref for ref in candidates if ref in refs]
        if len({refs[ref] for ref in found}) > 1:
            names = " or ".join(ref.removeprefix("refs/") for ref in found)
            raise CaseError(f"{name} is ambiguous, since it names different commits; write {names}")
        if found:
            return found[0] + suffix[0]
    return revision
