"""Rankings in words."""

from collections.abc import Collection, Mapping, Sequence

from pkbench.catalogue.phases import OVERALL
from pkbench.experiments.models import Case
from pkbench.results.ranking import Rival
from pkbench.results.statistics import Estimate
from pkbench.units import three_digits

_NAMED = 3
_MOST_DECIMALS = 4
_VERBS = {
    "encrypt": "encrypts",
    "decrypt": "decrypts",
    "sign": "signs",
    "verify": "verifies",
    "multiply": "multiplies",
    "derive": "derives",
    "encapsulate": "encapsulates",
    "decapsulate": "decapsulates",
    "keypair": "makes key pairs",
    "keygen": "makes keys",
    "run": "runs",
}


def quoted(name: str) -> str:
    """A name in quotation marks if it has several words, so that its ends show inside a sentence."""
    return f"“{name}”" if " " in name else name


def listed(names: Sequence[str]) -> str:
    shown = [*names[:_NAMED], f"{len(names) - _NAMED} more"] if len(names) > _NAMED else names
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def work_in(case: Case, phases: Collection[str]) -> str | None:
    """How a case's work differs, without the clauses that begin with the verb of another phase, such as "signs"."""
    if OVERALL.name in phases:
        return case.work
    others = tuple(f"{_VERBS[phase]} " for phase in case.phases if phase in _VERBS and phase not in phases)
    return "; ".join(clause for clause in (case.work or "").split("; ") if not clause.startswith(others)) or None


def ratio_texts(estimate: Estimate) -> list[str]:
    """The value and any bounds in three digits, or in more if one of them would pass for 1."""
    numbers = [number for number in estimate if number is not None]
    texts = [three_digits(number) for number in numbers]
    for decimals in range(3, _MOST_DECIMALS + 1):
        if estimate.excludes(1) and any(float(text) == 1 for text in texts):
            texts = [f"{number:.{decimals}f}" for number in numbers]
    return texts


def _verb_for(phase: str) -> tuple[str, str]:
    """A phase's verb, and the words that name the phase where there is no such verb."""
    return (_VERBS[phase], "") if phase in _VERBS else ("is", f" in the phase {quoted(phase)}")


def comparison(name: str, phase: str, other: str, speedup: Estimate) -> str:
    value, *bounds = ratio_texts(speedup)
    verb, where = _verb_for(phase)
    claim = f"{name} {verb} {value} times as fast as {other}{where}"
    if not bounds:
        return f"{claim}, but there are too few rounds to tell them apart."
    if speedup.excludes(1):
        return f"{claim} ({' to '.join(bounds)})."
    return f"{name} ties with {other}{where}: it {verb} {' to '.join(bounds)} times as fast."


def verdict(in_order: list[Rival], baseline: Rival, names: Mapping[Rival, str]) -> str:
    """Sentences on the fastest against the baseline, or the baseline against the next, and on the fastest's ties."""
    leader = in_order[0]
    other, speedup = (in_order[1], in_order[1].speedup) if leader is baseline else (baseline, leader.speedup)
    name, other_name = quoted(names[leader]), quoted(names[other])
    if leader is not baseline:
        sentence = comparison(name, leader.series.phase, other_name, speedup)
    elif speedup.excludes(1):
        # The other's bar has this number beside it, as the time that it takes.
        sentence = comparison(name, leader.series.phase, other_name, speedup.inverse())
    else:
        sentence = _without_a_win(name, other.series.phase, other_name, speedup)
    if speedup.low is None or len(in_order) == 2:
        return sentence
    subject = name if leader is baseline and not speedup.excludes(1) else "It"
    if ties := [quoted(names[rival]) for rival in in_order[1:] if rival is not other and not leader.beats(rival)]:
        return f"{sentence} {subject} {'' if speedup.excludes(1) else 'also '}ties with {listed(ties)}."
    if speedup.excludes(1):
        return f"{sentence} It is the fastest of the {len(in_order)}."
    return f"{sentence} {subject} is faster than the rest."


def _without_a_win(baseline: str, phase: str, other: str, speedup: Estimate) -> str:
    """The sentence for a baseline that leads by too little. Its numbers are those of the other's bar."""
    if speedup.low is None:
        return comparison(other, phase, baseline, speedup)
    verb, where = _verb_for(phase)
    return f"{baseline} ties with {other}{where}, which {verb} {' to '.join(ratio_texts(speedup)[1:])} times as fast."
