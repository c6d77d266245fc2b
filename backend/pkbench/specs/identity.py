"""When two cases are the same, when they do the same work, and which one is a case's baseline."""

from dataclasses import dataclass

from pkbench.catalogue.schema import PLACEMENT, REVISION, SCALING, Algorithm, Value
from pkbench.specs.parameters import fingerprint

_WORKERS = {"processes": 1, "threads": 1}


@dataclass(frozen=True)
class Identity:
    # The same for this case in any experiment. A built-in algorithm's options do not count at their defaults, which
    # never change, so that new ones can be added. A program's parameters always count, since its defaults may change.
    key: str
    # The same for cases that must give the same output, and whose times may therefore be compared.
    work_key: str
    # The same method as plain serial code.
    baseline: dict[str, Value]


def identify(axes: dict[str, Value], algorithm: Algorithm | None) -> Identity:
    """A case's keys and baseline.

    For an unknown algorithm, every axis but the implementation and the workers changes the work.
    """
    declared = algorithm.axes if algorithm else []
    defaults = {axis.name: axis.default for axis in (algorithm.options if algorithm else [])}
    if algorithm and algorithm.registered:
        ours = (REVISION, SCALING, *[PLACEMENT] * algorithm.is_placed)
        defaults = {name: value for name, value in defaults.items() if name in ours}
    significant = {name: value for name, value in axes.items() if defaults.get(name) != value}
    same_work = {"implementation", *_WORKERS, *(axis.name for axis in declared if not axis.changes_output)}
    serial = _WORKERS | {axis.name: axis.default for axis in declared if axis.parallel and axis.name in axes}
    return Identity(
        key=fingerprint(significant),
        work_key=fingerprint({name: value for name, value in significant.items() if name not in same_work}),
        baseline=axes | serial,
    )
