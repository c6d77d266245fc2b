"""The answer to the question that an experiment's spec asks: which is faster, what more workers gain, or both."""

from collections import Counter
from collections.abc import Iterator, Mapping

from pkbench.catalogue.phases import ADDED_PHASES
from pkbench.catalogue.schema import REVISION, SIDE, Value, as_text
from pkbench.experiments.models import Experiment
from pkbench.results.baselines import Baseline, Baselines, NoBaseline
from pkbench.results.contests import at_fewest_and_most_workers, contest_of, rival_groups
from pkbench.results.counterparts import WORKER_AXES
from pkbench.results.gains import gains
from pkbench.results.instructions import counts_of
from pkbench.results.references import OWN, AxisValue, choose_baselines, is_about_workers, read_reference
from pkbench.results.rows import why_not_compared
from pkbench.results.schemas import ExperimentAnswer
from pkbench.results.sentences import listed, quoted
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import median_of
from pkbench.specs.parameters import SIZE_AXES, naming_axes, varying
from pkbench.units import counted, format_ns

_FIRST_ASKED = (REVISION, SIDE, "implementation", "algorithm")
# The implementation that most readers know, so that a ratio to it says most.
USUAL_BASELINE = "openssl"
# The baseline for a KEM, since every phase of a KEM has a counterpart in ECDH, but not the other way round.
_USUAL_ALGORITHM = "ecdh"


def answer(measured: Measured, reference: str | None = None, only: Mapping[str, str] | None = None) -> ExperimentAnswer:
    """The answer against `reference`, or against one that it chooses.

    `only` keeps one value of some axes, as the page's "Show only" does.
    """
    experiment = measured.experiment
    shown = sorted(
        (one for one in measured.series if _passes_filters(one, only or {})), key=lambda one: one.phase in ADDED_PHASES
    )
    scales = len({(case.processes, case.threads) for case in experiment.cases}) > 1
    if reference == OWN and not scales:
        reference = None
    named = read_reference(reference, measured.case_axes) if reference else None
    for_gains = reference if reference and is_about_workers(named) else OWN

    baselines: Baselines = {}
    if reference is None:
        reference, baselines = _default_question(measured, shown, scales=scales)
    elif reference != OWN and not (named and named.axis in WORKER_AXES):
        baselines = choose_baselines(measured, reference)
    narrow, wide = at_fewest_and_most_workers(rival_groups(shown, baselines) if baselines else [], measured)
    # An option such as a shared key may cost nothing until there are several workers.
    groups = wide + narrow if _names_an_option(read_reference(reference, measured.case_axes)) else narrow + wide
    workers = {series.parameters.workers for group in groups for series, _ in group}
    entrants = [one for one in shown if one.parameters.workers in workers] if groups else shown
    naming = naming_axes(measured.case_axes)
    contests = [contest for group in groups if (contest := contest_of(group, measured, naming))]
    return ExperimentAnswer(
        reference=reference,
        contests=contests,
        gains_reference=for_gains if scales else None,
        gains=gains(shown, choose_baselines(measured, for_gains), measured) if scales else [],
        notes=[*_left_out(entrants, baselines, naming, measured), *_single_case_times(measured)],
        precision=precision_sentence(experiment),
    )


def _names_an_option(named: AxisValue | None) -> bool:
    return named is not None and named.axis not in (*_FIRST_ASKED, *SIZE_AXES, "message_length")


def _passes_filters(series: Series, only: Mapping[str, str]) -> bool:
    """Whether a series has each filter's value. A filter does not apply to a case that lacks its axis."""
    return all((value := series.axes.get(axis)) is None or as_text(value) == text for axis, text in only.items())


def _default_question(measured: Measured, shown: list[Series], *, scales: bool) -> tuple[str, Baselines]:
    """The first reference that gives some case a rival. If none does, one whose rows say why, or else `own`."""
    fallback: tuple[str, Baselines] = OWN, {}
    for named in _candidates(measured, scales=scales):
        baselines = choose_baselines(measured, str(named))
        if rival_groups(shown, baselines):
            return str(named), baselines
        if named.axis == "algorithm":
            fallback = str(named), baselines
    return fallback


def _candidates(measured: Measured, *, scales: bool) -> Iterator[AxisValue]:
    """For each axis that the spec compares, the value with the most working cases."""
    cases = zip(measured.experiment.cases, measured.case_axes, strict=True)
    asked = [(case, axes) for case, axes in cases if not case.added]
    found: dict[AxisValue, int] = {}
    for axis in varying(axes for _, axes in asked):
        if axis in (*WORKER_AXES, "message_length"):
            continue
        working = Counter[Value]()
        for case, axes in asked:
            if (value := axes.get(axis)) is not None:
                working[value] += case.error is None
        value = max(working, key=lambda value: (working[value], value == USUAL_BASELINE))
        if axis == "implementation" and working[USUAL_BASELINE] * 2 >= working[value] > 0:
            value = USUAL_BASELINE
        elif axis == "algorithm":
            value = next((name for name, count in working.items() if count), value)
            if value == "ml-kem" and working[_USUAL_ALGORITHM]:
                value = _USUAL_ALGORITHM
        elif defaults := _defaults(measured, axis).intersection(name for name, count in working.items() if count):
            value = next(name for name in working if name in defaults)
        is_size = axis in SIZE_AXES or type(value) is int
        # Beside workers, sizes are there to show how scaling depends on them.
        if axis in _FIRST_ASKED:
            found[AxisValue(axis, value)] = _FIRST_ASKED.index(axis)
        elif not (is_size and scales):
            found[AxisValue(axis, value)] = len(_FIRST_ASKED) + is_size
    yield from sorted(found, key=found.__getitem__)


def _defaults(measured: Measured, axis: str) -> set[Value]:
    """An option's default, in each algorithm of the experiment that has it. Others are read as departures from it."""
    algorithms = (measured.algorithms.get(name) for name in {case.algorithm for case in measured.experiment.cases})
    options = (one for algorithm in algorithms if algorithm for one in algorithm.options)
    return {one.default for one in options if one.name == axis not in SIZE_AXES and one.default is not None}


def _left_out(shown: list[Series], baselines: Baselines, naming: list[str], measured: Measured) -> Iterator[str]:
    """Sentences on the measured cases that have no ratio, one for each reason."""
    names: dict[str, dict[str, None]] = {}
    for series in shown if baselines else []:
        baseline = baselines[series]
        failed = isinstance(baseline, Baseline) and baseline.series.case.error
        if series.wall_ns and (failed or isinstance(baseline, NoBaseline)):
            named = [axis for axis in naming if axis not in WORKER_AXES or series.axes[axis] != 1]
            name = measured.label(series.axes, named)
            names.setdefault(why_not_compared(baseline), {})[quoted(name)] = None
    for reason, own in names.items():
        yield f"No ratio for {listed(list(own))}: {reason}."


def _single_case_times(measured: Measured) -> Iterator[str]:
    for series in measured.series if measured.experiment.case_count == 1 else []:
        if series.wall_ns:
            value, low, high = series.time
            interval = f" ({format_ns(low)} to {format_ns(high)})" if low and high else ""
            counts = counts_of(series)
            executed = f", and executes {median_of(counts[1].values()).value:,.0f} instructions" if counts else ""
            yield f"The phase {series.phase} takes {format_ns(value)}{interval}{executed}."


def precision_sentence(experiment: Experiment) -> str | None:
    """A sentence on whether an ended experiment reached the precision that its spec asked for."""
    wanted, reached = (experiment.spec or {}).get("precision"), experiment.precision_reached
    if not wanted or not experiment.status.ended:
        return None
    goal, rounds = f"The precision of ±{wanted * 100:.3g}%", counted(experiment.rounds_done, "round")
    if reached is None:
        return f"{goal} was not reached in {rounds}."
    widest = f"after {rounds} the widest interval is ±{reached * 100:.3g}%"
    return f"{goal} was {'reached' if reached <= wanted else 'not reached'}: {widest}."
