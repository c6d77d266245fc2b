"""The line of waiting experiments, as workers take from it: one at a time, in the order of turns.py."""

from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, SQLColumnExpression, all_, func, select, update
from sqlalchemy.orm import Session, aliased

from pkbench.catalogue.schema import Catalogue
from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.planning import can_run
from pkbench.experiments.turns import Entry, in_turn
from pkbench.machines.models import Machine, Obstacle
from pkbench.machines.service import report_obstacle
from pkbench.queue import Queue


def read_entries(db: Session, *conditions: ColumnElement[bool]) -> list[Entry]:
    """Oldest first."""
    found = select(*(getattr(Experiment, name) for name in Entry._fields)).where(*conditions)
    return list(map(Entry._make, db.execute(found.order_by(Experiment.created_at, Experiment.id))))


def waiting_for(machine_id: str | SQLColumnExpression[Any]) -> ColumnElement[bool]:
    eligible = func.coalesce(Experiment.machine_id, machine_id) == machine_id
    return (Experiment.status == Status.QUEUED) & eligible & (all_(Experiment.declined_by) != machine_id)


def is_busy(machine_id: str | SQLColumnExpression[Any]) -> ColumnElement[bool]:
    other = aliased(Experiment)
    return select(other.id).where(other.status == Status.RUNNING, other.machine_id == machine_id).exists()


def next_for(db: Session, machine_id: str, catalogue: Catalogue) -> UUID | None:
    """None while the machine has a running job. If that one's worker is dead, it is the next to run."""
    served = db.scalar(select(Machine.served).where(Machine.id == machine_id)) or []
    while entry := next(in_turn(read_entries(db, waiting_for(machine_id), ~is_busy(machine_id)), served), None):
        experiment = db.get(Experiment, entry.id)
        if experiment and (experiment.machine_id == machine_id or can_run(catalogue, experiment)):
            return entry.id
        declined = func.array_append(Experiment.declined_by, machine_id)
        db.execute(update(Experiment).where(Experiment.id == entry.id).values(declined_by=declined))
    return None


def note_turn(db: Session, machine_id: str, token: str) -> None:
    """Sends a token to the back of a machine's turns."""
    served = func.array_append(func.array_remove(Machine.served, token), token)
    db.execute(update(Machine).where(Machine.id == machine_id).values(served=served))


def reconsider(db: Session, machine_id: str) -> None:
    """For a machine whose catalogue may have changed."""
    declined = (Experiment.status == Status.QUEUED) & Experiment.declined_by.contains([machine_id])
    db.execute(
        update(Experiment).where(declined).values(declined_by=func.array_remove(Experiment.declined_by, machine_id))
    )


def call_free_machines(db: Session, queue: Queue) -> None:
    """Calls the idle machines that a job waits for. A busy one looks again by itself; a second call does no harm."""
    has_work = select(Experiment.id).where(waiting_for(Machine.id)).exists()
    free = Machine.online & ~is_busy(Machine.id)
    machine_ids = db.scalars(select(Machine.id).where(free, has_work)).all()
    # A frozen broker takes seconds to fail, for which no connection should be held.
    db.commit()
    if not all(map(queue.call, machine_ids)):
        report_obstacle(db, machine_ids, Obstacle.BROKER)
        db.commit()
