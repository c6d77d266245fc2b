"""A plain sentence for each group of cases that do the same work: the best, its ties, and why the curve flattens."""

from collections.abc import Callable
from functools import partial
from statistics import median

from pkbench.catalogue.schema import PLACEMENT
from pkbench.results import amdahl
from pkbench.results.baselines import Baseline
from pkbench.results.flags import Flag, flags_of
from pkbench.results.ranking import fastest_first
from pkbench.results.schemas import Finding
from pkbench.results.sentences import listed
from pkbench.results.series import Measured, Series
from pkbench.results.spills import spill_cause, spill_sentence
from pkbench.results.statistics import Estimate
from pkbench.specs.parameters import label, varying
from pkbench.units import format_ns, three_digits

_GOOD_EFFICIENCY = 0.85
_NOTABLE_SHARE = 0.10


def findings(measured: Measured) -> list[Finding]:
    differing = varying(series.axes for series in measured.series)
    # An axis that is constant in every group tells the groups apart.
    within = {name for group in measured.groups.values() for name in varying(series.axes for series in group)}
    work_axes = [name for name in differing if name not in within]
    return [_finding(group, measured, label(group[0].axes, work_axes)) for group in measured.groups.values()]


def _finding(group: list[Series], measured: Measured, work: str) -> Finding:
    best, leads = _unbeaten(sorted(group, key=lambda series: series.time.value / series.case.work_scale), measured)
    tied = [other for other, lead in leads.items() if lead is None or lead.low is None or lead.low <= 1]
    why = flattening(best, group, measured, partial(_name, group=group))
    sentences = [_best(best, group, measured), _ties(tied, leads, group), why]
    return Finding(
        phase=best.phase,
        work=work,
        cases=[series.case.number for series in group],
        best_case=best.case.number,
        tied_cases=[series.case.number for series in tied],
        sentence=" ".join(sentence for sentence in sentences if sentence),
        fits=amdahl.fit_all(group, measured),
    )


def _unbeaten(by_time: list[Series], measured: Measured) -> tuple[Series, dict[Series, Estimate | None]]:
    """The first series that no other surely beats, and its lead over each. So it is never the answer's loser."""
    tried = []
    for rival in fastest_first(((series, Baseline(by_time[0])) for series in by_time), measured):
        # This way round, ordering the rivals has usually worked them out already.
        lags = {other: measured.speedup(other, rival.series) for other in by_time if other is not rival.series}
        leads = {other: lag and lag.inverse() for other, lag in lags.items()}
        if not any(lead and lead.high and lead.high < 1 for lead in leads.values()):
            return rival.series, leads
        tried.append((rival.series, leads))
    return tried[0]


def _name(series: Series, group: list[Series]) -> str:
    return f"“{label(series.axes, varying(one.axes for one in group))}”"


def _best(best: Series, group: list[Series], measured: Measured) -> str:
    time = format_ns(best.time.value)
    if len(group) == 1:
        return f"The only case measured takes {time}."
    baseline = measured.baseline(best)
    speedup = measured.speedup(best, baseline)
    if best.is_baseline or baseline is None or speedup is None:
        return f"Fastest is {_name(best, group)}, at {time}."
    interval = ""
    if speedup.low and speedup.high:
        interval = f" (95% interval {three_digits(speedup.low)} to {three_digits(speedup.high)})"
    other = "its serial run" if baseline.serial else _name(baseline, group)
    gain = f"{three_digits(speedup.value)} times as fast as {other}"
    return f"Fastest is {_name(best, group)}, at {time}: {gain}{interval}."


def _ties(tied: list[Series], leads: dict[Series, Estimate | None], group: list[Series]) -> str:
    if not leads:
        return ""
    if all(lead is None or lead.low is None for lead in leads.values()):
        return "There are too few rounds to tell it from the others."
    if not tied:
        return "Every other case is measurably slower."
    return f"It cannot be told from {listed([_name(series, group) for series in tied])}."


def flattening(best: Series, group: list[Series], measured: Measured, name: Callable[[Series], str]) -> str:
    """Sentences on how the best case's method scales, and why its curve flattens."""
    line = [one for one in group if one.case.baseline_number == best.case.baseline_number and not one.is_baseline]
    if not line:
        return ""
    if best.kind.serial:
        return "Key generation is serial, so more workers do not help."
    widest = max(line, key=lambda one: (measured.usable(one), one is best, -one.time.value))
    placed = [one for one in line if one.axes.get(PLACEMENT) == widest.axes.get(PLACEMENT)]
    return " ".join(filter(None, [_scaling(widest, placed, measured, name), spill_sentence(placed)]))


def _scaling(widest: Series, line: list[Series], measured: Measured, name: Callable[[Series], str]) -> str:
    usable, speedup = measured.usable(widest), measured.speedup(widest, measured.baseline(widest))
    ideal = measured.ideal(widest)
    if speedup and speedup.high and not speedup.excludes(1) and speedup.high >= _GOOD_EFFICIENCY * ideal > 1:
        return "The rounds differ too much to say how it scales."
    if speedup and (efficiency := speedup.value / ideal) < _GOOD_EFFICIENCY:
        reached = f"{efficiency:.0%} of the ideal speedup"
        return f"{name(widest)} reaches {reached}: {_cause(widest, line, measured)}."
    if any(one.parameters.workers > measured.usable(one) for one in line):
        cores = "one usable core" if usable == 1 else f"{usable} usable cores"
        return f"The curve flattens because the machine has {cores}."
    return f"It has not flattened by {usable} workers." if speedup else ""


def _cause(series: Series, line: list[Series], measured: Measured) -> str:
    """The likeliest cause of poor scaling, by the diagnostics of the same runs."""
    flags = flags_of(series, measured, None)
    if Flag.CONFINED in flags:
        return "its workers were confined to fewer cores than they asked for"
    if series.axes.get("split") not in (None, "message"):
        return "its threads share each operation, so they wait for each other or repeat each other's work"
    if Flag.OVERSUBSCRIBED in flags:
        return "its workers take turns on the cores"
    if Flag.OTHER_LOAD in flags:
        return "other programs were using the cores"
    if spill := spill_cause(series, line, measured):
        return spill
    if series.kind.derived:
        return "key generation is serial, and the other phases show their own losses"
    if not (slowest := series.metric("slowest_thread_ns")):
        return "its timings have no diagnostics to say why"
    outside = 1 - median(slowest.values()) / series.time.value
    if outside > _NOTABLE_SHARE:
        spent = "scattering and gathering" if series.parameters.processes > 1 else "starting and joining threads"
        return f"{outside:.0%} of its time goes to {spent}, which a longer message would repay"
    if (imbalance := series.metric("rank_imbalance")) and (excess := median(imbalance.values()) - 1) > _NOTABLE_SHARE:
        return f"its slowest rank works {excess:.0%} longer than the mean"
    return "the slowest worker takes longer than its share of the serial time, as with fixed costs or shared caches"
