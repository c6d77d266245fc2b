"""What a case can expect of a machine: the cores that it gets, and how long one run should take."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from pkbench.catalogue.phases import timed_phases
from pkbench.catalogue.schema import Catalogue, holds
from pkbench.specs.counts import Cores
from pkbench.specs.parameters import Parameters
from pkbench.specs.sweep import PlannedCase

# Starting a process, checking its output and storing the samples.
_OVERHEAD_S = 0.08
_MPI_LAUNCH_S = 0.5
# Nothing is known of a registered program until it has run.
_UNKNOWN_PROGRAM_S = 1.0
# The binary repeats a shorter phase until it has lasted about this long.
_TIMED_REGION_S = 0.05
# For each phase whose single operations are timed.
_LATENCY_PASS_S = 0.1


# A machine's `mpi_hosts`.
type Hosts = Sequence[Mapping[str, Any]]


@lru_cache(maxsize=1024)
def ranks_by_host(slots: tuple[int, ...], processes: int, threads: int) -> tuple[int, ...]:
    """Deals ranks in turn to the hosts that have a slot for each thread, and then to the least overloaded."""
    ranks = [0] * len(slots)
    for _ in range(processes):
        best = min(range(len(slots)), key=lambda host: (max(1, (ranks[host] + 1) * threads / slots[host]), ranks[host]))
        ranks[best] += 1
    return tuple(ranks)


def cores_of(usable_cores: int, mpi_hosts: Hosts) -> Cores:
    return Cores(usable_cores, sum(host["slots"] for host in mpi_hosts) or usable_cores)


def cores_for(parameters: Parameters, usable_cores: int, mpi_hosts: Hosts) -> int:
    """The cores that a case's workers can use. One process stays on the worker's own host."""
    if parameters.processes == 1 or not mpi_hosts:
        return min(parameters.workers, usable_cores)
    slots: tuple[int, ...] = tuple(host["slots"] for host in mpi_hosts)
    ranks = ranks_by_host(slots, parameters.processes, parameters.threads)
    return sum(min(count * parameters.threads, limit) for count, limit in zip(ranks, slots, strict=True))


def estimate_run_s(case: PlannedCase, catalogue: Catalogue, usable_cores: int, mpi_hosts: Hosts) -> float:
    """The expected seconds of one run of a case that has never been measured. It is never shown as a result."""
    parameters, axes = case.parameters, case.parameters.axes()
    algorithm = catalogue.algorithm(parameters.algorithm)
    if algorithm is None or algorithm.registered:
        return _UNKNOWN_PROGRAM_S
    size = (parameters.key_bits or 256) / 256
    costs = algorithm.costs
    products = math.prod(cost.factor * size**cost.bits_exponent for cost in costs if holds(cost.when, axes))
    sharing = parameters.workers if axes.get("split", "message") == "message" else parameters.processes
    cores = min(sharing, cores_for(parameters, usable_cores, mpi_hosts))
    work_s = catalogue.reference_ns * 1e-9 * products * (parameters.message_length or 1) / cores
    launch_s = _OVERHEAD_S + (_MPI_LAUNCH_S if parameters.processes > 1 else 0)
    latency_s = len(algorithm.phases) * _LATENCY_PASS_S if case.latency_pass else 0
    return launch_s + max(work_s, len(timed_phases(case.phases)) * _TIMED_REGION_S) + latency_s
