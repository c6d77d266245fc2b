"""For the reference AXIS=VALUE within one algorithm: the case that has that value and is otherwise the same."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from pkbench.catalogue.schema import REVISION, SIDE, Algorithm, Value, as_text
from pkbench.results.baselines import PER_OPERATION, SAME_WORK, WHOLE_RUN, Baseline, Baselines, NoBaseline
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import SIZE_AXES, Axes, label, varying

WORKER_AXES = ("processes", "threads")
_NAMED_RIVALS = 3
# One of each pair cannot change without the other.
_TIED_AXES = {"curve": "key_bits", "key_bits": "curve", REVISION: SIDE, SIDE: REVISION}


def counterparts(measured: Measured, axis: str, value: Value) -> Baselines:
    loose = {
        name: _axes_that_may_differ(axis, measured.algorithms.get(name))
        for name in {one.case.algorithm for one in measured.series}
    }
    exact: dict[object, list[Series]] = defaultdict(list)
    alike: dict[object, list[Series]] = defaultdict(list)
    for one in measured.series:
        if has_value(one.axes, axis, value):
            exact[_key_without(one, {axis})].append(one)
            alike[_key_without(one, loose[one.case.algorithm])].append(one)

    baselines: Baselines = {}
    for series in measured.series:
        found = exact.get(_key_without(series, {axis}))
        found = found or _nearest(series, alike[_key_without(series, loose[series.case.algorithm])], axis, measured)
        if len(found) == 1:
            baselines[series] = _as_baseline(series, found[0], axis)
        elif found:
            baselines[series] = ambiguous(found)
        else:
            baselines[series] = NoBaseline(f"no case has {axis}={as_text(value)} and is otherwise the same")
    return baselines


def has_value(axes: Axes, axis: str, value: Value) -> bool:
    """Whether a case has this value on an axis. It compares spellings, since true equals 1 in Python."""
    return (own := axes.get(axis)) is not None and as_text(own) == as_text(value)


def ambiguous(found: Sequence[Series]) -> NoBaseline:
    naming = varying(one.axes for one in found)
    names = [label(one.axes, naming) or f"case {one.case.number}" for one in found[:_NAMED_RIVALS]]
    more = "; …" if len(found) > _NAMED_RIVALS else ""
    return NoBaseline(f"{len(found)} cases could be its baseline ({'; '.join(names)}{more})")


def differences(one: Series, other: Series) -> set[str]:
    return {name for name in one.axes | other.axes if one.axes.get(name) != other.axes.get(name)}


def _key_without(series: Series, names: Collection[str]) -> object:
    rest = ((name, as_text(value)) for name, value in series.axes.items() if name not in names and value is not None)
    return series.phase, frozenset(rest)


def _axes_that_may_differ(axis: str, algorithm: Algorithm | None) -> set[str]:
    """Every axis that `_may_differ` could allow, so that it needs to be asked about few cases."""
    names = {axis, _TIED_AXES.get(axis, axis), *(["message_length"] if axis in SIZE_AXES else [])}
    if algorithm and axis in ("implementation", *WORKER_AXES):
        return names | {one.name for one in algorithm.options if one.implies or one.parallel}
    return names | {"implementation"}


def _nearest(series: Series, candidates: list[Series], axis: str, measured: Measured) -> list[Series]:
    """The candidates that differ from the series only in what must change with `axis`, and in the least of that."""
    if not candidates or series.axes.get(axis) is None:
        return []
    algorithm = measured.algorithms.get(series.case.algorithm)
    moved = {one: differences(series, one) - {axis, _TIED_AXES.get(axis)} for one in candidates}
    fitting = [one for one in candidates if all(_may_differ(name, axis, series, one, algorithm) for name in moved[one])]
    fewest = min((len(moved[one]) for one in fitting), default=0)
    return [one for one in fitting if len(moved[one]) == fewest]


def _may_differ(name: str, axis: str, series: Series, other: Series, algorithm: Algorithm | None) -> bool:
    """Whether two series may differ in `name` because they differ in `axis`."""
    if name == "message_length":
        # Larger keys often get fewer operations, to keep a run short.
        return axis in SIZE_AXES and series.counts_operations and other.counts_operations
    asked, follower = (algorithm.axis(one) if algorithm else None for one in (axis, name))
    if asked is None or follower is None:
        return False
    if name == "implementation":
        return asked.implies is not None and asked.implies in (series.case.implementation, other.case.implementation)
    if other.axes.get(name) != follower.default or follower.changes_output:
        return False
    # Only one implementation has such an option, or only a case with several workers.
    if axis == "implementation":
        return follower.implies is not None and follower.implies == series.case.implementation
    return axis in WORKER_AXES and follower.parallel and other.axes[axis] == 1


def _as_baseline(series: Series, other: Series, axis: str) -> Baseline:
    if axis != "message_length" and series.case.message_length != other.case.message_length:
        return Baseline(other, PER_OPERATION, per_operation=True)
    return Baseline(other, SAME_WORK if series.case.work_key == other.case.work_key else WHOLE_RUN)
