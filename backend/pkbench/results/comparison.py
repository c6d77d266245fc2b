"""Experiments side by side. Their samples were not interleaved, so every ratio here is unpaired."""

from collections.abc import Collection

from pkbench.catalogue.schema import Value, as_text
from pkbench.experiments.models import Experiment
from pkbench.experiments.schemas import ExperimentSummary
from pkbench.results.schemas import ComparedCell, ComparedRow, Comparison, Difference
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import unpaired_ratio
from pkbench.specs.parameters import fingerprint, label, varying


def compare(experiments: list[Measured]) -> Comparison:
    """Cases match on all axes but those that each experiment holds at a single value, which are noted instead."""
    names = dict.fromkeys(name for measured in experiments for series in measured.series for name in series.axes)
    values = {name: [_values_of(measured, name) for measured in experiments] for name in names}
    ignored = {name for name, sets in values.items() if all(len(each) <= 1 for each in sets) or not all(sets)}
    by_match = [
        {_match(series, ignored): series for series in measured.series if series.wall_ns} for measured in experiments
    ]
    matched = [key for key in by_match[0] if any(key in other for other in by_match[1:])]
    naming = varying(by_match[0][key].axes for key in matched) or ["algorithm"]
    rows = [_row([each.get(key) for each in by_match], by_match[0][key], naming) for key in matched]

    described = {
        "machine": [_machine(measured.experiment) for measured in experiments],
        "build": [_build(measured.experiment) for measured in experiments],
    } | {name: [", ".join(map(as_text, each)) or "none" for each in sets] for name, sets in values.items()}
    return Comparison(
        experiments=[ExperimentSummary.model_validate(measured.experiment) for measured in experiments],
        differences=[Difference(subject=name, values=each) for name, each in described.items() if len(set(each)) > 1],
        rows=rows,
        unmatched=[
            measured.experiment.case_count - len({each[key].case.number for key in matched if key in each})
            for measured, each in zip(experiments, by_match, strict=True)
        ],
    )


def _values_of(measured: Measured, name: str) -> list[Value]:
    found = {value for series in measured.series if (value := series.axes.get(name)) is not None}
    return sorted(found, key=lambda value: (isinstance(value, str), value))


def _match(series: Series, ignored: Collection[str]) -> tuple[str, str]:
    return fingerprint({name: value for name, value in series.axes.items() if name not in ignored}), series.phase


def _row(matches: list[Series | None], first: Series, naming: list[str]) -> ComparedRow:
    cells = [None if series is None else _cell(series, first) for series in matches]
    return ComparedRow(label=label(first.axes, naming), phase=first.phase, cells=cells)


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
