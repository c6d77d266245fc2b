"""Cases that do the same work must give the same output, in every round. gmpy2 sees a few items; digests see all."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping

from pkbench.catalogue.phases import phase_named
from pkbench.catalogue.schema import REVISION
from pkbench.experiments.models import Case


class Agreement:
    """Compares each round's digests with each other and with those of the first round, by majority vote."""

    def __init__(
        self, added_plugins: Collection[str] = (), comparisons: Mapping[str, Callable[[str, str], bool]] = {}
    ) -> None:
        """An operator's plug-ins vote only where nothing of ours does, so that a wrong one fails alone.

        `comparisons` says for an algorithm whether two digests that differ are close enough.
        """
        self._comparisons = comparisons
        self._distinct_digests: dict[Hashable, list[str]] = defaultdict(list)
        self._added_plugins = added_plugins
        self._plugin_cases: set[int] = set()
        # By round, then by what must agree: each case's digest.
        self._votes: dict[int, dict[Hashable, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))

    def add(self, case: Case, round_: int, phase: str, *digests: str | None) -> None:
        """Records a case's digests of one phase. Each is compared among the cases that have one in that position."""
        if case.implementation in self._added_plugins:
            self._plugin_cases.add(case.id)
        # Another revision of a program may well print another result.
        version = case.version if REVISION in (case.options or {}) else None
        # Randomised output has no digest. New keys need not agree either; gmpy2 has checked each of them whole.
        for place, digest in enumerate(digests):
            if digest and phase_named(phase).deterministic:
                subject = case.work_key, case.work_scale, version, phase, place
                self._votes[round_][subject][case.id] = self._first_close_digest(digest, subject, case.algorithm)

    def _first_close_digest(self, digest: str, subject: Hashable, algorithm: str) -> str:
        """The earliest digest that is close enough to this one, which may be itself."""
        if agree := self._comparisons.get(algorithm):
            for earlier in self._distinct_digests[subject]:
                if agree(earlier, digest):
                    return earlier
            self._distinct_digests[subject].append(digest)
        return digest

    def dissenters(self, round_: int, trusted: Collection[int]) -> set[int]:
        """The trusted cases whose digest is not the majority's. Where there is no majority, all that voted."""
        first, latest = (self._votes[1], self._votes.pop(round_, {})) if round_ > 1 else ({}, self._votes[1])
        wrong = set()
        for subject, votes in latest.items():
            cast = [
                (case, digest) for case, digest in (*first.get(subject, {}).items(), *votes.items()) if case in trusted
            ]
            counted = [vote for vote in cast if vote[0] not in self._plugin_cases] or cast
            for leader, count in Counter(digest for _, digest in counted).most_common(1):
                wrong |= {case for case, digest in cast if digest != leader or 2 * count <= len(counted)}
        return wrong


def disagreement(case: Case) -> str:
    """The error of a case that dissents."""
    advice = "; see what each printed, and if only the last digits differ, give its check a tolerance that covers them"
    problem = "wrong output: its digest differs from that of other cases or rounds that did the same work"
    return problem + advice * bool(case.version)
