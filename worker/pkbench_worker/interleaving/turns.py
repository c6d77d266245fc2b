"""From the turns that cases took in one phase to each one's time. Pure; docs/method.md gives the reasons."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from statistics import fmean, median

# Less time off the CPU than this share of a turn is the clocks' own disagreement.
_NEGLIGIBLE = 0.01
# With fewer of its turns undisturbed, a case gets the mean of them all, other programs' time included.
_LEAST_KEPT = 0.1


@dataclass(frozen=True, kw_only=True)
class Turn:
    """The binary's report of one turn. Times are for one pass, and sums are over all threads and ranks."""

    wall_ns: float
    cpu_ns: float
    slowest_thread_ns: float
    rank_imbalance: float
    off_cpu_ns: float
    preemptions: float
    sleeps: float

    def own_ns(self, workers: int) -> float | None:
        """The turn's time without what other programs took, or None where that cannot be told from its own waiting."""
        if self.off_cpu_ns <= _NEGLIGIBLE * self.wall_ns or (self.sleeps and not self.preemptions):
            return self.wall_ns
        return self.cpu_ns if workers == 1 and not self.sleeps else None


@dataclass(frozen=True)
class Summary:
    wall_ns: float
    metrics: dict[str, float]


def summarise[K: Hashable](turns: Mapping[K, Mapping[int, Turn]], workers: Mapping[K, int]) -> dict[K, Summary]:
    """Each case's mean time, from its turns by cycle. A median would hide a cost that recurs in a few turns."""
    kept = {case: _kept(own, workers[case]) for case, own in turns.items()}
    means = {case: fmean(times.values()) for case, times in kept.items()}
    summaries = {}
    for case, own in turns.items():
        wall_ns = means[case]
        if len(kept[case]) < len(own):
            # The kept turns fell in the machine's better moments. The other cases' turns say how much better.
            others = [(kept[other], means[other]) for other in turns if other != case]
            pace = {cycle: median([ns[cycle] / mean for ns, mean in others if cycle in ns] or [1]) for cycle in own}
            wall_ns *= fmean(pace.values()) / fmean(pace[cycle] for cycle in kept[case])
        summaries[case] = Summary(wall_ns, _diagnostics(own, kept[case], wall_ns))
    return summaries


def _kept(turns: Mapping[int, Turn], workers: int) -> dict[int, float]:
    times = {cycle: ns for cycle, turn in turns.items() if (ns := turn.own_ns(workers))}
    return times if len(times) >= _LEAST_KEPT * len(turns) else {cycle: turn.wall_ns for cycle, turn in turns.items()}


def _diagnostics(turns: Mapping[int, Turn], kept: Mapping[int, float], wall_ns: float) -> dict[str, float]:
    """A case's other metrics, with times in the proportion to `wall_ns` that they had in the kept turns."""
    scale = wall_ns / sum(kept.values())
    return {
        "cpu_ns": scale * sum(turns[cycle].cpu_ns for cycle in kept),
        "slowest_thread_ns": scale * sum(min(turns[cycle].slowest_thread_ns, ns) for cycle, ns in kept.items()),
        "rank_imbalance": fmean(turns[cycle].rank_imbalance for cycle in kept),
        "turns": len(turns),
        "turns_left_out": len(turns) - len(kept),
    }
