"""The results table: one row for each case and phase."""

from collections.abc import Iterable
from typing import Any

from pkbench.experiments.models import Experiment
from pkbench.metrics import ResultMetric, Summary, metrics_beside
from pkbench.results import statistics
from pkbench.results.baselines import Baseline, Baselines, NoBaseline
from pkbench.results.counterparts import WORKER_AXES
from pkbench.results.flags import flags_of
from pkbench.results.lines import places_on_lines
from pkbench.results.references import OWN, choose_baselines, is_about_workers, read_reference
from pkbench.results.schemas import LATER_RESULT_COLUMNS, ResultRow
from pkbench.results.series import Measured, Series
from pkbench.results.spills import marks
from pkbench.results.statistics import Estimate
from pkbench.specs.parameters import Axes, label, naming_axes, varying


def result_rows(measured: Measured, reference: str = OWN) -> list[ResultRow]:
    baselines = choose_baselines(measured, reference)
    named = read_reference(reference, measured.case_axes)
    names = _baseline_names(measured, baselines, named.axis if named else None)
    own = measured.experiment.own_metrics
    metrics = [(metric, metric.columns) for metric in metrics_beside(measured.experiment.option_names, own)]
    blank = dict.fromkeys([*LATER_RESULT_COLUMNS, *(name for metric in own for name in metric.columns)])
    places, spill_marks = places_on_lines(measured.series), marks(measured.series)
    rows = []
    for series, baseline in baselines.items():
        own_speedup = measured.speedup(series, measured.baseline(series))
        fields = blank | _facts(series, measured)
        if place := places.get(series):
            fields |= {"scaling_line": place.line, "scaling_origin_case": place.origin_case}
        fields |= {"flags": flags_of(series, measured, own_speedup), "first_spill": spill_marks.get(series)}
        if series.wall_ns:
            fields |= _times(series, measured, own_speedup) | _metrics(series, measured, metrics)
        speedup = None
        if isinstance(baseline, Baseline):
            against = baseline.series
            speedup = own_speedup if reference == OWN else baseline.speedup_of(series, measured)
            fields |= {"baseline": names[against], "baseline_case": against.case.number, "compared": baseline.compared}
            fields |= _columns("speedup", speedup)
            if is_about_workers(named) and (against.parameters.workers == 1 or reference == OWN):
                fields |= _scaling(series, against, speedup, measured)
        if series.wall_ns and speedup is None:
            fields["not_compared"] = why_not_compared(baseline)
        rows.append(ResultRow.model_validate(fields | case_columns(measured.experiment, series.axes)))
    return rows


def why_not_compared(baseline: Baseline | NoBaseline) -> str:
    """The reason why a series that has times has no speedup."""
    if isinstance(baseline, NoBaseline):
        return baseline.reason
    return "its baseline failed" if baseline.series.case.error else "its baseline has no time in the same rounds"


def _baseline_names(measured: Measured, baselines: Baselines, axis: str | None) -> dict[Series, str]:
    """A name for each baseline in use. `axis` is the one that the reference names, if any."""
    used = {baseline.series for baseline in baselines.values() if isinstance(baseline, Baseline)}
    if axis:
        naming = {"implementation", axis, *naming_axes(measured.case_axes)}
        return {one: label(one.axes, naming) + f", {one.timed_phases}" * bool(one.parts) for one in used}
    naming = {"implementation", *varying(one.axes for one in measured.series if one.is_baseline)}

    def name_of(one: Series) -> str:
        workers = label(one.axes, [axis for axis in WORKER_AXES if one.axes[axis] != 1]) or "serial"
        return f"{label(one.axes, naming.difference(WORKER_AXES))}, {workers}".removeprefix(", ")

    return {one: name_of(one) for one in used}


def case_columns(experiment: Experiment, axes: Axes) -> dict[str, Any]:
    machine = experiment.machine.name if experiment.machine else None
    return {"experiment": experiment.name, "machine": machine, **dict.fromkeys(experiment.option_names), **axes}


def _facts(series: Series, measured: Measured) -> dict[str, Any]:
    case = series.case
    return {
        "phase": series.phase,
        "rounds": len(series.wall_ns),
        "ideal_speedup": measured.usable(series),
        "verified": series.verified,
        "error": case.error,
        "case": case.number,
        "workers": series.parameters.workers,
        "kernel": case.kernel,
        "library": case.library,
        "plugin_digest": case.plugin_digest,
        "work": case.work,
        "warning": " ".join(case.warnings) or None,
        "build": case.version or measured.experiment.build_id,
    }


def _times(series: Series, measured: Measured, own_speedup: Estimate | None) -> dict[str, float | None]:
    usable = measured.usable(series)
    length = None if series.kind.serial else series.parameters.message_length
    busy_cores = statistics.ratio(series.metric("cpu_ns"), series.wall_ns, paired=True)
    return {
        **_columns("median", series.time, "_ns"),
        "min_ns": min(series.wall_ns.values()),
        **_columns("throughput", series.time.inverse().times(length * 1e9) if length else None, "_per_s"),
        **_columns(
            "karp_flatt",
            _karp_flatt(own_speedup, usable) if own_speedup and measured.ideal(series) == usable > 1 else None,
        ),
        **_columns("cpu_utilization", busy_cores.times(1 / usable) if busy_cores else None),
    }


def _metrics(
    series: Series, measured: Measured, metrics: Iterable[tuple[ResultMetric, list[str]]]
) -> dict[str, float | None]:
    """A series' columns for these metrics, each of which comes with the names of its columns."""
    fields: dict[str, float | None] = {}
    for metric, columns in metrics:
        if columns and (by_round := series.metric(metric.rate_of or metric.name)):
            estimate = statistics.median_of(by_round.values())
            if metric.rate_of:
                cores = measured.usable(series) if metric.per_core and not series.kind.serial else 1
                estimate = series.time.inverse().times(estimate.value * 1e9 / cores)
            values = [round(estimate.value)] if metric.summary is Summary.CONSTANT else estimate
            fields.update(zip(columns, values, strict=False))
    return fields


def _scaling(series: Series, against: Series, speedup: Estimate | None, measured: Measured) -> dict[str, float | None]:
    """The columns that only mean something against one worker, or the fewest that there are."""
    slowest = {round_: ns for round_, ns in series.metric("slowest_thread_ns").items() if ns > 0}
    by_slowest_thread = statistics.ratio(against.wall_ns, slowest, paired=measured.experiment.paired)
    return {
        **_columns(
            "efficiency", speedup.times(measured.usable(against) / measured.usable(series)) if speedup else None
        ),
        **_columns("slowest_thread_speedup", by_slowest_thread),
    }


def _karp_flatt(speedup: Estimate, workers: int) -> Estimate:
    # It falls as the speedup rises, so the bounds change places.
    bounds = [statistics.karp_flatt(bound, workers) for bound in (speedup.high, speedup.low) if bound]
    return Estimate(statistics.karp_flatt(speedup.value, workers), *bounds)


def _columns(name: str, estimate: Estimate | None, unit: str = "") -> dict[str, float | None]:
    if estimate is None:
        return {}
    return {f"{name}{unit}": estimate.value, f"{name}_low{unit}": estimate.low, f"{name}_high{unit}": estimate.high}
