"""Cases that do the same work must give the same output, in every round. gmpy2 sees a few items; digests see all."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Vote(NamedTuple):
    # Equal for votes that must agree.
    subject: Hashable
    case_id: int
    digest: str


def dissenters(votes: Iterable[Vote]) -> set[int]:
    """The cases with a digest that is not the majority's. Without a majority nobody can be trusted."""
    by_subject: dict[Hashable, list[Vote]] = defaultdict(list)
    for vote in votes:
        by_subject[vote.subject].append(vote)
    wrong = set()
    for cast in by_subject.values():
        leader, count = Counter(vote.digest for vote in cast).most_common(1)[0]
        wrong |= {vote.case_id for vote in cast if vote.digest != leader or 2 * count <= len(cast)}
    return wrong
