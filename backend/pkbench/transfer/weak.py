"""Weak scaling in a table, brought into the form that a measured experiment has: sizes are those of one worker."""

import re
from collections.abc import Callable
from fractions import Fraction

from pkbench.catalogue.schema import SCALING
from pkbench.errors import BadInputError
from pkbench.specs.schema import shown
from pkbench.transfer.cases import TimedCase
from pkbench.transfer.roles import WORKER_ROLES, recurrence

_NEVER_SIZES = ("algorithm", "implementation", *WORKER_ROLES, SCALING)
_STRONG = re.compile(r"strong([\W_]?scal\w*)?", re.IGNORECASE)


def declare_weak(cases: list[TimedCase]) -> None:
    """Marks the cases as weak scaling, except those that a setting calls strong."""
    for case in cases:
        if not any(_STRONG.fullmatch(str(value)) for value in case.axes.values()):
            case.axes[SCALING] = "weak"


def to_work_per_worker(all_cases: list[TimedCase], new_name: Callable[[str], str]) -> set[str]:
    """Takes out each setting that grows with the workers. Its values become a metric. Returns their names."""
    cases = [case for case in all_cases if case.axes.get(SCALING) == "weak"]
    workers = [case.workers for case in cases]
    if len(set(workers)) < 2:
        return set()
    names = dict.fromkeys(name for case in cases for name in case.axes if name not in _NEVER_SIZES)
    values = {name: [case.axes.get(name, "") for case in cases] for name in names}
    growing = [name for name, own in values.items() if recurrence(own, workers) < 1 and re.search(r"\d", str(own))]
    steady = [tuple(item for item in case.axes.items() if item[0] not in growing) for case in cases]
    for name in growing:
        sizes = [value for value in values[name] if type(value) is int]
        shares = list(map(Fraction, sizes, workers)) if len(sizes) == len(cases) else []
        if shares and recurrence(shares, workers) > max(recurrence(sizes, workers), 0.5):
            per_worker = new_name(f"{name}_per_worker")
            for case, share in zip(cases, shares, strict=True):
                case.axes[per_worker] = int(share) if share.denominator == 1 else f"{float(share):.15g}"
        elif len(set(steady)) < len(set(zip(steady, values[name], strict=True))):
            problem = f"{shown(name)} does not grow in proportion to the workers, so its series cannot be told apart"
            raise BadInputError(f"{problem}; add a column that names them", "scaling")
        for case in cases:
            if type(size := case.axes.pop(name, None)) is int:
                for run in (run for runs in case.phases.values() for run in runs):
                    run.metrics[new_name(f"total_{name}")] = size
    return set(growing)
