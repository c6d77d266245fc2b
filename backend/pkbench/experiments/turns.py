"""The order in which a machine takes waiting experiments. Workers claim by it, and users are shown it."""

import heapq
import itertools
from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple
from uuid import UUID


class Entry(NamedTuple):
    """What the line needs to know of an experiment."""

    id: UUID
    # The token's name, or "" on a server that asks for none.
    token: str
    has_begun: bool
    machine_id: str | None
    declined_by: list[str]
    remaining_s: float | None
    may_stop_early: bool
    is_step: bool
    running_s: float = 0
    time_limit_s: float | None = None

    def waits_for(self, machine_id: str) -> bool:
        return self.machine_id in (None, machine_id) and machine_id not in self.declined_by


def in_turn(oldest_first: Iterable[Entry], served: Sequence[str], taken: Container[UUID] = ()) -> Iterator[Entry]:
    """An interrupted experiment, and then always the oldest of the token that the machine served longest ago.

    `served` has the latest token last. `taken` has what went to other machines, and may grow between two results.
    """
    last_turns, turns = {token: turn for turn, token in enumerate(served)}, itertools.count(len(served))
    by_token: dict[str, deque[tuple[int, Entry]]] = defaultdict(deque)
    for place, entry in enumerate(sorted(oldest_first, key=lambda entry: not entry.has_begun)):
        by_token[entry.token].append((place, entry))

    def rank(token: str) -> tuple[bool, int, int, str]:
        place, first = by_token[token][0]
        return not first.has_begun, last_turns.get(token, -1), place, token

    ranks = sorted(map(rank, by_token))
    while ranks:
        token = heapq.heappop(ranks)[-1]
        _, entry = by_token[token].popleft()
        if entry.id not in taken:
            last_turns[token] = next(turns)
            yield entry
        if by_token[token]:
            heapq.heappush(ranks, rank(token))
