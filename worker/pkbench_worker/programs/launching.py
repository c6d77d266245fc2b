"""A program's command line, with OpenMP's variables and MPI's binding."""

import os
from collections.abc import Mapping
from pathlib import Path

import psutil

from pkbench.catalogue.schema import as_text
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench_worker.binding import Cores
from pkbench_worker.programs.manifest import PLACEHOLDER, Manifest


def placeholder_values(manifest: Manifest, case: Case, seed: int) -> dict[str, str]:
    values = {name: case.options.get(name, parameter.default) for name, parameter in manifest.parameters.items()}
    if manifest.weak_scaling:
        values[manifest.weak_scaling] = int(values[manifest.weak_scaling]) * case.work_scale
    values |= {"threads": case.threads, "processes": case.processes, "seed": seed}
    return {name: as_text(value) for name, value in values.items()}


def fill(template: str, values: Mapping[str, str]) -> str:
    """A value only ever becomes part of one argument: there is no shell."""
    return PLACEHOLDER.sub(lambda found: values[found[1]] if found[1] else found[0][0], template)


def plan_launch(manifest: Manifest, folder: Path, case: Case, values: Mapping[str, str], cores: Cores) -> Launch:
    workers = case.processes * case.threads
    launcher, places, binding = _mpi(case, cores) if manifest.mpi else _threads(workers, cores)
    environment = {"OMP_NUM_THREADS": str(case.threads), **cores.openmp(workers)}
    environment |= {"OMP_PLACES": places, "OMP_PROC_BIND": "close"} if places else {"OMP_PROC_BIND": "false"}
    return Launch(
        command=[*launcher, *(fill(word, values) for word in manifest.command)],
        folder=str(folder),
        environment=environment | {name: fill(value, values) for name, value in manifest.environment.items()},
        binding=binding,
    )


def _threads(workers: int, cores: Cores) -> tuple[list[str], str | None, str]:
    if workers > len(cores.cpus):
        return [], None, cores.shared(workers)
    return [], ",".join(f"{{{cpu}}}" for cpu in cores.cpus[:workers]), f"by OpenMP, {cores.pinned(workers)}"


def _mpi(case: Case, cores: Cores) -> tuple[list[str], str | None, str]:
    """Also for one rank, so that a time of the whole process includes the launcher on both sides of a ratio."""
    workers = case.processes * case.threads
    # mpirun binds without regard to the affinity that it inherits, so a confined worker leaves ranks unbound.
    if workers > len(cores.cpus) or len(cores.cpus) < (os.cpu_count() or 0):
        return cores.mpirun(case.processes, workers), None, cores.shared(workers)
    by_core = workers <= (psutil.cpu_count(logical=False) or 0)
    unit = "core" if by_core else "hwthread"
    mapping = ["--map-by", f"slot:PE={case.threads}", "--bind-to", unit, "--report-bindings"]
    launcher = cores.mpirun(case.processes, workers, mapping if by_core else ["--use-hwthread-cpus", *mapping])
    binding = f"each rank bound to {case.threads} × {unit} by Open MPI, whose report is in the log"
    return launcher, "cores" if by_core else "threads", binding
