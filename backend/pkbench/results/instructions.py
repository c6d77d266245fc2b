"""Counts of instructions in an answer. They stand beside the times, and never decide a rank."""

from collections.abc import Mapping, Sequence

from pkbench.metrics import INSTRUCTION_COUNTS
from pkbench.results.baselines import Baseline
from pkbench.results.ranking import Rival
from pkbench.results.sentences import quoted, ratio_texts
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate, ratio


def counts_of(series: Series) -> tuple[str, dict[int, float]] | None:
    """The metric that holds a series' instruction counts, and the counts by round."""
    for metric in INSTRUCTION_COUNTS:
        if counts := {round_: count for round_, count in series.metric(metric).items() if count > 0}:
            return metric, counts
    return None


def instruction_ratios(group: Sequence[tuple[Series, Baseline]], measured: Measured) -> dict[Series, Estimate]:
    """Each rival's count over that of the baseline, which comes first, for the same work and by the same counter."""
    if not (against := counts_of(group[0][0])):
        return {}
    ratios = {}
    for series, baseline in group[1:]:
        own, work = counts_of(series), baseline.work_of(series)
        found = ratio(own[1], against[1], paired=measured.experiment.paired) if own and own[0] == against[0] else None
        if found and work:
            ratios[series] = found.times(1 / work)
    return ratios


def instructions_sentence(
    in_order: Sequence[Rival], baseline: Rival, names: Mapping[Rival, str], ratios: Mapping[Series, Estimate]
) -> str | None:
    """A sentence on the instructions of the baseline's fastest rival."""
    if not (rival := next((one for one in in_order if one.series in ratios), None)):
        return None
    value, *bounds = ratio_texts(ratios[rival.series])
    interval = f" ({' to '.join(bounds)})" if len(set(bounds)) > 1 else ""
    return f"{quoted(names[rival])} executes {value} times as many instructions as {quoted(names[baseline])}{interval}."
