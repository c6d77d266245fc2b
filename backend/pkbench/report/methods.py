"""The methods paragraph, from what the experiment recorded and nothing else."""

from pkbench.experiments.models import Experiment
from pkbench.results.schemas import ResultRow

_BASELINES = {"own": "the same method as plain serial code", "fastest": "the fastest serial run of the same work"}
_BUILT_IN = (
    "The whole message was timed by the wall clock, after an untimed warm-up. Outputs were checked outside the clock,"
    " by recomputing a sample of items with gmpy2 and by comparing the digests of cases that do the same work."
)
_REGISTERED = {
    True: "The program was timed, and its output checked, as its manifest lays down.",
    False: "The program was timed as its manifest lays down, and its output was not checked.",
}


def describe_reference(reference: str) -> str:
    return _BASELINES.get(reference, f"the serial run of {reference}")


def methods_paragraph(experiment: Experiment, rows: list[ResultRow], reference: str) -> str:
    baseline = describe_reference(reference)
    most_rounds = max(row.rounds for row in rows)
    sentences = _measured(experiment, rows, baseline) if experiment.paired else _imported(most_rounds, baseline)
    if not any(row.median_low_ns for row in rows):
        sentences.append("There were too few rounds for intervals.")
    if experiment.status != "finished":
        state = f"{experiment.status}, with {experiment.rounds_done} of {experiment.rounds} rounds complete"
        sentences.append(f"The experiment's status is {state}.")
    return " ".join(sentences)


def _measured(experiment: Experiment, rows: list[ResultRow], baseline: str) -> list[str]:
    sentences = []
    if machine := experiment.machine:
        memory = f", {machine.memory_mib / 1024:.0f} GiB of memory" if machine.memory_mib else ""
        when = f" on {experiment.started_at:%Y-%m-%d}" if experiment.started_at else ""
        hardware = f"{machine.cpu_model}, {machine.usable_cores} usable cores{memory}, {machine.system}"
        sentences.append(f"The timings were taken with pkbench{when}, on {machine.name} ({hardware}).")
        if hosts := ", ".join(f"{host['name']} ({host['slots']})" for host in machine.mpi_hosts):
            sentences.append(
                f"One process ran there, and several were spread over these hosts, with their usable cores: {hosts}."
            )
    if build := experiment.build:
        libraries = ", ".join(f"{name} {version}" for name, version in build.libraries.items())
        sentences.append(f"Build {build.id} was compiled by {build.compiler} with {build.flags}, against {libraries}.")
    if kernels := dict.fromkeys(row.kernel for row in rows if row.kernel):
        sentences.append(f"The kernels were {', '.join(list(kernels)[:12])}{' and others' * (len(kernels) > 12)}.")
    seed = (experiment.spec or {}).get("seed")
    sentences += [
        f"Each of {experiment.rounds_done} rounds ran every case once, in a fresh process and in random order"
        f" (seed {seed}).",
        _BUILT_IN if experiment.build else _REGISTERED[all(row.verified for row in rows if row.rounds)],
        f"Times are medians. A speedup is the median over the rounds of the ratio to {baseline}.",
        "The 95% intervals are order statistics that invert the sign test, and no outlier was removed.",
        "Efficiency is the speedup over the smaller of workers and usable cores.",
    ]
    return sentences


def _imported(rounds: int, baseline: str) -> list[str]:
    return [
        "The timings were imported from a table: their machine and build are not on record, and their outputs were"
        " not checked by pkbench.",
        f"Times are medians of up to {rounds} runs.",
        f"The runs are unpaired, so a speedup is the median of all ratios to {baseline} (Hodges and Lehmann's"
        " estimate), with the 95% interval that inverts the rank-sum test.",
    ]
