"""Cases that do the same work must give the same output, in every round. gmpy2 sees a few items; digests see all."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable

from pkbench.catalogue.phases import phase_named
from pkbench.experiments.models import Case


class Agreement:
    """Each round's digests are compared with each other and with those of the first round."""

    def __init__(self, added_plugins: Collection[str] = ()) -> None:
        """An operator's plug-ins vote only where nothing of ours does, so that a wrong one fails alone."""
        self._added_plugins = added_plugins
        self._guests: set[int] = set()
        # By round, then by what must agree: each case's digest.
        self._votes: dict[int, dict[Hashable, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))

    def add(self, case: Case, round_: int, phase: str, *digests: str | None) -> None:
        """Each of the digests is compared among the cases that have one in its place."""
        if case.implementation in self._added_plugins:
            self._guests.add(case.id)
        # Randomised output has no digest. New keys need not agree either; gmpy2 has checked each of them whole.
        for place, digest in enumerate(digests):
            if digest and phase_named(phase).deterministic:
                # Another version of a program may well print another result.
                self._votes[round_][case.work_key, case.work_scale, case.version, phase, place][case.id] = digest

    def dissenters(self, round_: int, trusted: Collection[int]) -> set[int]:
        """Of these cases, those with a digest that is not the majority's. Without a majority, all of its voters."""
        first, latest = (self._votes[1], self._votes.pop(round_, {})) if round_ > 1 else ({}, self._votes[1])
        wrong = set()
        for subject, votes in latest.items():
            cast = [
                (case, digest) for case, digest in (*first.get(subject, {}).items(), *votes.items()) if case in trusted
            ]
            counted = [vote for vote in cast if vote[0] not in self._guests] or cast
            for leader, count in Counter(digest for _, digest in counted).most_common(1):
                wrong |= {case for case, digest in cast if digest != leader or 2 * count <= len(counted)}
        return wrong
