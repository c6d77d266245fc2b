"""Amdahl's law, fitted only where the data can carry it."""

from collections import defaultdict

from pkbench.results import statistics
from pkbench.results.flags import Flag
from pkbench.results.schemas import AmdahlFit
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate
from pkbench.specs.parameters import fingerprint, label, varying

_LEAST_COUNTS = 4
# A curve that misses a point by more than this is not Amdahl's, whatever its best fraction.
_WORST_MISS = 0.15
_CURVE_STEPS = 32


def fit_all(group: list[Series], measured: Measured) -> list[AmdahlFit]:
    """One fit for each line on which only the threads, or only the processes, grow within cores of one speed."""
    lines: dict[tuple[str, str], list[Series]] = defaultdict(list)
    for series in group:
        alike = set(series.case.spills) <= {Flag.SECOND_SOCKET}
        if 1 < series.parameters.workers == measured.usable(series) and series.case.work_scale == 1 and alike:
            for grows, fixed in (("threads", "processes"), ("processes", "threads")):
                if series.axes[fixed] == 1:
                    lines[grows, fingerprint(series.axes | {grows: None})].append(series)
    naming = set(varying(series.axes for series in group)) - {"threads", "processes"}
    fits = (
        _fit(line, measured, f"{label(line[0].axes, naming)}, {grows}".removeprefix(", "))
        for (grows, _), line in lines.items()
    )
    return [fit for fit in fits if fit]


def describe(fit: AmdahlFit) -> str:
    """A fit's entry in a legend."""
    bounds = [f"{bound:.1%}" for bound in (fit.serial_fraction_low, fit.serial_fraction_high) if bound is not None]
    return f"Amdahl fit, {fit.label}: {fit.serial_fraction:.1%} serial" + f" ({' to '.join(bounds)})" * bool(bounds)


def _fit(line: list[Series], measured: Measured, name: str) -> AmdahlFit | None:
    baseline = measured.baseline(line[0])
    speedups = {one.parameters.workers: found.value for one in line if (found := measured.speedup(one, baseline))}
    if baseline is None or not baseline.serial or len(speedups) + 1 < _LEAST_COUNTS:
        return None
    fraction = _fraction_by_round(line, baseline) if measured.experiment.paired else None
    fraction = fraction or Estimate(statistics.fit_serial_fraction(speedups))
    serial = min(max(fraction.value, 0), 1)
    if any(abs(statistics.amdahl_speedup(serial, p) / speedup - 1) > _WORST_MISS for p, speedup in speedups.items()):
        return None
    workers = [1 + (max(speedups) - 1) * step / _CURVE_STEPS for step in range(_CURVE_STEPS + 1)]
    return AmdahlFit(
        label=name,
        cases=[one.case.number for one in (baseline, *line)],
        serial_fraction=serial,
        serial_fraction_low=None if fraction.low is None else min(max(fraction.low, 0), 1),
        serial_fraction_high=None if fraction.high is None else min(max(fraction.high, 0), 1),
        curve=[(p, statistics.amdahl_speedup(serial, p)) for p in workers],
    )


def _fraction_by_round(line: list[Series], baseline: Series) -> Estimate | None:
    fractions = [
        statistics.fit_serial_fraction({one.parameters.workers: serial_ns / one.wall_ns[round_] for one in line})
        for round_, serial_ns in baseline.wall_ns.items()
        if all(round_ in one.wall_ns for one in line)
    ]
    return statistics.median_of(fractions) if fractions else None
