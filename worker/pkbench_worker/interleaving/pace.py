"""How many turns a case takes, and how long each one is. In a cycle, each case takes at most one."""

import math
import random
from dataclasses import dataclass
from typing import Self

from pkbench.results.statistics import sign_rank

# Shorter than the scheduler's slice, so that most turns meet no other program.
TURN_NS = 1e6
# Refilling the caches is a noticeable part of a turn that is shorter than this.
WARM_BELOW_NS = 4e6
# Not always the same, or a cost that recurs every so many calls could always fall in the warm-up.
_WARM_UPS = (1, 1, 1, 2)
# A group's cases share this many turns in a phase, so a few are compared closely and many are done soon.
_TURNS, _FEWEST_CYCLES = 200, 16


def cycles_for(cases: int, rounds: int) -> int:
    """More turns only narrow the interval of a ratio. That takes two cases, and enough rounds to have one."""
    return max(_FEWEST_CYCLES, _TURNS // cases) if cases > 1 and sign_rank(rounds) else _FEWEST_CYCLES


@dataclass(frozen=True)
class Pace:
    pass_ns: float
    # In each turn.
    passes: int
    # Those in which it takes a turn.
    cycles: range

    @classmethod
    def of(cls, pass_ns: float, cycles: int) -> Self:
        """Longer passes skip cycles. They do so in powers of two, so that cases of like length take the same ones."""
        stride = min(cycles, 2 ** max(0, round(math.log2(pass_ns / TURN_NS))))
        return cls(pass_ns, max(1, round(TURN_NS / pass_ns)), range(stride // 2, cycles, stride))

    @property
    def timed_ns(self) -> float:
        return self.pass_ns * self.passes * len(self.cycles)

    def warm_ups(self, rng: random.Random) -> int:
        return rng.choice(_WARM_UPS) if self.pass_ns < WARM_BELOW_NS else 0
