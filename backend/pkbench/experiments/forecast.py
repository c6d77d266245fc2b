"""Each waiting experiment's place and wait, found by playing the line forward on every machine."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from pkbench.experiments.line import read_entries
from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.schemas import Waiting, WaitingFor
from pkbench.experiments.turns import Entry, in_turn
from pkbench.machines.models import Machine, Obstacle

_EXPLANATIONS = {
    WaitingFor.WORKER: "no worker is up {which}",
    WaitingFor.TURN: "{machine} is running another experiment",
    WaitingFor.HOST: "the host of {machine} is held by another worker, which is measuring or frozen",
    WaitingFor.BROKER: "{machine} is free, and starts a few seconds late while the broker is down",
    WaitingFor.START: "{machine} is free and has been called",
}
_NOT_PLANNED = UUID(int=0)


@dataclass
class _Schedule:
    """One machine's work so far in the forecast."""

    machine: Row[*tuple[Any, ...]]
    upcoming: Iterator[Entry]
    # Infinite from the first thing whose length is neither known nor limited.
    busy_for_s: float
    may_end_early: bool = False
    places: int = 0

    def add(self, entry: Entry) -> None:
        at_most_s = max(0, (entry.time_limit_s or math.inf) - entry.running_s)
        self.busy_for_s += at_most_s if entry.remaining_s is None else entry.remaining_s
        self.may_end_early |= entry.may_stop_early or entry.remaining_s is None


class Forecast:
    """The line at one moment. What is submitted later may still come between."""

    def __init__(self, db: Session) -> None:
        facts = select(Machine.id, Machine.name, Machine.online, Machine.held_up_by, Machine.served)
        self._machines = db.execute(facts.where(Machine.seen_at.is_not(None)).order_by(Machine.name, Machine.id)).all()
        self._waiting = read_entries(db, Experiment.status == Status.QUEUED)
        self.running = {entry.machine_id: entry for entry in read_entries(db, Experiment.status == Status.RUNNING)}

    def count_waiting_for(self, machine_id: str) -> int:
        return sum(entry.waits_for(machine_id) for entry in self._waiting)

    def explain(self, wanted: Collection[UUID]) -> dict[UUID, Waiting]:
        """For those of them that wait."""
        explained: dict[UUID, Waiting] = {}
        taken: set[UUID] = set()
        schedules = [self._schedule_of(machine, taken) for machine in self._machines]
        while schedules and len(explained) < len(wanted):
            soonest = min(schedules, key=lambda one: (not one.machine.online, one.busy_for_s))
            if (entry := next(soonest.upcoming, None)) is None:
                schedules.remove(soonest)
                continue
            if entry.id != _NOT_PLANNED:
                taken.add(entry.id)
                soonest.places += 1
            if entry.id in wanted:
                explained[entry.id] = self._explain(entry, soonest)
            soonest.add(entry)
        declined_by_all = (entry for entry in self._waiting if entry.id in wanted and entry.id not in taken)
        return explained | {entry.id: _waiting(entry, 1, WaitingFor.WORKER, "") for entry in declined_by_all}

    def _schedule_of(self, machine: Row[*tuple[Any, ...]], taken: set[UUID]) -> _Schedule:
        running = [self.running[machine.id]] if machine.id in self.running else []
        waiting = [entry for entry in self._waiting if entry.waits_for(machine.id)]
        # A track or bisection plans its next step when one ends, and that takes a turn of unknown length.
        steps = [entry for entry in running + waiting if entry.is_step]
        waiting += [
            step._replace(id=_NOT_PLANNED, has_begun=False, remaining_s=None, time_limit_s=None) for step in steps
        ]
        can_start = machine.online and machine.held_up_by != Obstacle.HOST
        schedule = _Schedule(machine, in_turn(waiting, machine.served, taken), 0 if can_start else math.inf)
        for entry in running:
            schedule.add(entry)
        return schedule

    def _explain(self, entry: Entry, schedule: _Schedule) -> Waiting:
        waiting = _waiting(entry, schedule.places, self._reason(schedule), schedule.machine.name)
        if math.isfinite(schedule.busy_for_s):
            # It is no more exact than this, and every change of it is an event for those who follow.
            step_s = 5 if schedule.busy_for_s < 90 else 60
            waiting.wait_s = math.ceil(schedule.busy_for_s / step_s) * step_s
            waiting.may_start_early = schedule.may_end_early
        return waiting

    def _reason(self, schedule: _Schedule) -> WaitingFor:
        machine = schedule.machine
        if not machine.online:
            return WaitingFor.WORKER
        if machine.id in self.running:
            return WaitingFor.TURN
        if machine.held_up_by:
            return WaitingFor(machine.held_up_by)
        return WaitingFor.START if schedule.places == 1 else WaitingFor.TURN


def _waiting(entry: Entry, place: int, reason: WaitingFor, machine: str) -> Waiting:
    which = f"on {machine}" if entry.machine_id else "that can run it"
    return Waiting(place=place, reason=reason, explanation=_EXPLANATIONS[reason].format(machine=machine, which=which))
