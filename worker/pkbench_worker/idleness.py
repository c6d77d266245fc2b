"""When a worker that was started with --until-idle should leave."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from pkbench.commits.models import CommitJob
from pkbench.db import Sessions, cause_of
from pkbench.errors import UnavailableError
from pkbench.experiments.line import waiting_for
from pkbench.experiments.models import Experiment, Status

# How long it waits, in all, for whatever keeps it from working. A batch job's nodes are paid for meanwhile.
PATIENCE_S = 120


class Idleness:
    def __init__(self, sessions: Sessions, machine_id: str) -> None:
        self._sessions = sessions
        self._machine_id = machine_id
        self._last_lease: datetime | None = None

    def reason_to_leave(self, waited_s: float) -> str | None:
        """For a worker that can take nothing now. Raises UnavailableError if it has waited too long for work."""
        try:
            lease, has_work = self._look()
        except DBAPIError as error:
            obstacle = f"the database is not available: {cause_of(error)}"
        else:
            earlier, self._last_lease = self._last_lease, lease
            if not (lease or has_work):
                return "nothing waits for it"
            # A lease that is not renewed is a dead worker's, whose experiment will be queued again.
            if lease and earlier and lease != earlier:
                return "another of its workers is running an experiment, and will take the rest"
            obstacle = "no server has queued a lost experiment again" if lease else "its host's lock is held"
        if waited_s > PATIENCE_S:
            raise UnavailableError(f"the worker leaves after waiting for {PATIENCE_S} s, since {obstacle}")
        return None

    def _look(self) -> tuple[datetime | None, bool]:
        """The lease of the machine's running experiment, and whether an experiment, track or bisection waits."""
        running = (Experiment.status == Status.RUNNING) & (Experiment.machine_id == self._machine_id)
        experiments = select(Experiment.id).where(waiting_for(self._machine_id))
        commit_jobs = select(CommitJob.id).where(CommitJob.is_open(), CommitJob.machine_id == self._machine_id)
        lease = select(Experiment.lease_until).where(running).limit(1).scalar_subquery()
        with self._sessions() as db:
            lease_until, has_work = db.execute(select(lease, experiments.exists() | commit_jobs.exists())).one()
        return lease_until, has_work
