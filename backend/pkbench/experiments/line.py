"""The line of waiting experiments. Each machine takes the oldest that it can run, one at a time."""

from collections import Counter
from collections.abc import Collection
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Row, SQLColumnExpression, func, select
from sqlalchemy.orm import Session, aliased

from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.schemas import Waiting, WaitingFor
from pkbench.machines.models import Machine, Obstacle
from pkbench.machines.service import report_obstacle
from pkbench.queue import Queue

ORDER = (Experiment.created_at, Experiment.id)

_EXPLANATIONS = {
    WaitingFor.WORKER: "no worker is up{on}",
    WaitingFor.TURN: "{machine} is running another experiment",
    WaitingFor.HOST: "another installation, or a frozen worker, holds the host of {machine}",
    WaitingFor.BROKER: "{machine} is free, but cannot be called while the broker is down",
    WaitingFor.START: "{machine} is free and has been called",
}


def waiting_for(machine_id: str | SQLColumnExpression[Any]) -> ColumnElement[bool]:
    return (Experiment.status == Status.QUEUED) & (func.coalesce(Experiment.machine_id, machine_id) == machine_id)


def is_busy(machine_id: str | SQLColumnExpression[Any]) -> ColumnElement[bool]:
    other = aliased(Experiment)
    return select(other.id).where(other.status == Status.RUNNING, other.machine_id == machine_id).exists()


def call_free_machines(db: Session, queue: Queue) -> None:
    """Those with something to do. A busy one looks at the line again by itself, and a second call does no harm."""
    has_work = select(Experiment.id).where(waiting_for(Machine.id)).exists()
    free = Machine.online & ~is_busy(Machine.id)
    machine_ids = db.scalars(select(Machine.id).where(free, has_work)).all()
    # A frozen broker takes seconds to fail, for which no connection should be held.
    db.commit()
    if not all(map(queue.call, machine_ids)):
        report_obstacle(db, machine_ids, Obstacle.BROKER)
        db.commit()


class Line:
    """The line at one moment."""

    def __init__(self, db: Session) -> None:
        facts = select(Machine.id, Machine.name, Machine.online, Machine.held_up_by)
        self._machines = db.execute(facts.where(Machine.seen_at.is_not(None))).all()
        open_ones = db.execute(
            select(Experiment.id, Experiment.machine_id, Experiment.status)
            .where(Experiment.status.in_([Status.QUEUED, Status.RUNNING]))
            .order_by(*ORDER)
        ).all()
        self.running: dict[str | None, UUID] = {on: id_ for id_, on, status in open_ones if status is Status.RUNNING}
        # Each with the only machine that may take it, if there is one.
        self._waiting: dict[UUID, str | None] = {id_: on for id_, on, status in open_ones if status is Status.QUEUED}

    def waiting_for(self, machine_id: str) -> list[UUID]:
        return [id_ for id_, only_on in self._waiting.items() if only_on in (None, machine_id)]

    def explain(self, wanted: Collection[UUID]) -> dict[UUID, Waiting]:
        """For those of them that wait."""
        explained = {}
        ahead: Counter[str | None] = Counter()
        for id_, only_on in self._waiting.items():
            if id_ in wanted:
                explained[id_] = self._explain(only_on, ahead)
            ahead[only_on] += 1
        return explained

    def _explain(self, only_on: str | None, ahead: Counter[str | None]) -> Waiting:
        able = [machine for machine in self._machines if only_on in (None, machine.id)]
        soonest = min(able, key=lambda m: (not m.online, ahead[m.id], m.id in self.running), default=None)
        place = 1 + ahead[None] + (ahead[soonest.id] if soonest else 0)
        reason, name = self._reason(soonest, place), soonest.name if soonest else ""
        explanation = _EXPLANATIONS[reason].format(machine=name, on=f" on {name}" if only_on else "")
        return Waiting(place=place, reason=reason, explanation=explanation)

    def _reason(self, machine: Row[Any, Any, Any, Any] | None, place: int) -> WaitingFor:
        if machine is None or not machine.online:
            return WaitingFor.WORKER
        if machine.id in self.running:
            return WaitingFor.TURN
        if machine.held_up_by:
            return WaitingFor(machine.held_up_by)
        return WaitingFor.START if place == 1 else WaitingFor.TURN
