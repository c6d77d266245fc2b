"""A program's command line, with each rank's CPUs and OpenMP's variables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pkbench.catalogue.schema import as_text
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.specs.parameters import Parameters
from pkbench_worker.binding import Binding
from pkbench_worker.mpirun import Mpirun
from pkbench_worker.programs.manifest import MANIFEST_FOLDER, PLACEHOLDER, Manifest


def placeholder_values(manifest: Manifest, case: Case, seed: int, home: Path) -> dict[str, str]:
    axes = Parameters.model_validate(case).axes()
    values = {
        name: given if (given := axes.get(name)) is not None else parameter.default
        for name, parameter in manifest.parameters.items()
    }
    if manifest.weak_scaling:
        values[manifest.weak_scaling] = int(values[manifest.weak_scaling]) * case.work_scale
    values |= {"threads": case.threads, "processes": case.processes, "seed": seed}
    return {MANIFEST_FOLDER: str(home.absolute())} | {name: as_text(value) for name, value in values.items()}


def fill(template: str, values: Mapping[str, str]) -> str:
    """Fills in a template's placeholders. A value only ever becomes part of one argument: there is no shell."""
    return PLACEHOLDER.sub(lambda found: values[found[1]] if found[1] else found[0][0], template)


def fill_all(command: Sequence[str], values: Mapping[str, str]) -> list[str]:
    return [fill(word, values) for word in command]


def plan_launch(
    manifest: Manifest,
    folder: Path,
    values: Mapping[str, str],
    binding: Binding,
    mpirun: Mpirun,
    wrapper: Sequence[str] = (),
) -> Launch:
    """The command, environment and input of one run. `wrapper` stands before the command of each rank."""
    command = fill_all(manifest.command, values)
    own = _own_environment(manifest, values)
    environment = {"OMP_NUM_THREADS": str(binding.threads), **binding.openmp()} | own
    ranks = [(host.address, rank, _places(rank.cpus, pinned=binding.pins(host))) for host, rank in binding.ranks()]
    text, file = _input_text(manifest, values), input_file(manifest, values)
    if manifest.mpi:
        # Even one rank runs under mpirun, so that a whole process's time includes it on both sides of a ratio.
        commands = []
        for number, (address, rank, places) in enumerate(ranks):
            feeding = _input_prefix(text, file) if number == 0 else []
            commands.append((address, [*wrapper, *feeding, *_bound(command, rank.cpus, places, own)]))
        command, text, file = mpirun.command(commands, environment, crowded=binding.crowded), "", None
    else:
        environment = ranks[0][2] | environment
    return Launch(
        command=command,
        folder=str(folder),
        environment=environment,
        input=text,
        input_file=file,
        setup=fill_all(manifest.setup or [], values),
        binding=f"{'asked for' if manifest.bind else 'turned off'}: {binding.describe()}",
        ranks=[rank for _, rank, _ in ranks] if manifest.mpi else [],
    )


def plan_setup(manifest: Manifest, folder: Path, values: Mapping[str, str]) -> Launch:
    """The launch of the set-up step, which is not bound and runs once on this host however many ranks follow."""
    environment = {"OMP_NUM_THREADS": values["threads"]} | _own_environment(manifest, values)
    return Launch(command=fill_all(manifest.setup or [], values), folder=str(folder), environment=environment)


def input_file(manifest: Manifest, values: Mapping[str, str]) -> str | None:
    return fill(manifest.stdin.file, values) if manifest.stdin and manifest.stdin.file else None


def _own_environment(manifest: Manifest, values: Mapping[str, str]) -> dict[str, str]:
    return {name: fill(value, values) for name, value in manifest.environment.items()}


def _input_text(manifest: Manifest, values: Mapping[str, str]) -> str:
    """The text for standard input, ending with a newline, which many ways to read a line need."""
    text = fill(manifest.stdin.text or "", values) if manifest.stdin else ""
    return text if text.endswith("\n") or not text else f"{text}\n"


def _input_prefix(text: str, file: str | None) -> list[str]:
    """Words before rank 0's command that supply its input. mpirun may pass none to a rank that prints to files."""
    if file:
        return ["sh", "-c", 'exec "$@" <"$0"', file]
    return ["sh", "-c", 'printf %s "$0" | "$@"', text] if text else []


def _places(cpus: list[int], *, pinned: bool) -> dict[str, str]:
    if not pinned:
        return {"OMP_PROC_BIND": "false"}
    return {"OMP_PLACES": ",".join(f"{{{cpu}}}" for cpu in cpus), "OMP_PROC_BIND": "close"}


def _bound(command: list[str], cpus: list[int], places: Mapping[str, str], own: Mapping[str, str]) -> list[str]:
    """One rank's command, confined to its CPUs. A variable that the manifest sets stays as it is."""
    variables = [f"{name}={value}" for name, value in places.items() if name not in own]
    return ["env", *variables, "taskset", "-c", ",".join(map(str, cpus)), *command]
