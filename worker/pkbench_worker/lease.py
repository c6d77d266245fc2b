"""A worker's right to one experiment. Every write goes through it, so a worker that has lost it changes nothing."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, Self
from uuid import UUID

from sqlalchemy import func, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from pkbench.db import Sessions, cause_of
from pkbench.experiments.line import is_busy, note_turn, waiting_for
from pkbench.experiments.models import Experiment, Status
from pkbench.machines.models import Machine

# Also how soon a cancellation is seen.
_RENEW_EVERY_S = 0.5

log = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The experiment was deleted, or given up for lost and queued again."""


class Lease:
    def __init__(
        self, sessions: Sessions, experiment_id: UUID, attempt: int, length: timedelta, ran_before_s: float
    ) -> None:
        self.experiment_id = experiment_id
        self.cancelled = False
        self.lost = False
        self._sessions = sessions
        self._attempt = attempt
        self._length = length
        self._clock_zero = time.monotonic() - ran_before_s

    @property
    def running_s(self) -> float:
        """Over all attempts. Every write stores it, so that a lost worker's counts until its last renewal."""
        return time.monotonic() - self._clock_zero

    @classmethod
    def claim(cls, sessions: Sessions, experiment_id: UUID, machine_id: str, length: timedelta) -> Self | None:
        """None if the experiment no longer waits for this machine, or the machine is running another."""
        with sessions.begin() as db:
            # This also locks the machine's row, so that its workers claim in turn.
            db.execute(update(Machine).where(Machine.id == machine_id).values(obstacle=None))
            claimed = db.execute(
                update(Experiment)
                .where(Experiment.id == experiment_id, waiting_for(machine_id), ~is_busy(machine_id))
                .values(
                    status=Status.RUNNING,
                    attempt=Experiment.attempt + 1,
                    lease_until=func.now() + length,
                    machine_id=machine_id,
                    started_at=func.coalesce(Experiment.started_at, func.now()),
                )
                .returning(Experiment.attempt, Experiment.running_s, Experiment.token)
            ).one_or_none()
            if claimed is None:
                return None
            note_turn(db, machine_id, claimed.token)
        return cls(sessions, experiment_id, claimed.attempt, length, claimed.running_s)

    @contextmanager
    def writing(self, **changes: Any) -> Iterator[Session]:
        """A transaction that first renews the lease and applies `changes` to the experiment, which locks its row."""
        with self._sessions.begin() as db:
            cancelled = db.scalar(
                update(Experiment)
                .where(Experiment.id == self.experiment_id, Experiment.attempt == self._attempt)
                .where(Experiment.status == Status.RUNNING)
                .values({"lease_until": func.now() + self._length, "running_s": self.running_s} | changes)
                .returning(Experiment.cancel_requested)
            )
            if cancelled is None:
                self.lost = True
                raise LeaseLostError
            self.cancelled = cancelled
            yield db

    def write(self, **changes: Any) -> None:
        with self.writing(**changes):
            pass

    def end(self, status: Status, error: str | None = None, **changes: Any) -> None:
        self.write(status=status, error=error, lease_until=None, finished_at=func.now(), **changes)

    def hand_back(self) -> None:
        self.write(status=Status.QUEUED, lease_until=None)

    @contextmanager
    def renewed(self) -> Iterator[None]:
        done = threading.Event()
        renewer = threading.Thread(target=self._renew_until, args=(done,), name="lease", daemon=True)
        renewer.start()
        try:
            yield
        finally:
            done.set()

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(_RENEW_EVERY_S):
            try:
                self.write()
            except LeaseLostError:
                return
            except DBAPIError as error:
                log.warning("cannot renew the lease on %s: %s", self.experiment_id, cause_of(error))
