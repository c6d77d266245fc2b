"""How many turns a case takes, and how long each one is. In a cycle, each case takes at most one turn."""

import math
import random
from collections.abc import Collection
from dataclasses import dataclass

from pkbench.results.statistics import sign_rank

# A turn is far shorter than the scheduler's slice, and than the milliseconds for which a shared host slows a core down.
TURN_NS = 0.25e6
# About what it takes to pass the turn on, which is why turns are no shorter.
_HANDOVER_NS = 0.25e6
# Refilling the caches is a noticeable part of a turn that is shorter than this.
WARM_BELOW_NS = 4e6
# The number of warm-ups varies, or a cost that recurs every so many calls could always fall in a warm-up.
_WARM_UPS = (1, 1, 1, 2)
# A group's cases share this much time in a phase, so a few are compared closely and many are done soon.
_PHASE_NS, _LEAST_SHARE_NS = 420e6, 24e6


def share_ns(cases: int, rounds: int) -> float:
    """A case's time in a phase. More only narrows a ratio's interval, which takes two cases and enough rounds."""
    return max(_LEAST_SHARE_NS, _PHASE_NS / cases) if cases > 1 and sign_rank(rounds) else _LEAST_SHARE_NS


@dataclass(frozen=True)
class Pace:
    """The length and frequency of a case's turns, from the time of one pass over its message."""

    pass_ns: float

    @property
    def passes(self) -> int:
        """The number of passes in each turn."""
        return max(1, round(TURN_NS / self.pass_ns))

    @property
    def turn_ns(self) -> float:
        return self.passes * self.pass_ns + _HANDOVER_NS

    @property
    def stride(self) -> int:
        """The cycles from one turn to the next: a power of two, so that cases of like length take the same cycles."""
        return 1 << max(0, round(math.log2(self.turn_ns / (TURN_NS + _HANDOVER_NS))))

    def takes_turn(self, cycle: int, cycles: int) -> bool:
        stride = min(self.stride, cycles)
        return cycle % stride == stride // 2

    def warm_ups(self, rng: random.Random) -> int:
        return rng.choice(_WARM_UPS) if self.pass_ns < WARM_BELOW_NS else 0


def cycles_within(span_ns: float, paces: Collection[Pace]) -> int:
    """The cycles that fit if nothing holds a turn up."""
    return math.ceil(span_ns / sum(pace.turn_ns / pace.stride for pace in paces)) if paces else 0
