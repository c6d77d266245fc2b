"""Which comparison a bisection needs next, or what it concludes, as a pure function of its steps so far.

docs/trends.md explains the method.
"""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pkbench.commits.models import Outcome, Step
from pkbench.commits.schemas import BisectSettings, CommitRange, Conclusion
from pkbench.errors import BadInputError
from pkbench.gates.schemas import CheckOut
from pkbench.results.sentences import ratio_texts
from pkbench.results.statistics import Estimate

# The ends only have to be shown to differ. Two builds of the same code can differ by about this much.
_ENDS_MARGIN = 0.01


class Pairing(NamedTuple):
    base: str
    head: str
    # Of a gate. A track's step decides nothing, and has none.
    margin: float | None = None


def bisect(within: CommitRange, settings: BisectSettings, steps: Iterable[Step]) -> Pairing | Conclusion:
    taken = {Pairing(step.base, step.head, step.margin): step for step in steps}
    good, commits = within.start, within.commits
    if not (ends := taken.get(pairing := Pairing(good, commits[-1], min(_ENDS_MARGIN, settings.margin)))):
        return pairing
    if ends.outcome in (Outcome.BROKEN, Outcome.BASE_BROKEN):
        raise BadInputError(str(ends.error), "bad" if ends.outcome is Outcome.BROKEN else "good")
    if ends.outcome is not Outcome.REGRESSION:
        return Conclusion(sentence=f"The bad commit is not shown to be worse than the good one: {_said(ends, 'that')}.")

    threshold = round(min(settings.margin, math.sqrt(_check(ends).ratio) - 1), 5) or settings.margin
    # Places in `commits`: the last that seems good and the first that seems slow, and the same without a doubt.
    low, high = sure_low, sure_high = -1, len(commits) - 1
    broken: set[int] = set()
    while (middle := _next_place(low, high, broken)) is not None:
        if not (step := taken.get(pairing := Pairing(good, commits[middle], threshold))):
            return pairing
        if step.outcome is Outcome.BASE_BROKEN:
            raise BadInputError(str(step.error), "good")
        if step.outcome is Outcome.BROKEN:
            broken.add(middle)
        elif _check(step).ratio > 1 + threshold:
            high, sure_high = middle, middle if step.outcome is Outcome.REGRESSION else sure_high
        else:
            low, sure_low = middle, middle if step.outcome is Outcome.PASS else sure_low

    if high - low > 1:
        why = "all but the last of them do not build or run"
        return _among(commits[low + 1 : high + 1], why)
    parent, suspect = commits[low] if low >= 0 else within.parent, commits[high]
    if not (last := taken.get(pairing := Pairing(parent, suspect, threshold / 2))):
        return pairing
    if last.outcome is Outcome.REGRESSION:
        whole = f" Over the whole range, {_said(ends, 'the good one', 'the bad commit')}." * (len(commits) > 1)
        return Conclusion(found=suspect, sentence=f"The first slow commit is {suspect:.12}: {_said(last)}.{whole}")
    doubt = last.error or f"{_said(last)}, so the slowdown may be gradual, or lost in noise"
    return _among(commits[sure_low + 1 : sure_high + 1], f"{suspect:.12} is not confirmed: {doubt}")


def _next_place(low: int, high: int, broken: Collection[int]) -> int | None:
    """The nearest to the middle. Broken commits come in runs, so each doubles the distance that is kept from them."""
    inside = [place for place in broken if low < place < high]
    untried = [place for place in range(low + 1, high) if place not in broken]
    clear = [place for place in untried if all(2 * abs(place - one) >= 2 ** len(inside) for one in inside)]
    return min(clear or untried, key=lambda place: abs(2 * place - low - high), default=None)


def _check(step: Step) -> CheckOut:
    return CheckOut.model_validate(step.check)


def _among(suspects: list[str], why: str) -> Conclusion:
    where = f"one of the {len(suspects)} from {suspects[0]:.12} to " if len(suspects) > 1 else "probably "
    return Conclusion(suspects=suspects, sentence=f"Cannot tell. It is {where}{suspects[-1]:.12}, but {why}.")


def _said(step: Step, other: str = "its parent", name: str = "it") -> str:
    check = _check(step)
    value, *bounds = ratio_texts(Estimate(check.ratio, check.ratio_low, check.ratio_high))
    claim = {
        "time": f"{name} takes {value} times as long as {other}",
        "instructions": f"{name} executes {value} times as many instructions as {other}",
        "scaling": f"{other} has {value} times the speedup that {name} has",
    }[check.kind]
    return f"at {check.label}, {claim} ({' to '.join(bounds)})"
