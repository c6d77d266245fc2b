"""For the reference algorithm=NAME: that algorithm's operation of the same role, at the same security level."""

from collections import defaultdict
from collections.abc import Callable

from pkbench.grouping import grouped
from pkbench.results.baselines import PER_OPERATION, WHOLE_RUN, Baseline, Baselines, NoBaseline
from pkbench.results.counterparts import ambiguous
from pkbench.results.series import Measured, Series, joint_series, role_of
from pkbench.specs.levels import level_of
from pkbench.specs.parameters import SIZE_AXES, varying
from pkbench.specs.schema import Spec

# Among cases that would all do, one that agrees on these is taken, in this order.
_PREFERRED = ("implementation", "curve", "key_bits", "message_length")


def across_algorithms(measured: Measured, algorithm: str) -> Baselines:
    matcher = _Matcher(measured, algorithm)
    return {series: matcher.baseline_of(series) for series in measured.series}


class _Matcher:
    def __init__(self, measured: Measured, algorithm: str) -> None:
        self._algorithm = algorithm
        all_series = [*measured.with_same_roles, *joint_series(measured.with_same_roles)]
        self._level = {one: _level_of(one, measured) for one in all_series}
        self._by_role: dict[str, dict[tuple[int, int], list[Series]]] = defaultdict(dict)
        by_algorithm = grouped(all_series, lambda one: one.case.algorithm)
        for one in all_series:
            if one.case.algorithm == algorithm:
                self._by_role[role_of(one.phase)].setdefault(_workers(one), []).append(one)
        self._swept = {name: set(varying(one.axes for one in own)) for name, own in by_algorithm.items()}

        # `security_bits: 112` gives RSA 112 bits and ECDSA 128, and those are the two that it asks to compare.
        spec = measured.experiment.spec
        asked = {level for levels in Spec.parse(spec).all_levels() for level in levels} if spec else set()
        self._stands_for: dict[tuple[str, int | None], set[int]] = defaultdict(set)
        for name, own in by_algorithm.items():
            reached = {level for one in own if (level := self._level[one])}
            for level in asked:
                if enough := [bits for bits in reached if bits >= level]:
                    self._stands_for[name, min(enough)].add(level)

    def baseline_of(self, series: Series) -> Baseline | NoBaseline:
        if series.case.algorithm == self._algorithm:
            return Baseline(series)
        level, bits = self._level[series], series.case.key_bits
        size = f"at {level} bits of security" if level else f"with a key of {bits} bits"
        demands: list[tuple[Callable[[Series, Series], object], str]] = [
            (self._security, size),
            (_work, "with the same message" if series.is_cipher else "with the same length or a count of operations"),
            (self._same_options, "with the same options"),
        ]
        if not (by_workers := self._by_role[role_of(series.phase)]):
            return NoBaseline(f"{self._algorithm} has no one operation in the role of {series.phase}")
        if not (found := by_workers.get(_workers(series))):
            return NoBaseline(f"there is no case of {self._algorithm} with the same threads and processes")
        for meets, words in demands:
            if not (found := [one for one in found if meets(series, one)]):
                return NoBaseline(f"there is no case of {self._algorithm} {words}")
        found = [one for one in found if self._level[one] == level] or found
        for name in _PREFERRED:
            found = [one for one in found if one.axes[name] == series.axes[name]] or found
        if len(found) > 1:
            return ambiguous(found)

        [other] = found
        work = _work(series, other)
        roles = f"{series.phase} against {other.timed_phases}, " if series.phase != other.timed_phases else ""
        return Baseline(other, f"{roles}{work}, {self._security(series, other)}", per_operation=work == PER_OPERATION)

    def _security(self, series: Series, other: Series) -> str | None:
        """In what sense the two are equally secure, or None if they are not."""
        own, others = self._level[series], self._level[other]
        if own and others:
            if own == others:
                return f"at {own} bits of security"
            both = self._stands_for[series.case.algorithm, own] & self._stands_for[other.case.algorithm, others]
            return f"at {max(both)} bits of security or more ({own} against {others})" if both else None
        if series.case.key_bits and other.case.key_bits:
            return f"with keys of {other.case.key_bits} bits" if series.case.key_bits == other.case.key_bits else None
        return "at a security level that is not declared"

    def _same_options(self, series: Series, other: Series) -> bool:
        """Whether two series agree on the swept options.

        One that each algorithm holds at a single value, such as its encoding, may differ.
        """
        swept = self._swept[series.case.algorithm] | self._swept[other.case.algorithm]
        shared = (series.case.options.keys() & other.case.options.keys() & swept).difference(SIZE_AXES)
        return all(series.axes[name] == other.axes[name] for name in shared)


def _level_of(series: Series, measured: Measured) -> int | None:
    """A series' security level as recorded, or else from the catalogue."""
    if recorded := series.constant("security_bits"):
        return round(recorded)
    algorithm = measured.algorithms.get(series.case.algorithm)
    return level_of(series.axes, algorithm) if algorithm else None


def _workers(series: Series) -> tuple[int, int]:
    return series.case.processes, series.case.threads


def _work(series: Series, other: Series) -> str | None:
    """What makes the two times comparable, or None if nothing does."""
    lengths = series.case.message_length, other.case.message_length
    if series.kind.serial:
        return PER_OPERATION if series.constant("operations") and other.constant("operations") else WHOLE_RUN
    if series.kind.derived and series.case.phases != other.case.phases:
        return None
    if series.is_cipher and other.is_cipher and all(lengths):
        # Their items differ in size, so only the message is the same work.
        return f"the same message of length {lengths[0]}" if lengths[0] == lengths[1] else None
    counted = [one.constant("operations") is not None for one in (series, other)]
    # A case without samples has no count yet, and no ratio either.
    if not series.kind.derived and (all(counted) or not (series.wall_ns and other.wall_ns)):
        return PER_OPERATION
    return WHOLE_RUN if lengths[0] == lengths[1] and (lengths[0] or not any(counted)) else None
