"""Recovers jobs whose worker or message was lost. It runs beside the web server, outside Celery."""

import logging
import threading
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session, aliased

from pkbench.db import Sessions
from pkbench.experiments.models import Experiment, Status
from pkbench.machines.models import Machine
from pkbench.queue import Queue

MAX_LOST_ATTEMPTS = 5
_INTERVAL_S = 5
_REPUBLISH_AFTER = timedelta(seconds=5)
_REPUBLISH_AT_ONCE = 20
_ANY_OPEN = select(select(Experiment.id).where(Experiment.status.in_([Status.QUEUED, Status.RUNNING])).exists())

log = logging.getLogger(__name__)


def sweep_until(stopping: threading.Event, sessions: Sessions, queue: Queue) -> None:
    queue.load()
    while not stopping.is_set():
        try:
            with sessions() as db:
                if db.scalar(_ANY_OPEN):
                    expire_leases(db)
                    republish(db, queue)
        except DBAPIError as error:
            log.warning("cannot look for lost jobs: %s", error.orig)
        stopping.wait(_INTERVAL_S)


def expire_leases(db: Session) -> None:
    expired = select(Experiment).where(Experiment.status == Status.RUNNING, Experiment.lease_until < func.now())
    for experiment in db.scalars(expired.with_for_update(of=Experiment, skip_locked=True)):
        experiment.lost_attempts += 1
        experiment.lease_until = experiment.published_at = None
        if experiment.cancel_requested:
            experiment.status = Status.CANCELLED
        elif experiment.lost_attempts >= MAX_LOST_ATTEMPTS:
            experiment.status = Status.FAILED
            experiment.error = f"its worker was lost {MAX_LOST_ATTEMPTS} times; the finished rounds are kept"
        else:
            experiment.status = Status.QUEUED
        if experiment.status.ended:
            experiment.finished_at = func.now()
    db.commit()


def republish(db: Session, queue: Queue) -> None:
    """A job that waits although a machine is idle has lost its message. A second message does no harm."""
    running = aliased(Experiment)
    busy = select(running.id).where(running.status == Status.RUNNING, running.machine_id == Machine.id)
    idle = db.scalars(select(Machine.id).where(Machine.online, ~busy.exists())).all()
    if not idle:
        return
    waiting = db.scalars(
        select(Experiment)
        .where(Experiment.status == Status.QUEUED, Experiment.machine_id.is_(None) | Experiment.machine_id.in_(idle))
        .where(Experiment.published_at.is_(None) | (Experiment.published_at < func.now() - _REPUBLISH_AFTER))
        .order_by(Experiment.created_at)
        .limit(_REPUBLISH_AT_ONCE)
        .with_for_update(of=Experiment, skip_locked=True)
    ).all()
    for experiment in waiting:
        experiment.published_at = func.now()
    db.commit()
    for experiment in waiting:
        queue.send(experiment.id, experiment.machine_id)
