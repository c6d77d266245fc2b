"""Which cases can be measured by CPU time, or by their instructions. Both are only for serial programs."""

from collections.abc import Iterable

from pkbench.catalogue.schema import Algorithm, Catalogue, Timer
from pkbench.specs.parameters import Parameters


def why_not_together(cases: Iterable[Parameters], catalogue: Catalogue) -> str | None:
    """Why these cases cannot share a CPU. One is enough, since no ratio may mix CPU time with wall time."""
    for case in cases:
        algorithm = catalogue.algorithm(case.algorithm)
        if reason := _not_serial_program(case, algorithm):
            return reason
        if algorithm and algorithm.timer is not Timer.PROCESS:
            return (
                f"{algorithm.name} reads its own clock, which would also count the other cases' turns on the CPU; "
                "without `time` in its manifest, it is timed from outside"
            )
    return None


def why_not_countable(cases: Iterable[Parameters], catalogue: Catalogue) -> str | None:
    """Why the instructions of these cases would mean nothing."""
    for case in cases:
        algorithm = catalogue.algorithm(case.algorithm)
        if reason := _not_serial_program(case, algorithm):
            return reason
        if algorithm and algorithm.timer is Timer.RATE:
            return f"{algorithm.name} prints a rate, so its work may depend on its speed"
        if algorithm and len(algorithm.phases) > 1:
            return f"{algorithm.name} has several phases, and only a whole process can be counted"
    return None


def _not_serial_program(case: Parameters, algorithm: Algorithm | None) -> str | None:
    if algorithm is None or not algorithm.registered:
        return f"{case.algorithm} is not a registered program"
    if algorithm.mpi:
        return f"{case.algorithm} runs under mpirun"
    return f"a case has {case.threads} threads" if case.threads > 1 else None
