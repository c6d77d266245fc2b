"""Experiments as the API shows them, and their progress for any number of listeners at the cost of one."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass, field
from uuid import UUID

from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from pkbench.access import tokens
from pkbench.db import cause_of
from pkbench.dependencies import Server
from pkbench.errors import NotFoundError
from pkbench.experiments.forecast import Forecast
from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.naming import is_default_name
from pkbench.experiments.schemas import ExperimentOut, GroupMember, LiveProgress, Progress
from pkbench.machines.models import Machine

_POLL_S = 0.5
# Someone who has just submitted is waiting for the first timing.
_EAGER_POLL_S, _EAGER_FOR_S = 0.1, 3

log = logging.getLogger(__name__)


def describe(db: Session, experiment: Experiment) -> ExperimentOut:
    # All of it in one query, since after a commit it may be deleted at any moment.
    derived = (Experiment.worker_online, Experiment.may_stop_early, Experiment.remaining_s, Experiment.reaches_limit)
    if not db.get(Experiment, experiment.id, options=list(map(undefer, derived)), populate_existing=True):
        raise NotFoundError("the experiment has just been deleted")
    described = ExperimentOut.model_validate(experiment)
    if described.spec and not described.spec.name:
        described.named = not is_default_name(experiment.name, described.spec, experiment.algorithms)
    if experiment.status is Status.QUEUED:
        described.waiting = Forecast(db).explain({experiment.id}).get(experiment.id)
    if experiment.group_id:
        members = select(Experiment.id, Experiment.status, Machine.name.label("machine")).join(Machine)
        found = db.execute(members.where(Experiment.group_id == experiment.group_id).order_by(Machine.name, Machine.id))
        described.group = [GroupMember.model_validate(member) for member in found]
    return described


def read_progress(db: Session, ids: Collection[UUID]) -> dict[UUID, LiveProgress]:
    columns = (getattr(Experiment, name) for name in Progress.model_fields)
    rows = db.execute(select(Experiment.id, *columns).where(Experiment.id.in_(ids))).all()
    queued = {row.id for row in rows if row.status is Status.QUEUED}
    waiting = Forecast(db).explain(queued) if queued else {}
    return {row.id: LiveProgress(**row._asdict(), waiting=waiting.get(row.id)) for row in rows}


@dataclass(eq=False)
class _Listener:
    experiment_id: UUID
    token_id: int | None
    since: float = field(default_factory=time.monotonic)
    # None once there is nothing more to follow.
    latest: LiveProgress | None = None
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def eager(self) -> bool:
        return time.monotonic() < self.since + _EAGER_FOR_S and not (self.latest and self.latest.runs_done)


class Broadcast:
    """One task reads for all listeners, and only while there are any. Use it from the event loop."""

    def __init__(self, server: Server) -> None:
        self.listeners: set[_Listener] = set()
        self._server = server
        self._reader: asyncio.Task[None] | None = None

    async def follow(self, experiment_id: UUID, token_id: int | None = None) -> AsyncIterator[LiveProgress]:
        """Until the experiment ends or is deleted, the token is revoked, or the server stops.

        A slow listener skips to the latest.
        """
        self.listeners.add(listener := _Listener(experiment_id, token_id))
        if self._reader is None or self._reader.done():
            self._reader = asyncio.create_task(self._read_while_heard())
        try:
            while await listener.changed.wait() and (progress := listener.latest):
                listener.changed.clear()
                yield progress
                if progress.status.ended:
                    return
        finally:
            self.listeners.discard(listener)

    async def _read_while_heard(self) -> None:
        while listeners := list(self.listeners):
            try:
                found = await run_in_threadpool(self._read, listeners)
            except Exception as error:
                # This ends the streams, and a client that connects again is told the cause.
                log.warning("cannot read the progress: %s", cause_of(error))
                found = {}
            for listener in listeners:
                progress = found.get(listener)
                if progress is None or progress != listener.latest:
                    listener.latest = progress
                    listener.changed.set()
            await asyncio.sleep(_EAGER_POLL_S if any(listener.eager for listener in listeners) else _POLL_S)

    def _read(self, listeners: list[_Listener]) -> dict[_Listener, LiveProgress | None]:
        if self._server.stopping.is_set():
            return {}
        with self._server.sessions() as db:
            revoked = tokens.revoked_among(db, {one.token_id for one in listeners if one.token_id})
            found = read_progress(db, {one.experiment_id for one in listeners})
        return {one: found.get(one.experiment_id) for one in listeners if one.token_id not in revoked}
