"""Fine interleaving: a group's cases are all alive, and take turns of a fraction of a millisecond."""

import math
import random
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack

from pkbench import limits
from pkbench.catalogue.phases import phase_named, timed_phases
from pkbench.experiments.models import Case
from pkbench_worker.child import LoadMeter
from pkbench_worker.interleaving.pace import TURN_NS, WARM_BELOW_NS, Pace, cycles_within, share_ns
from pkbench_worker.interleaving.runs import Outcome, Runs
from pkbench_worker.interleaving.turns import Turn, summarise
from pkbench_worker.interleaving.waiting_case import WaitingCase
from pkbench_worker.native.sampler import NativeSampler
from pkbench_worker.sampling import CaseError, Sampler, Timed

# The most cases and memory that may be alive at once. The case that passes the limit on memory is the last one started.
_MOST_CASES, _MOST_BYTES = limits.CASES_IN_TURNS, 2**30


class Passes(Runs):
    def __init__(self, samplers: Mapping[str, Sampler], interrupted: Callable[[], bool], rounds: int) -> None:
        super().__init__(samplers, interrupted, rounds)
        # The shortest pass so far, by case and phase.
        self._pass_ns: dict[tuple[int, str], float] = {}

    def groups(self, order: Sequence[Case]) -> list[list[Case]]:
        """Groups the cases that can take turns. Programs, and cases that share cores or span hosts, each run alone."""
        able = [case for case in order if self._sampler_in_turns(case)]
        # Each group goes where its first case stands in the shuffled order.
        by_first = {group[0].id: group for group in pack(able)}
        taken = {case.id for case in able}
        return [by_first.get(case.id, [case]) for case in order if case.id in by_first or case.id not in taken]

    def measure(self, group: Sequence[Case], round_: int) -> Iterator[Outcome]:
        waiting = deque(group)
        while waiting:
            if native := self._sampler_in_turns(waiting[0]):
                yield from self._measure_some(native, waiting, round_)
            else:
                yield from super().measure([waiting.popleft()], round_)

    def _sampler_in_turns(self, case: Case) -> NativeSampler | None:
        """The case's sampler, or None if the case cannot take turns."""
        sampler = self.samplers.get(case.algorithm)
        return sampler if isinstance(sampler, NativeSampler) and sampler.has_own_cores_here(case) else None

    def _measure_some(self, native: NativeSampler, waiting: deque[Case], round_: int) -> Iterator[Outcome]:
        """Takes from `waiting` as many cases as fit in memory, and measures them in turns."""
        meter = LoadMeter()
        started: list[WaitingCase] = []
        with ExitStack() as alive:
            while waiting and sum(one.memory_bytes for one in started) < _MOST_BYTES:
                case = waiting.popleft()
                try:
                    plan = native.plan(case, round_, self.repetitions[case.id])
                except CaseError as error:
                    yield case, error
                else:
                    started.append(alive.enter_context(WaitingCase(case, plan, self.interrupted)))
            timed = self._time_phases(started, random.Random(f"turns {round_}"))
            endings = [one.finish() for one in started]
        other_load = meter.read()

        for one, ended in zip(started, endings, strict=True):
            ended.other_load = other_load
            try:
                run = native.check(one.case, one.plan, ended)
            except CaseError as error:
                yield one.case, error
                continue
            # The binary's own figures are those of its quickest turn.
            for place, own in enumerate(run.phases):
                if found := timed[one].get(own.phase):
                    run.phases[place] = own.model_copy(
                        update=found.model_dump(exclude_unset=True) | {"metrics": own.metrics | found.metrics}
                    )
                else:
                    self.repetitions[one.case.id][own.phase] = own.repetitions
            one.case.run_s = one.busy_s
            yield one.case, run

    def _time_phases(self, started: list[WaitingCase], rng: random.Random) -> dict[WaitingCase, dict[str, Timed]]:
        """Times the cases' first phases in shared cycles, then their second ones, and so on."""
        phases = {
            one: [name for name in timed_phases(one.case.phases) if not phase_named(name).serial] for one in started
        }
        timed: dict[WaitingCase, dict[str, Timed]] = {one: {} for one in started}
        for place in range(max(map(len, phases.values()), default=0)):
            current = {one: names[place] for one, names in phases.items() if place < len(names)}
            for one in current if place else ():
                one.start_next_phase()
            for one, found in self._time_phase(current, rng).items():
                timed[one][found.phase] = found
        return timed

    def _time_phase(self, phases: dict[WaitingCase, str], rng: random.Random) -> dict[WaitingCase, Timed]:
        turns: dict[WaitingCase, dict[int, Turn]] = defaultdict(dict)
        paces: dict[WaitingCase, Pace] = {}
        share = share_ns(len(phases), self.rounds)
        for one, phase in phases.items():
            whole = self._calibrate(one, phase, share)
            paces[one] = Pace(self._pass_ns.get((one.case.id, phase), TURN_NS))
            if whole:
                turns[one][0] = whole

        remaining = [one for one in phases if one not in turns]
        span_ns = share * len(remaining)
        cycles, deadline = cycles_within(span_ns, [paces[one] for one in remaining]), time.monotonic_ns() + span_ns
        for cycle in range(cycles):
            if time.monotonic_ns() > deadline and all(one in turns or not one.alive for one in remaining):
                break
            due = [one for one in remaining if paces[one].takes_turn(cycle, cycles)]
            for one in rng.sample(due, len(due)):
                if taken := self._turn(one, phases[one], paces[one].warm_ups(rng), paces[one].passes):
                    turns[one][cycle] = taken
        summaries = summarise(turns, {one: one.case.processes * one.case.threads for one in turns})
        return {
            one: Timed(
                phase=phases[one],
                wall_ns=found.wall_ns,
                repetitions=paces[one].passes * len(turns[one]),
                metrics=found.metrics,
            )
            for one, found in summaries.items()
        }

    def _calibrate(self, one: WaitingCase, phase: str, share: float) -> Turn | None:
        """Finds the time of a pass, and warms up a short one. A first pass that is long enough is the measurement."""
        known_as = one.case.id, phase
        if known_as not in self._pass_ns:
            first = self._turn(one, phase, 0, 1)
            if first is None or first.wall_ns > share:
                return first
            # The first is cold, and may have been held up.
            self._turn(one, phase, 0, 1)
        if self._pass_ns[known_as] < WARM_BELOW_NS:
            self._turn(one, phase, 0, Pace(self._pass_ns[known_as]).passes)
        return None

    def _turn(self, one: WaitingCase, phase: str, warm_ups: int, passes: int) -> Turn | None:
        if turn := one.take_turn(warm_ups, passes) if one.alive else None:
            known_as = one.case.id, phase
            pass_ns = turn.own_ns(one.case.processes * one.case.threads) or turn.wall_ns
            self._pass_ns[known_as] = min(self._pass_ns.get(known_as, math.inf), max(pass_ns, 1))
        return turn


def pack(cases: list[Case]) -> list[list[Case]]:
    """Divides cases into groups that may be alive at once, keeping together those most likely to be compared."""
    groups: list[list[Case]] = []
    for related in _split_by(
        cases, (lambda case: case.work_key, lambda case: case.baseline_number, lambda case: case.id)
    ):
        if groups and len(groups[-1]) + len(related) <= _MOST_CASES:
            groups[-1] += related
        else:
            groups.append(related)
    return groups


def _split_by(cases: list[Case], traits: Sequence[Callable[[Case], Hashable]]) -> Iterator[list[Case]]:
    """Splits cases by the first trait, and any part that is too large for one group by the next."""
    sharing: dict[Hashable, list[Case]] = defaultdict(list)
    for case in cases:
        sharing[traits[0](case)].append(case)
    for some in sharing.values():
        yield from [some] if len(some) <= _MOST_CASES else _split_by(some, traits[1:])
