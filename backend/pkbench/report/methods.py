"""The methods paragraph, from what the experiment recorded and nothing else."""

from collections.abc import Iterable

from pkbench import limits
from pkbench.catalogue.phases import KEYGEN
from pkbench.experiments.models import Case, Experiment
from pkbench.experiments.schemas import SlurmJob
from pkbench.machines.schemas import Topology
from pkbench.metrics import HARDWARE_INSTRUCTIONS, VALGRIND_INSTRUCTIONS, metrics_beside
from pkbench.results import references
from pkbench.results.answer import precision_sentence
from pkbench.results.schemas import ResultRow
from pkbench.specs.schema import Interleave

_BASELINES = {"own": "the same method as plain serial code"}
_TIMED = "The whole message was timed by the wall clock, after an untimed warm-up."
_RECOMPUTED = (
    "were checked outside the clock, by recomputing a sample of items with gmpy2 and by comparing the digests of cases"
    " that do the same work."
)
_CROSS_CHECKED = "was checked outside the clock, by another implementation where there was one, and a sample by"
_SPOILT = "Each verifier was also given spoilt signatures, which it had to reject."
_LATENCY = (
    "Latencies come from a pass of their own, in which each call was timed alone; the tables have the median over the"
    " rounds of each round's median and 99th percentile."
)
_BATCHES = "A kernel that works in batches has the latency of a whole batch, whose size stands beside it."
# The phases of the algorithms whose every item is checked, since their output may be randomised.
_CROSS_CHECKED_PHASES = {"sign", "keypair"}
_ORACLES = ("gmpy2", "kyber-py", "dilithium-py")
_WHOLE_RUNS = "Each of {rounds} rounds ran every case once, in a fresh process and in random order{seed}."
_ROUNDS: dict[str, str] = {
    Interleave.PASSES: "In each of {rounds} rounds, every case was a fresh process, and all took short turns"
    " on the same cores{seed}. A round's time is the mean over a case's turns, without the time that other"
    " programs took from it.",
    Interleave.TOGETHER: "In each of {rounds} rounds, up to eight cases ran at once on one CPU, in fresh processes"
    " started in random order{seed}, and the shorter were repeated until the longest had ended. All times are"
    " CPU times, each the mean of a case's runs in a round.",
}
_COUNTED = {
    HARDWARE_INSTRUCTIONS: "Instructions in user space were counted by the processor, in untimed runs.",
    VALGRIND_INSTRUCTIONS: "Instructions in user space were counted by valgrind, in untimed runs.",
}
_REGISTERED = {
    True: "The program was timed, and its output checked, as its manifest lays down.",
    False: "The program was timed as its manifest lays down, and its output was not checked.",
}


def lacks_serial_runs(rows: list[ResultRow]) -> bool:
    """Whether some baseline has several workers, as in an imported sweep that does not start at one."""
    return any(row.baseline_case == row.case and row.workers > 1 for row in rows)


def describe_reference(reference: str, rows: list[ResultRow]) -> str:
    if reference == references.OWN and lacks_serial_runs(rows):
        fewest = sorted({row.workers for row in rows if row.baseline_case == row.case})
        return f"the same method with its fewest workers ({_listed(list(map(str, fewest)), 'or')})"
    return _BASELINES.get(reference) or references.describe_reference(reference)


def methods_paragraph(experiment: Experiment, rows: list[ResultRow], reference: str) -> str:
    baseline = describe_reference(reference, rows)
    most_rounds = max(row.rounds for row in rows)
    sentences = _measured(experiment, rows, baseline) if experiment.paired else _imported(most_rounds, baseline)
    if not any(row.median_low_ns for row in rows):
        sentences.append("There were too few rounds for intervals.")
    if precision := precision_sentence(experiment):
        sentences += ["Whether to stop was decided by the precision, at fixed numbers of rounds.", precision]
    if experiment.status != "finished":
        planned = f"{'at most ' * bool((experiment.spec or {}).get('precision'))}{experiment.rounds}"
        state = f"{experiment.status}, with {experiment.rounds_done} of {planned} rounds complete"
        why = f" ({experiment.error})" if experiment.status == "cancelled" and experiment.error else ""
        sentences.append(f"The experiment's status is {state}{why}.")
    return " ".join(sentences)


def _measured(experiment: Experiment, rows: list[ResultRow], baseline: str) -> list[str]:
    sentences = []
    if machine := experiment.machine:
        memory = f", {machine.memory_mib / 1024:.0f} GiB of memory" if machine.memory_mib else ""
        when = f" on {experiment.started_at:%Y-%m-%d}" if experiment.started_at else ""
        hardware = f"{machine.cpu_model}, {machine.usable_cores} usable cores{memory}, {machine.system}"
        sentences.append(f"The timings were taken with pkbench{when}, on {machine.name} ({hardware}).")
        if machine.topology:
            sentences.append(f"It could use {Topology.model_validate(machine.topology).describe()}.")
        if hosts := ", ".join(f"{host['name']} ({host['slots']})" for host in machine.mpi_hosts):
            sentences.append(
                f"One process ran there, and several were spread over these hosts, with their usable cores: {hosts}."
            )
    if jobs := [SlurmJob.model_validate(job).describe() for job in experiment.slurm_jobs]:
        sentences.append(f"It ran in {', and then in '.join(jobs)}.")
    if build := experiment.build:
        libraries = ", ".join(f"{name} {version}" for name, version in build.libraries.items())
        sentences.append(f"Build {build.id} was compiled by {build.compiler} with {build.flags}, against {libraries}.")
    if kernels := dict.fromkeys(row.kernel for row in rows if row.kernel):
        sentences.append(f"The kernels were {'; '.join(list(kernels)[:12])}{' and others' * (len(kernels) > 12)}.")
    plugins = {(case.implementation, case.library, case.plugin_digest) for case in experiment.cases}
    if named := sorted(f"{name} ({library}, digest {digest[:16]})" for name, library, digest in plugins if digest):
        sentences.append(f"The plug-ins were {', '.join(named)}.")
    seed = f" (seed {experiment.spec.get('seed')})" if experiment.spec else ""
    sentences += [
        _ROUNDS.get(experiment.interleave, _WHOLE_RUNS).format(rounds=experiment.rounds_done, seed=seed),
        *_without_turns(experiment, rows),
        *(_built_in(experiment) if experiment.build else []),
        *_registered(experiment, rows),
        *_latency(experiment, rows),
        *_counting(experiment, rows),
        f"Times are medians. A speedup is the median over the rounds of the ratio to {baseline}.",
        "The 95% intervals are order statistics that invert the sign test, and no outlier was removed.",
        "Efficiency is the speedup over the smaller of workers and usable cores.",
    ]
    return sentences


def _without_turns(experiment: Experiment, rows: list[ResultRow]) -> list[str]:
    if experiment.interleave != Interleave.PASSES:
        return []
    exceptions = {
        "key generation": any(row.phase == KEYGEN.name for row in rows),
        "cases with more workers than cores": any(row.workers > row.ideal_speedup for row in rows),
        "cases that span hosts": bool(experiment.machine and experiment.machine.mpi_hosts)
        and any(row.processes > 1 for row in rows),
    }
    whole = [name for name, applies in exceptions.items() if applies]
    grouped = ["The cases took their turns in groups."] * (experiment.case_count > limits.CASES_IN_TURNS)
    return grouped + ([f"{_listed(whole, 'and').capitalize()} ran whole, without turns."] if whole else [])


def _registered(experiment: Experiment, rows: list[ResultRow]) -> list[str]:
    """Programs may be measured beside built-in algorithms."""
    numbers = {case.number for case in experiment.cases if case.version or not experiment.build}
    verified = [row.verified for row in rows if row.case in numbers and row.rounds]
    return [_REGISTERED[all(verified)]] if verified else []


def _built_in(experiment: Experiment) -> list[str]:
    # Only a registered program has a version.
    ran = {case.algorithm: case for case in experiment.cases if not (case.error or case.version)}
    crossed = [case for case in ran.values() if _CROSS_CHECKED_PHASES.intersection(case.phases)]
    recomputed = [case for case in ran.values() if case not in crossed]
    sentences = [_TIMED]
    if recomputed:
        sentences.append(f"{f'The outputs of {_algorithms(recomputed)}' if crossed else 'Outputs'} {_RECOMPUTED}")
    if crossed:
        checks = " ".join((case.launch or {}).get("check") or "" for case in crossed)
        oracles = _listed([name for name in _ORACLES if name in checks] or ["an independent oracle"], "or")
        sentences.append(f"Every output of {_algorithms(crossed)} {_CROSS_CHECKED} {oracles}.")
    return sentences + [_SPOILT] * any("verify" in case.phases for case in crossed)


def _latency(experiment: Experiment, rows: list[ResultRow]) -> list[str]:
    columns = {metric.batch for metric in metrics_beside(experiment.option_names) if metric.batch}
    batches = {getattr(row, name) for row in rows for name in columns} - {None}
    return [_LATENCY] * bool(batches) + [_BATCHES] * bool(batches - {1})


def _counting(experiment: Experiment, rows: list[ResultRow]) -> list[str]:
    counts = (metric.name for metric in metrics_beside(experiment.option_names) if metric.name in _COUNTED)
    return [_COUNTED[name] for name in counts if any(getattr(row, name) for row in rows)]


def _algorithms(cases: Iterable[Case]) -> str:
    return _listed([case.algorithm for case in cases], "and")


def _listed(names: list[str], conjunction: str) -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else names[0]


def _imported(rounds: int, baseline: str) -> list[str]:
    return [
        "The timings were imported from a table: their machine and build are not on record, and their outputs were"
        " not checked by pkbench.",
        f"Times are medians of up to {rounds} runs.",
        f"The runs are unpaired, so a speedup is the median of all ratios to {baseline} (Hodges and Lehmann's"
        " estimate), with the 95% interval that inverts the rank-sum test.",
    ]
