"""Where workers outgrow a machine's plain cores: onto a second socket, efficiency cores or SMT siblings."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pkbench.catalogue.schema import PLACEMENT, SPREAD
from pkbench.results.flags import Flag
from pkbench.results.sentences import listed
from pkbench.results.series import Measured, Series


class _Words(NamedTuple):
    mark: str
    spilling: str
    cause: str


_WORDS = {
    Flag.SECOND_SOCKET: _Words("second socket", "onto a second socket", "the second socket, whose memory is further"),
    Flag.EFFICIENCY_CORES: _Words("efficiency cores", "onto efficiency cores", "the slower efficiency cores"),
    Flag.SMT_SIBLINGS: _Words("SMT siblings", "onto SMT siblings", "the SMT siblings, which share a core's units"),
    Flag.OVER_QUOTA: _Words("over the quota", "over the CPU quota", "the CPU quota, for which the kernel pauses them"),
}


def marks(all_series: Iterable[Series]) -> dict[Series, str]:
    """Words for a chart against workers, at the cases with the fewest workers that spill in each way."""
    spilling = [one for one in all_series if one.case.spills and one.wall_ns and not one.kind.serial]
    fewest: dict[str, int] = {}
    for series in sorted(spilling, key=lambda one: one.parameters.workers):
        fewest = dict.fromkeys(_marks_of(series), series.parameters.workers) | fewest
    firsts = {one: [mark for mark in _marks_of(one) if fewest[mark] == one.parameters.workers] for one in spilling}
    return {series: ", ".join(own) for series, own in firsts.items() if own}


def _marks_of(series: Series) -> list[str]:
    # Either placement reaches the other kinds with the same number of workers.
    spread = " if spread" * (series.axes.get(PLACEMENT) == SPREAD)
    own = (flag for flag in _WORDS if flag in series.case.spills)
    return [_WORDS[flag].mark + spread * (flag is Flag.SECOND_SOCKET) for flag in own]


def spill_sentence(line: Sequence[Series]) -> str:
    """A sentence on where the workers first spill, for one method's parallel cases with one placement."""
    parts = [f"{_WORDS[flag].spilling} has {first.parameters.workers}" for flag, first, _ in _onsets(line)]
    if not parts:
        return ""
    return f"The first case to spill {listed([f'{parts[0]} workers', *(f'the first {part}' for part in parts[1:])])}."


def spill_cause(widest: Series, line: Sequence[Series], measured: Measured) -> str | None:
    """The spill at which efficiency drops by more than half of all that the widest case has lost, if any does."""

    def efficiency(series: Series | None) -> float:
        speedup = measured.speedup(series, measured.baseline(series)) if series else None
        return speedup.value / measured.ideal(series) if series and speedup else 1

    drops = {flag: efficiency(before) - efficiency(first) for flag, first, before in _onsets(line)}
    # Of two that begin at the same count, the later kind costs more.
    worst = max(reversed([flag for flag in drops if flag in widest.case.spills]), key=drops.__getitem__, default=None)
    if worst is None or drops[worst] <= (1 - efficiency(widest)) / 2:
        return None
    return f"most of the loss comes with {_WORDS[worst].cause}"


def _onsets(line: Sequence[Series]) -> Iterator[tuple[Flag, Series, Series | None]]:
    """In the order of their workers: each spill, its first case, and the widest case before that."""
    seen: set[str] = set()
    ordered = sorted(line, key=lambda one: (one.parameters.workers, one.time.value))
    for series in ordered:
        narrower = [one for one in ordered if one.parameters.workers < series.parameters.workers]
        before = max(narrower, key=lambda one: one.parameters.workers, default=None)
        yield from ((flag, series, before) for flag in _WORDS if flag in series.case.spills and flag not in seen)
        seen.update(series.case.spills)
