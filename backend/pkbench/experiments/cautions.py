"""What a person should agree to before it runs: an experiment that is very long, or that would swamp its machine."""

from pkbench.experiments.planning import Placement
from pkbench.specs.estimate import cores_for
from pkbench.specs.schema import Spec
from pkbench.units import counted, format_duration, format_limit

_VERY_LONG_S = 3600
# More workers than cores is a fair experiment, and one of the papers has 2,000 threads on two. So a case swamps a
# machine only if it has several for each core, and also so many that memory or the process table may run out.
_PER_CORE, _MANY_THREADS, _MANY_PROCESSES = 4, 2048, 32


def about_time(spec: Spec, placement: Placement, estimate_s: float, limit_s: float | None) -> str | None:
    """For an experiment that the limit does not refuse."""
    if limit_s and estimate_s > limit_s:
        return (
            f"It will be stopped at your time limit of {format_limit(limit_s)} unless it reaches its precision first. "
            f"All {spec.rounds} rounds would take about {format_duration(estimate_s)}."
        )
    if estimate_s <= _VERY_LONG_S:
        return None
    return (
        f"It takes {'up to ' * bool(spec.precision)}about {format_duration(estimate_s)}, and {placement.machine.name} "
        "runs nothing else meanwhile. Fewer rounds, fewer cases or smaller ones would shorten it."
    )


def about_load(placement: Placement) -> str | None:
    """Names the largest case that would swamp the machine."""
    machine = placement.machine
    for case in sorted((case.parameters for case in placement.plan.cases.values()), key=lambda case: -case.workers):
        cores = cores_for(case, machine.usable_cores, machine.mpi_hosts)
        room = _PER_CORE * cores
        if case.workers > max(room, _MANY_THREADS) or case.processes > max(room, _MANY_PROCESSES):
            each = f" in each of {case.processes} processes" * (case.processes > 1)
            return (
                f"A case starts {counted(case.threads, 'thread')}{each}, and has {counted(cores, 'core')} on "
                f"{machine.name}. That can use up the machine's memory or stall it, and take far longer than "
                "estimated. Use fewer threads or processes."
            )
    return None
