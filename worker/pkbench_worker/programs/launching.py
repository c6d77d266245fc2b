"""A program's command line, with each rank's CPUs and OpenMP's variables."""

from collections.abc import Mapping
from pathlib import Path

from pkbench.catalogue.schema import as_text
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.specs.parameters import Parameters
from pkbench_worker.binding import Binding
from pkbench_worker.mpirun import Mpirun
from pkbench_worker.programs.manifest import PLACEHOLDER, Manifest


def placeholder_values(manifest: Manifest, case: Case, seed: int) -> dict[str, str]:
    axes = Parameters.model_validate(case).axes()
    values = {
        name: given if (given := axes.get(name)) is not None else parameter.default
        for name, parameter in manifest.parameters.items()
    }
    if manifest.weak_scaling:
        values[manifest.weak_scaling] = int(values[manifest.weak_scaling]) * case.work_scale
    values |= {"threads": case.threads, "processes": case.processes, "seed": seed}
    return {name: as_text(value) for name, value in values.items()}


def fill(template: str, values: Mapping[str, str]) -> str:
    """A value only ever becomes part of one argument: there is no shell."""
    return PLACEHOLDER.sub(lambda found: values[found[1]] if found[1] else found[0][0], template)


def plan_launch(
    manifest: Manifest, folder: Path, values: Mapping[str, str], binding: Binding, mpirun: Mpirun
) -> Launch:
    command = [fill(word, values) for word in manifest.command]
    own = {name: fill(value, values) for name, value in manifest.environment.items()}
    environment = {"OMP_NUM_THREADS": str(binding.threads), **binding.openmp()} | own
    ranks = [(host.address, rank, _places(rank.cpus, pinned=binding.pins(host))) for host, rank in binding.ranks()]
    if manifest.mpi:
        # Also for one rank, so that a time of the whole process includes the launcher on both sides of a ratio.
        commands = [(address, _bound(command, rank.cpus, places, own)) for address, rank, places in ranks]
        command = mpirun.command(commands, environment, crowded=binding.crowded)
    else:
        environment = ranks[0][2] | environment
    return Launch(
        command=command,
        folder=str(folder),
        environment=environment,
        binding=binding.describe(),
        ranks=[rank for _, rank, _ in ranks] if manifest.mpi else [],
    )


def _places(cpus: list[int], *, pinned: bool) -> dict[str, str]:
    if not pinned:
        return {"OMP_PROC_BIND": "false"}
    return {"OMP_PLACES": ",".join(f"{{{cpu}}}" for cpu in cpus), "OMP_PROC_BIND": "close"}


def _bound(command: list[str], cpus: list[int], places: Mapping[str, str], own: Mapping[str, str]) -> list[str]:
    """One rank's command. A variable that the manifest sets stays as it is."""
    variables = [f"{name}={value}" for name, value in places.items() if name not in own]
    return ["env", *variables, "taskset", "-c", ",".join(map(str, cpus)), *command]
