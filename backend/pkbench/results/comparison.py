"""Experiments side by side. Their samples were not interleaved, so every ratio here is unpaired."""

from collections.abc import Iterator

from pkbench.catalogue.schema import Value, as_text
from pkbench.errors import BadInputError
from pkbench.experiments.models import Experiment
from pkbench.experiments.schemas import ExperimentSummary
from pkbench.grouping import grouped
from pkbench.results.counterparts import differences
from pkbench.results.schemas import ComparedCell, ComparedRow, Comparison, Difference
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import unpaired_ratio
from pkbench.specs.parameters import fingerprint, label, varying

_MOST_PAIRS = 20_000


def compare(experiments: list[Measured]) -> Comparison:
    """Matches each experiment with the first by itself, so that adding a further one changes no ratio."""
    first, *others = experiments
    matches = [_matches(first, other) for other in others]
    naming = _naming(_timed(first)) or ["algorithm"]
    rows = [row for one in _timed(first) for row in _rows(one, [each.get(one, []) for each in matches], naming)]

    names = dict.fromkeys(name for measured in experiments for series in measured.series for name in series.axes)
    values = {name: [_values_of(measured, name) for measured in experiments] for name in names}
    described = {
        "machine": [_machine(measured.experiment) for measured in experiments],
        "build": [_build(measured.experiment) for measured in experiments],
        "method of interleaving": [measured.experiment.interleave for measured in experiments],
    } | {name: [", ".join(map(as_text, each)) or "none" for each in sets] for name, sets in values.items()}
    return Comparison(
        experiments=[ExperimentSummary.model_validate(measured.experiment) for measured in experiments],
        differences=[Difference(subject=name, values=each) for name, each in described.items() if len(set(each)) > 1],
        rows=rows,
        unmatched=[
            measured.experiment.case_count - len({cell.case for row in rows if (cell := row.cells[place])})
            for place, measured in enumerate(experiments)
        ],
    )


def _values_of(measured: Measured, name: str) -> list[Value]:
    found = {value for series in measured.series if (value := series.axes.get(name)) is not None}
    return sorted(found, key=lambda value: (isinstance(value, str), value))


def _timed(measured: Measured) -> list[Series]:
    return [series for series in measured.series if series.wall_ns]


def _matches(first: Measured, other: Measured) -> dict[Series, list[Series]]:
    """For each series of `first`, its matches in `other`.

    They agree on all axes but those that one side lacks, or that each holds at a single value.
    """
    names = {name for series in first.series for name in series.axes}
    counts = {name: [len(_values_of(measured, name)) for measured in (first, other)] for name in names}
    shared = [name for name, both in counts.items() if min(both) > 0 and max(both) > 1]

    def key(series: Series) -> tuple[str, str]:
        return fingerprint({name: series.axes.get(name) for name in shared}), series.phase

    by_key = grouped(_timed(other), key)
    matches = {series: by_key[key(series)] for series in _timed(first)}
    if (pairs := sum(map(len, matches.values()))) > _MOST_PAIRS:
        problem = f"two of them have so few axes in common that their cases make {pairs} pairs"
        raise BadInputError(f"{problem}, and the limit is {_MOST_PAIRS}", "experiment")
    return matches


def _naming(members: list[Series]) -> list[str]:
    """The axes that tell these series apart, if only by a value that some lack."""
    names = varying(one.axes for one in members)
    if len({(label(one.axes, names), one.phase) for one in members}) == len(members):
        return names
    return [name for one in members for name in differences(one, members[0])]


def _rows(first: Series, matches: list[list[Series]], naming: list[str]) -> Iterator[ComparedRow]:
    """The rows of one series: one for all experiments with a single match, and one for each match in the others."""

    def row(name: str, found: dict[int, Series]) -> ComparedRow:
        cells = [_cell(found[place], first) if place in found else None for place in range(len(matches))]
        return ComparedRow(label=name, phase=first.phase, cells=[_cell(first, first), *cells])

    name = label(first.axes, naming) or first.case.algorithm
    if single := {place: found[0] for place, found in enumerate(matches) if len(found) == 1}:
        yield row(name, single)
    for place, found in enumerate(matches):
        if len(found) > 1:
            apart = _naming(found)
            for one in found:
                yield row(f"{name} against {label(one.axes, apart) or one.case.algorithm}", {place: one})


def _cell(series: Series, first: Series) -> ComparedCell:
    ratio = (None,) * 3 if series is first else unpaired_ratio(series.wall_ns.values(), first.wall_ns.values())
    return ComparedCell(
        case=series.case.number, median_ns=series.time.value, ratio=ratio[0], ratio_low=ratio[1], ratio_high=ratio[2]
    )


def _machine(experiment: Experiment) -> str:
    machine = experiment.machine
    return f"{machine.name} ({machine.cpu_model}, {machine.usable_cores} cores, {machine.id})" if machine else "unknown"


def _build(experiment: Experiment) -> str:
    build = experiment.build
    return f"{build.id} ({build.compiler}, {build.flags})" if build else "unknown"
