"""The line of waiting experiments. Each machine takes the oldest that it can run, one at a time."""

from collections import Counter
from collections.abc import Collection
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Row, SQLColumnExpression, all_, func, select, update
from sqlalchemy.orm import Session, aliased

from pkbench.catalogue.schema import Catalogue
from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.planning import can_run
from pkbench.experiments.schemas import Waiting, WaitingFor
from pkbench.machines.models import Machine, Obstacle
from pkbench.machines.service import report_obstacle
from pkbench.queue import Queue

_ORDER = (Experiment.created_at, Experiment.id)

_EXPLANATIONS = {
    WaitingFor.WORKER: "no worker is up {which}",
    WaitingFor.TURN: "{machine} is running another experiment",
    WaitingFor.HOST: "another installation, or a frozen worker, holds the host of {machine}",
    WaitingFor.BROKER: "{machine} is free, and starts a few seconds late while the broker is down",
    WaitingFor.START: "{machine} is free and has been called",
}


def waiting_for(machine_id: str | SQLColumnExpression[Any]) -> ColumnElement[bool]:
    eligible = func.coalesce(Experiment.machine_id, machine_id) == machine_id
    return (Experiment.status == Status.QUEUED) & eligible & (all_(Experiment.declined_by) != machine_id)


def is_busy(machine_id: str | SQLColumnExpression[Any]) -> ColumnElement[bool]:
    other = aliased(Experiment)
    return select(other.id).where(other.status == Status.RUNNING, other.machine_id == machine_id).exists()


def next_for(db: Session, machine_id: str, catalogue: Catalogue) -> UUID | None:
    """None while the machine has a running job. If that one's worker is dead, it is the next to run."""
    first = select(Experiment).where(waiting_for(machine_id), ~is_busy(machine_id)).order_by(*_ORDER).limit(1)
    while experiment := db.scalar(first):
        if experiment.machine_id == machine_id or can_run(catalogue, experiment):
            return experiment.id
        declined = func.array_append(Experiment.declined_by, machine_id)
        db.execute(update(Experiment).where(Experiment.id == experiment.id).values(declined_by=declined))
    return None


def reconsider(db: Session, machine_id: str) -> None:
    """For a machine whose catalogue may have changed."""
    declined = (Experiment.status == Status.QUEUED) & Experiment.declined_by.contains([machine_id])
    db.execute(
        update(Experiment).where(declined).values(declined_by=func.array_remove(Experiment.declined_by, machine_id))
    )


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
        jobs = select(Experiment.id, Experiment.machine_id, Experiment.declined_by).order_by(*_ORDER)
        self._waiting = db.execute(jobs.where(Experiment.status == Status.QUEUED)).all()
        self.running = {on: id_ for id_, on, _ in db.execute(jobs.where(Experiment.status == Status.RUNNING))}

    def count_waiting_for(self, machine_id: str) -> int:
        return sum(
            only_on in (None, machine_id) and machine_id not in declined for _, only_on, declined in self._waiting
        )

    def explain(self, wanted: Collection[UUID]) -> dict[UUID, Waiting]:
        """For those of them that wait."""
        explained = {}
        ahead: Counter[str | None] = Counter()
        for id_, only_on, declined_by in self._waiting:
            if id_ in wanted:
                explained[id_] = self._explain(only_on, declined_by, ahead)
            ahead[only_on] += 1
        return explained

    def _explain(self, only_on: str | None, declined_by: list[str], ahead: Counter[str | None]) -> Waiting:
        able = [m for m in self._machines if only_on in (None, m.id) and m.id not in declined_by]
        soonest = min(able, key=lambda m: (not m.online, ahead[m.id], m.id in self.running), default=None)
        place = 1 + ahead[None] + (ahead[soonest.id] if soonest else 0)
        reason, name = self._reason(soonest, place), soonest.name if soonest else ""
        which = f"on {name}" if only_on else "that can run it"
        return Waiting(place=place, reason=reason, explanation=_EXPLANATIONS[reason].format(machine=name, which=which))

    def _reason(self, machine: Row[Any, Any, Any, Any] | None, place: int) -> WaitingFor:
        if machine is None or not machine.online:
            return WaitingFor.WORKER
        if machine.id in self.running:
            return WaitingFor.TURN
        if machine.held_up_by:
            return WaitingFor(machine.held_up_by)
        return WaitingFor.START if place == 1 else WaitingFor.TURN
