"""Recovers jobs whose worker, message or machine was lost. It runs beside the web server, outside Celery."""

import logging
import threading
import time
from datetime import timedelta

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from pkbench.db import Sessions, cause_of
from pkbench.experiments.line import call_free_machines
from pkbench.experiments.models import Experiment, Status
from pkbench.machines.models import Machine
from pkbench.queue import Queue
from pkbench.settings import Settings
from pkbench.units import format_duration

MAX_LOST_ATTEMPTS = 5
_INTERVAL_S = 5
_ANY_OPEN = select(select(Experiment.id).where(Experiment.status.in_([Status.QUEUED, Status.RUNNING])).exists())

log = logging.getLogger(__name__)


def sweep_until(stopping: threading.Event, sessions: Sessions, queue: Queue, settings: Settings) -> None:
    machine_gone_s = settings.machine_gone_seconds
    queue.load()
    watching_since = time.monotonic()
    while not stopping.is_set():
        try:
            with sessions() as db:
                if db.scalar(_ANY_OPEN):
                    expire_leases(db)
                    # A machine is not gone just because the whole installation was off.
                    if time.monotonic() > watching_since + machine_gone_s:
                        give_up_on_machines(db, machine_gone_s)
                    call_free_machines(db, queue)
        except Exception as error:
            # Whatever it was, every lost job would stay lost if this thread ended.
            log.warning("cannot look for lost jobs: %s", cause_of(error))
            watching_since = time.monotonic()
        stopping.wait(min(_INTERVAL_S, settings.lease_seconds / 4))


def _locked(db: Session, *conditions: ColumnElement[bool]) -> list[Experiment]:
    return list(db.scalars(select(Experiment).where(*conditions).with_for_update(of=Experiment, skip_locked=True)))


def expire_leases(db: Session) -> None:
    for experiment in _locked(db, Experiment.status == Status.RUNNING, Experiment.lease_until < func.now()):
        log.warning("the worker of experiment %s is lost", experiment.id, extra={"experiment": experiment.id})
        experiment.lost_attempts += 1
        experiment.lease_until = None
        if experiment.cancel_requested:
            experiment.end(Status.CANCELLED)
        elif experiment.lost_attempts >= MAX_LOST_ATTEMPTS:
            experiment.end(Status.FAILED, f"its worker was lost {MAX_LOST_ATTEMPTS} times; its samples are kept")
        else:
            experiment.status = Status.QUEUED
    db.commit()


def give_up_on_machines(db: Session, gone_s: float) -> None:
    """An experiment that has begun can only go on where it began."""
    gone = select(Machine.id).where(~Machine.online, Machine.seen_at < func.now() - timedelta(seconds=gone_s))
    interrupted = (Experiment.status == Status.QUEUED) & Experiment.started_at.is_not(None)
    for experiment in _locked(db, interrupted, Experiment.machine_id.in_(gone)):
        experiment.end(
            Status.FAILED,
            f"its machine has been gone for {format_duration(gone_s)}, and samples of two machines are never pooled; "
            "its samples are kept, so run it again for a whole result",
        )
    db.commit()
