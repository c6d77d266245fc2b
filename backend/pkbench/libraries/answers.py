"""Plain sentences from the standings and handshakes. They claim a difference only where its interval shows one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pkbench.libraries.schemas import (
    Answer,
    Contender,
    Handshake,
    HandshakeKind,
    HandshakeWork,
    Party,
    Ratio,
    Standings,
)
from pkbench.libraries.variants import SIGNATURE
from pkbench.results.flags import Flag, in_order
from pkbench.results.sentences import listed, ratio_texts
from pkbench.results.statistics import Estimate
from pkbench.units import counted, format_ns, three_digits

# A sentence, and the flags of the timings behind it.
type _FlaggedSentence = tuple[str, list[Flag]]


def answers_from(standings: Sequence[Standings], handshakes: Sequence[Handshake]) -> list[Answer]:
    ranked = [(one, timed) for one in standings if (timed := _rankable(one))]
    if not ranked:
        return []
    # The client's side of a key exchange is much like the server's, and is left to the charts.
    brief = [(one, timed) for one, timed in ranked if one.family == SIGNATURE or one.party is Party.SERVER]
    questions = {
        "Which gives the most operations a second?": [_fastest(one.title, timed) for one, timed in brief],
        "Which library is fastest?": list(_libraries(ranked)),
        "What does post-quantum cost?": list(_post_quantum(handshakes)),
        "How does it scale?": [said for one, timed in brief if (said := _scaling(one.title, timed[0]))],
        "How long does one take, timed alone?": [
            said for one, timed in brief if (said := _latency(one.title, timed[0]))
        ],
    }
    return [
        Answer(
            question=question,
            sentences=[sentence for sentence, _ in said] or ["This experiment has not measured that."],
            flags=in_order(flag for _, flags in said for flag in flags),
        )
        for question, said in questions.items()
    ]


def _rankable(standings: Standings) -> list[Contender]:
    return [one for one in standings.contenders if one.libraries and not one.unranked]


def _name_with_library(contender: Contender) -> str:
    return f"{contender.name} in {contender.libraries[0].implementation}"


def _count(per_s: float) -> str:
    return f"{float(f'{per_s:.3g}'):,.0f}" if per_s >= 100 else three_digits(per_s)


def _times(ratio: Estimate, how: str) -> str:
    value, *bounds = ratio_texts(ratio)
    return f"{value} times {how}" + f" ({' to '.join(bounds)})" * bool(bounds)


def _estimate(ratio: Ratio) -> Estimate:
    return Estimate(ratio.value, ratio.low, ratio.high)


def _fastest(title: str, timed: Sequence[Contender]) -> _FlaggedSentence:
    leader, *others = timed
    best = leader.libraries[0]
    sentence = f"{title}: {_name_with_library(leader)}, {_count(best.per_s.value)} a second on one core"
    if (batch := max(one.latency_batch or 1 for one in best.operations)) > 1:
        sentence += f", in batches of {batch}"
    tied = [_name_with_library(one) for one in others if not _is_beaten(one.speed)]
    flags = [*best.flags, *(flag for one in others[:1] for flag in one.libraries[0].flags)]
    if others and best.per_s.low is None:
        return f"{sentence}, but there are too few rounds to tell it from the others.", flags
    if tied:
        return f"{sentence}, but it cannot be told from {listed(tied)}.", flags
    if others and others[0].speed:
        longer = _times(_estimate(others[0].speed).inverse(), "as long")
        return f"{sentence}. Next is {_name_with_library(others[0])}, which takes {longer}.", flags
    return f"{sentence}.", flags


def _is_beaten(speed: Ratio | None) -> bool:
    return speed is not None and speed.decided and speed.value < 1


class _Win(NamedTuple):
    lead: Estimate
    words: str
    flags: list[Flag]


def _libraries(ranked: Sequence[tuple[Standings, list[Contender]]]) -> Iterator[_FlaggedSentence]:
    """Sentences on the fastest library. Each algorithm that several have is one comparison for each party."""
    raced = [(standings, one) for standings, timed in ranked for one in timed if len(one.libraries) > 1]
    if not raced:
        yield "No algorithm was measured in more than one library.", []
    wins: dict[str, list[_Win]] = defaultdict(list)
    ties: dict[str, list[Flag]] = {}
    for standings, contender in raced:
        best, second, *_ = contender.libraries
        task, flags = _task(standings, contender), [*best.flags, *second.flags]
        if second.speed and all(_is_beaten(one.speed) for one in contender.libraries[1:]):
            lead = _estimate(second.speed).inverse()
            words = f"{_times(lead, f'as fast as {second.implementation}')} at {task}"
            wins[best.implementation].append(_Win(lead, words, flags))
        else:
            ties[task] = flags
    for name, own in sorted(wins.items(), key=lambda pair: -len(pair[1])):
        least, most = (pick(own, key=lambda win: win.lead.value) for pick in (min, max))
        extent = most.words if least is most else f"from {least.words} to {most.words}"
        count = f"the fastest in {len(own)} of {counted(len(raced), 'comparison')}"
        yield f"{name}: {count}, {extent}.", [flag for win in own for flag in win.flags]
    if ties:
        yield f"No clear winner: {listed(list(ties))}.", [flag for flags in ties.values() for flag in flags]


def _task(standings: Standings, contender: Contender) -> str:
    if standings.family == SIGNATURE:
        return f"{standings.title.lower()} with {contender.name}"
    return f"the {standings.party}'s side of {contender.name}"


def _scaling(title: str, leader: Contender) -> _FlaggedSentence | None:
    """A sentence on the leader's scaling, at the most workers that have a core each, or else at the most."""
    widest = max(
        leader.libraries[0].scaling,
        key=lambda one: (Flag.OVERSUBSCRIBED not in one.flags, one.processes * one.threads),
        default=None,
    )
    if widest is None or widest.speed is None:
        return None
    workers = f"{widest.label} ({widest.options})" if widest.options else widest.label
    sentence = f"{title}: {_name_with_library(leader)} does {_count(widest.per_s.value)} a second on {workers}"
    if widest.speed.decided:
        return f"{sentence}, {_times(_estimate(widest.speed), 'as many as on one thread')}.", widest.flags
    return f"{sentence}, which cannot be told from one thread.", widest.flags


def _latency(title: str, leader: Contender) -> _FlaggedSentence | None:
    best = leader.libraries[0]
    parts = [
        (f"for {one.phase}, " if len(best.operations) > 1 else "")
        + f"{format_ns(one.latency_p50_ns)} at the median and {format_ns(one.latency_p99_ns)} at the 99th percentile"
        + (f" for a batch of {one.latency_batch}" if (one.latency_batch or 1) > 1 else "")
        for one in best.operations
        if one.latency_p50_ns and one.latency_p99_ns
    ]
    return (f"{title}: {_name_with_library(leader)} takes {'; '.join(parts)}.", best.flags) if parts else None


def _post_quantum(handshakes: Sequence[Handshake]) -> Iterator[_FlaggedSentence]:
    baseline = next((one for one in handshakes if one.missing is None), None)
    for handshake in handshakes:
        server, client = handshake.server, handshake.client
        if not (server and client):
            if handshake.kind is not HandshakeKind.CLASSICAL:
                yield f"{handshake.kind.capitalize()}: unknown, since {handshake.missing}.", []
        elif handshake is baseline or handshake.kind is not HandshakeKind.CLASSICAL:
            sizes = f", and carries {handshake.total_bytes:,} bytes" if handshake.total_bytes else ""
            costs = f"costs the server {_cost(server)} and the client {_cost(client)}{sizes}"
            subject = (
                f"as a sum of measured operations, a handshake by {handshake.name}"
                if handshake is baseline
                else handshake.name
            )
            batch = max(server.batch, client.batch)
            batched = f" That holds with {batch} handshakes at once, since a library works in batches." * (batch > 1)
            yield f"{handshake.kind.capitalize()}: {subject} {costs}.{batched}", [*server.flags, *client.flags]


def _cost(work: HandshakeWork) -> str:
    if work.cost is None:
        return format_ns(work.time_ns.value)
    if work.cost.low is None:
        return f"{format_ns(work.time_ns.value)} (too few rounds to compare)"
    value, *bounds = ratio_texts(_estimate(work.cost))
    against = f"{value} times as long, {' to '.join(bounds)}" if work.cost.decided else "no clear difference"
    return f"{format_ns(work.time_ns.value)} ({against})"
