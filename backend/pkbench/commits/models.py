import enum
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, ForeignKey, Index, func, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pkbench.db import Base
from pkbench.experiments.models import Experiment, Status
from pkbench.machines.models import Machine


class Commit(Base):
    """Only workers can read a repository, so they store what the server needs of it. Nothing is ever removed."""

    __tablename__ = "commits"

    program: Mapped[str] = mapped_column(primary_key=True)
    hash: Mapped[str] = mapped_column(primary_key=True)
    # The first. Empty for a root, and null if no worker has seen the commit, as with imported timings.
    parent: Mapped[str | None]
    is_merge: Mapped[bool] = mapped_column(default=False, server_default="false")
    subject: Mapped[str | None]
    committed_at: Mapped[datetime | None]
    url: Mapped[str | None]


class Branch(Base):
    """Where a worker last saw it."""

    __tablename__ = "branches"

    program: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    tip: Mapped[str]
    is_default: Mapped[bool]


class JobKind(enum.StrEnum):
    TRACK = "track"
    BISECT = "bisect"


class CommitJob(Base):
    """Queues one ordinary experiment at a time. Its steps are all of its state, so it outlasts any restart."""

    __tablename__ = "commit_jobs"
    __table_args__ = (
        Index(None, "program", "created_at"),
        Index(None, "machine_id", postgresql_where=text("status IN ('queued', 'running')")),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    kind: Mapped[JobKind]
    program: Mapped[str]
    spec: Mapped[dict[str, Any]]
    # A `TrackSettings` or a `BisectSettings`.
    settings: Mapped[dict[str, Any]]
    # The same for jobs that measure the same cases by the same method, and so can use each other's results.
    work_key: Mapped[str]
    submitted_by: Mapped[str | None]
    # For each of its steps. Workers plan those, and do not have the server's settings.
    time_limit_s: Mapped[float | None]
    machine_id: Mapped[str] = mapped_column(ForeignKey(Machine.id))
    # A `CommitRange`, once the machine's worker has read the repository. Until then the job is queued.
    range: Mapped[dict[str, Any] | None]
    status: Mapped[Status] = mapped_column(default=Status.QUEUED)
    error: Mapped[str | None]
    # A `Conclusion`, once it has finished.
    conclusion: Mapped[dict[str, Any] | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
    finished_at: Mapped[datetime | None]

    machine: Mapped[Machine] = relationship()

    @classmethod
    def is_open(cls) -> ColumnElement[bool]:
        return cls.status.in_([Status.QUEUED, Status.RUNNING])

    def end(self, status: Status, error: str | None = None) -> None:
        self.status, self.error, self.finished_at = status, error, func.now()


class Outcome(enum.StrEnum):
    # Of a track.
    MEASURED = "measured"
    # Of a bisection, whose steps are gates.
    REGRESSION = "regression"
    PASS = "pass"
    INCONCLUSIVE = "inconclusive"
    # The head, or the base, did not build or run.
    BROKEN = "broken"
    BASE_BROKEN = "base-broken"


class Step(Base):
    """An experiment of a commit job, which pairs two commits. If it is deleted, an open job takes the step again."""

    __tablename__ = "commit_steps"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey(Experiment.id, ondelete="CASCADE"), primary_key=True)
    job_id: Mapped[UUID] = mapped_column(ForeignKey(CommitJob.id, ondelete="CASCADE"), index=True)
    base: Mapped[str]
    head: Mapped[str]
    margin: Mapped[float | None]
    # Null until its job has seen the experiment end.
    outcome: Mapped[Outcome | None]
    error: Mapped[str | None]
    # In a bisection, the `CheckOut` that it turns on.
    check: Mapped[dict[str, Any] | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())

    experiment: Mapped[Experiment] = relationship()
