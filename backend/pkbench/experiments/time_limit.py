"""The limit on an experiment's time: the refusal of an estimate beyond it, and the words for a run that reaches it."""

from pkbench.experiments.planning import RoundEstimate
from pkbench.specs.schema import Spec
from pkbench.units import counted, format_duration, format_limit

# An experiment that asks for a precision first looks at its intervals after this many rounds.
FIRST_PRECISION_LOOK = 10


def fewest_rounds(spec: Spec) -> int:
    return min(spec.rounds, FIRST_PRECISION_LOOK) if spec.precision else spec.rounds


def refusal(
    spec: Spec, estimate: RoundEstimate, limit_s: float | None, machine: str, gate_rounds: int | None = None
) -> str | None:
    """Why it may not be queued. One that can stop early is refused only if even its earliest stop comes too late."""
    rounds = gate_rounds or fewest_rounds(spec)
    if limit_s is None or estimate.total_s(rounds) <= limit_s:
        return None
    what = f"its first {rounds} rounds" if rounds < spec.rounds else "the experiment"
    advice = "measure fewer cases or smaller ones"
    if not gate_rounds and (fitting := estimate.rounds_within(limit_s)):
        advice = f"reduce rounds to {fitting}, or {advice}"
    length = f"{what} would take about {format_duration(estimate.total_s(rounds))} on {machine}"
    return f"{length}, which is over your time limit of {format_limit(limit_s)}; {advice}"


def stopped(limit_s: float, rounds_done: int) -> str:
    kept = f"keeps its {counted(rounds_done, 'whole round')}" if rounds_done else "had no whole round to keep"
    advice = "fewer rounds, " * bool(rounds_done) + "fewer cases or smaller ones"
    return f"it was stopped at its time limit of {format_limit(limit_s)}, and {kept}; run it again with {advice}"
