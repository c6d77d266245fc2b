"""How long one run of a case should take, before it has ever been measured. Never shown as a result."""

import math

from pkbench.catalogue.schema import Catalogue, holds
from pkbench.specs.sweep import PlannedCase

# Starting a process, checking its output and storing the samples.
_OVERHEAD_S = 0.08
_MPI_LAUNCH_S = 0.5
# Nothing is known of a registered program until it has run.
_UNKNOWN_PROGRAM_S = 1.0
# The binary repeats a shorter phase until it has lasted about this long.
_TIMED_REGION_S = 0.05


def estimate_run_s(case: PlannedCase, catalogue: Catalogue, usable_cores: int) -> float:
    parameters, axes = case.parameters, case.parameters.axes()
    algorithm = catalogue.algorithm(parameters.algorithm)
    if algorithm is None or algorithm.registered:
        return _UNKNOWN_PROGRAM_S
    size = (parameters.key_bits or 256) / 256
    costs = algorithm.costs
    products = math.prod(cost.factor * size**cost.bits_exponent for cost in costs if holds(cost.when, axes))
    sharing = parameters.workers if axes.get("split", "message") == "message" else parameters.processes
    work_s = catalogue.reference_ns * 1e-9 * products * (parameters.message_length or 1) / min(sharing, usable_cores)
    timed_phases = len(set(case.phases) - {"overall"})
    launch_s = _OVERHEAD_S + (_MPI_LAUNCH_S if parameters.processes > 1 else 0)
    return launch_s + max(work_s, timed_phases * _TIMED_REGION_S)
