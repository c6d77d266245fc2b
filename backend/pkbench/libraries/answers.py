"""Plain sentences from the standings and handshakes. They claim a difference only where its interval shows one."""

from collections.abc import Iterator, Sequence

from pkbench.libraries.costs import in_order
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
from pkbench.results.flags import Flag
from pkbench.results.statistics import Estimate
from pkbench.units import format_ns, three_digits

# A sentence, and the flags of the timings behind it.
type _Said = tuple[str, list[Flag]]


def answers_from(standings: Sequence[Standings], handshakes: Sequence[Handshake]) -> list[Answer]:
    ranked = [(one, timed) for one in standings if (timed := [each for each in one.contenders if each.libraries])]
    if not ranked:
        return []
    # The client's side of a key exchange is much like the server's, and is left to the charts.
    brief = [(one, timed) for one, timed in ranked if one.family == SIGNATURE or one.party is Party.SERVER]
    questions = {
        "Which gives the most operations a second?": [_fastest(one.title, timed) for one, timed in brief],
        "What does post-quantum cost?": list(_post_quantum(handshakes)),
        "How does it scale?": [said for one, timed in brief if (said := _scaling(one.title, timed[0]))],
        "How long does one take?": [said for one, timed in brief if (said := _latency(one.title, timed[0]))],
    }
    return [
        Answer(
            question=question,
            sentences=[sentence for sentence, _ in said] or ["This experiment has not measured that."],
            flags=in_order(flag for _, flags in said for flag in flags),
        )
        for question, said in questions.items()
    ]


def _in_best(contender: Contender) -> str:
    return f"{contender.name} in {contender.libraries[0].implementation}"


def _count(per_s: float) -> str:
    return f"{float(f'{per_s:.3g}'):,.0f}" if per_s >= 100 else three_digits(per_s)


def _times(ratio: Estimate, how: str) -> str:
    interval = f" ({three_digits(ratio.low)} to {three_digits(ratio.high)})" if ratio.low and ratio.high else ""
    return f"{three_digits(ratio.value)} times {how}{interval}"


def _estimate(ratio: Ratio) -> Estimate:
    return Estimate(ratio.value, ratio.low, ratio.high)


def _fastest(title: str, timed: Sequence[Contender]) -> _Said:
    leader, *others = timed
    best, *slower = leader.libraries
    sentence = f"{title}: {_in_best(leader)}, {_count(best.per_s.value)} a second on one core"
    rivals = {_in_best(one): one.speed for one in others}
    rivals |= {f"{leader.name} in {one.implementation}": one.speed for one in slower}
    tied = [name for name, speed in rivals.items() if not (speed and speed.decided)]
    flags = [*best.flags, *(flag for one in others[:1] for flag in one.libraries[0].flags)]
    if rivals and best.per_s.low is None:
        return f"{sentence}, but there are too few rounds to tell it from the others.", flags
    if tied:
        return f"{sentence}, but it cannot be told from {' or '.join(tied)}.", flags
    if others and others[0].speed:
        longer = _times(_estimate(others[0].speed).inverse(), "as long")
        return f"{sentence}. Next is {_in_best(others[0])}, which takes {longer}.", flags
    return f"{sentence}.", flags


def _scaling(title: str, leader: Contender) -> _Said | None:
    """On the most workers that have a core each, or else on the most."""
    widest = max(
        leader.libraries[0].scaling,
        key=lambda one: (Flag.OVERSUBSCRIBED not in one.flags, one.processes * one.threads),
        default=None,
    )
    if widest is None or widest.speed is None:
        return None
    workers = f"{widest.label} ({widest.options})" if widest.options else widest.label
    sentence = f"{title}: {_in_best(leader)} does {_count(widest.per_s.value)} a second on {workers}"
    if widest.speed.decided:
        return f"{sentence}, {_times(_estimate(widest.speed), 'as many as on one thread')}.", widest.flags
    return f"{sentence}, which cannot be told from one thread.", widest.flags


def _latency(title: str, leader: Contender) -> _Said | None:
    best = leader.libraries[0]
    parts = [
        (f"for {one.phase}, " if len(best.operations) > 1 else "")
        + f"{format_ns(one.latency_p50_ns)} at the median and {format_ns(one.latency_p99_ns)} at the 99th percentile"
        + (f" for a batch of {one.latency_batch}" if (one.latency_batch or 1) > 1 else "")
        for one in best.operations
        if one.latency_p50_ns and one.latency_p99_ns
    ]
    return (f"{title}: {_in_best(leader)} takes {'; '.join(parts)}.", best.flags) if parts else None


def _post_quantum(handshakes: Sequence[Handshake]) -> Iterator[_Said]:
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
            yield f"{handshake.kind.capitalize()}: {subject} {costs}.", [*server.flags, *client.flags]


def _cost(work: HandshakeWork) -> str:
    if work.cost is None:
        return format_ns(work.time_ns.value)
    if work.cost.low is None:
        return f"{format_ns(work.time_ns.value)} (too few rounds to compare)"
    against = f"{three_digits(work.cost.value)} times as long" if work.cost.decided else "no clear difference"
    return f"{format_ns(work.time_ns.value)} ({against})"
