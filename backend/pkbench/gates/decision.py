"""The gate's tests, as pure functions. docs/ci.md explains them."""

import bisect
import enum
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pkbench.results import statistics

ALPHA = 0.05
# Looking after every round would find a verdict in pure noise, so there are three looks, each with a third of alpha.
LOOKS = (12, 24, 48)
# A recommended margin lets unchanged code pass this often.
_WANTED_PASSES = 0.95


class GateVerdict(enum.StrEnum):
    """A gate's or a check's verdict, from the worst to the best."""

    REGRESSION = "regression"
    INCONCLUSIVE = "inconclusive"
    PASS = "pass"


@dataclass(frozen=True)
class Check:
    """One quantity by round on both sides, where more is worse."""

    head: Mapping[int, float]
    base: Mapping[int, float]
    paired: bool

    def until(self, rounds: int) -> "Check":
        """The check with only the head's first rounds.

        The base stays whole, as a stored experiment is from the start.
        """
        head = {round_: value for round_, value in self.head.items() if round_ <= rounds}
        return Check(head, self.base, self.paired)

    def p_values(self, margin: float) -> tuple[float, float]:
        """The p-values for head / base lying above 1 + margin, and below it. A tie counts for neither."""
        if self.paired:
            ratios = statistics.round_ratios(self.head, self.base)
        else:
            ratios = [head / base for head in self.head.values() for base in self.base.values()]
        above, below = sum(ratio > 1 + margin for ratio in ratios), sum(ratio < 1 + margin for ratio in ratios)
        if self.paired:
            return statistics.sign_tail(len(ratios), above), statistics.sign_tail(len(ratios), below)
        sizes = len(self.head), len(self.base)
        return statistics.rank_sum_tail(*sizes, above), statistics.rank_sum_tail(*sizes, below)


@dataclass(frozen=True)
class Look:
    rounds: int
    verdicts: list[GateVerdict]

    @property
    def verdict(self) -> GateVerdict:
        return next(verdict for verdict in GateVerdict if verdict in self.verdicts)

    @property
    def final(self) -> bool:
        return self.verdict is not GateVerdict.INCONCLUSIVE or self.rounds == LOOKS[-1]


def look(checks: Sequence[Check], margin: float, rounds: int) -> Look:
    """The verdicts after this many rounds.

    Any one check can raise a regression, so they share its alpha. A pass needs all of them, so there they need not.
    """
    verdicts = []
    for check in checks:
        above, below = check.until(rounds).p_values(margin)
        if above <= ALPHA / (len(LOOKS) * len(checks)):
            verdicts.append(GateVerdict.REGRESSION)
        else:
            verdicts.append(GateVerdict.PASS if below <= ALPHA / len(LOOKS) else GateVerdict.INCONCLUSIVE)
    return Look(rounds, verdicts)


def decide(checks: Sequence[Check], margin: float, rounds_done: int) -> Look | None:
    """The first look that is final, or else the latest; None before the first."""
    looks = [look(checks, margin, rounds) for rounds in LOOKS if rounds <= rounds_done]
    return next((one for one in looks if one.final), looks[-1] if looks else None)


def recommend_margin(same_code: Sequence[Check]) -> float:
    """The smallest whole percentage at which these checks should pass 19 times in 20."""
    n = LOOKS[-1]
    needed = next(count for count in range(n) if statistics.sign_tail(n, count) <= ALPHA / len(LOOKS))

    def chance_of_passing(share: float) -> float:
        one = sum(math.comb(n, k) * share**k * (1 - share) ** (n - k) for k in range(needed, n + 1))
        return one ** len(same_code)

    # The share of a check's ratios that must lie below the margin. Either side could have been the head.
    share = bisect.bisect_left(range(1000), _WANTED_PASSES, key=lambda step: chance_of_passing(step / 1000)) / 1000
    worst = 1.0
    for check in same_code:
        ratios = sorted(statistics.round_ratios(check.head, check.base))
        rank = min(math.ceil(share * (len(ratios) + 1)), len(ratios))
        worst = max(worst, ratios[rank - 1], 1 / ratios[-rank])
    return (math.floor(100 * (worst - 1)) + 1) / 100
