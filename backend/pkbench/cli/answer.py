"""An experiment's answer for a terminal."""

from collections.abc import Iterator, Sequence

from pkbench.results.baselines import SAME_WORK
from pkbench.results.schemas import Contest, ExperimentAnswer, Statement
from pkbench.results.sentences import ratio_texts
from pkbench.results.statistics import Estimate

_MOST_OF_A_KIND = 8


def answer_lines(answer: ExperimentAnswer) -> Iterator[str]:
    for statements in (answer.contests, answer.gains):
        yield from _statements(statements)
    for terms in dict.fromkeys(one.compared for one in answer.contests[:_MOST_OF_A_KIND] if one.compared != SAME_WORK):
        yield f"Compared: {terms}."
    yield from answer.notes
    if answer.precision:
        yield answer.precision


def _statements(statements: Sequence[Statement]) -> Iterator[str]:
    for statement in statements[:_MOST_OF_A_KIND]:
        yield statement.text
        if isinstance(statement, Contest):
            yield from _ranking(statement) if len(statement.standings) > 2 else ()
            yield from filter(None, [statement.instructions])
    if rest := statements[_MOST_OF_A_KIND:]:
        yield f"The dashboard has {len(rest)} more of these."


def _ranking(contest: Contest) -> Iterator[str]:
    width = max(len(one.name) for one in contest.standings)
    for one in contest.standings:
        value, *bounds = ratio_texts(Estimate(one.speedup, one.speedup_low, one.speedup_high))
        remarks = ["baseline" if one.case == contest.baseline_case else " to ".join(bounds), "tie" if one.tied else ""]
        rank = f"{one.rank}." if one.rank else ""
        yield f"{rank:>4} {one.name:{width}} {value:>7}  {', '.join(filter(None, remarks))}".rstrip()
