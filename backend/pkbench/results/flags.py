"""Reasons to read a number with care."""

import enum
from collections.abc import Iterable
from statistics import median

from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate, relative_spread, round_ratios
from pkbench.specs.schema import Interleave

_NOISY_SPREAD = 0.10
_OTHER_CORES = 0.25


class Flag(enum.StrEnum):
    OVERSUBSCRIBED = "oversubscribed"
    FASTER_THAN_CORES = "faster-than-cores"
    NOISY = "noisy"
    OTHER_LOAD = "other-load"
    CONFINED = "confined"
    UNVERIFIED = "unverified"
    UNPAIRED = "unpaired"
    CPU_TIME = "cpu-time"
    SECOND_SOCKET = "second-socket"
    EFFICIENCY_CORES = "efficiency-cores"
    SMT_SIBLINGS = "smt-siblings"
    OVER_QUOTA = "over-quota"


ADVICE = {
    Flag.OVERSUBSCRIBED: "There are more workers than usable cores, so they take turns; "
    "use a larger machine to see further scaling.",
    Flag.FASTER_THAN_CORES: "The speedup is above what the cores allow, so something else changed, "
    "such as caches or the clock; try a longer message before you report it.",
    Flag.NOISY: "The rounds differ by more than 10%; add rounds or use a quieter machine.",
    Flag.OTHER_LOAD: "Other programs kept more than a quarter of a core busy; close them and run it again.",
    Flag.CONFINED: "The workers had fewer cores than they asked for and the machine has; "
    "check the binding, cpusets and OpenMP's limits.",
    Flag.UNVERIFIED: "The output behind these timings was not checked; trust them as far as you trust their source.",
    Flag.UNPAIRED: "These timings were not interleaved, so drift in the machine can pass for a difference; "
    "measure both sides in one experiment.",
    Flag.CPU_TIME: "These are CPU times of programs that shared one CPU and its caches; "
    "trust their ratios, and measure with interleave: runs for a program's time alone.",
    Flag.SECOND_SOCKET: "The workers are on several sockets, and reach each other's memory and caches more slowly; "
    "compare placement compact and spread.",
    Flag.EFFICIENCY_CORES: "Some workers are on efficiency cores, and the baseline on a fast one; "
    "expect less than the ideal, and where there is that option try schedule dynamic.",
    Flag.SMT_SIBLINGS: "Some workers share a physical core, and the ideal speedup counts each as a core; "
    "judge the scaling by the cases without this flag.",
    Flag.OVER_QUOTA: "The workers can use more CPU time than the cgroup's quota allows, so the kernel pauses them; "
    "give the worker whole CPUs instead of a quota.",
}


def flags_of(series: Series, measured: Measured, own_speedup: Estimate | None) -> list[Flag]:
    if not series.wall_ns:
        return []
    usable, allowed = measured.usable(series), series.case.cores_allowed
    other_load = series.metric("other_load")
    raised = {
        Flag.OVERSUBSCRIBED: series.parameters.workers > usable,
        Flag.FASTER_THAN_CORES: own_speedup is not None and _surely_above(own_speedup, measured.ideal(series)),
        Flag.NOISY: _noisy(series, measured),
        Flag.OTHER_LOAD: bool(other_load) and median(other_load.values()) > _OTHER_CORES,
        Flag.CONFINED: allowed is not None and allowed < usable,
        Flag.UNVERIFIED: not series.verified,
        Flag.UNPAIRED: not measured.experiment.paired,
        Flag.CPU_TIME: measured.experiment.interleave == Interleave.TOGETHER,
    }
    return [flag for flag in Flag if raised.get(flag) or (flag in series.case.spills and not series.kind.serial)]


def flags_among(all_series: Iterable[Series], measured: Measured) -> list[Flag]:
    """The flags that any of these series has."""
    own = (flags_of(one, measured, measured.speedup(one, measured.baseline(one))) for one in all_series)
    return in_order(flag for flags in own for flag in flags)


def in_order(flags: Iterable[Flag]) -> list[Flag]:
    raised = set(flags)
    return [flag for flag in Flag if flag in raised]


def _surely_above(speedup: Estimate, limit: float) -> bool:
    return speedup.value > limit * (1 + _NOISY_SPREAD) or (speedup.low is not None and speedup.low > limit)


def _noisy(series: Series, measured: Measured) -> bool:
    values = series.ordered_ns
    if not series.kind.deterministic and measured.experiment.paired:
        # Each round searches for another key, so only ratios within a round can be steady.
        baseline = measured.baseline(series)
        values = round_ratios(baseline.wall_ns, series.wall_ns) if baseline else []
    return len(values) >= 3 and relative_spread(values) > _NOISY_SPREAD
