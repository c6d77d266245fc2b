import enum
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ForeignKey, Index, func, text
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
    submitted_by: Mapped[str | None]
    machine_id: Mapped[str] = mapped_column(ForeignKey(Machine.id))
    # A `CommitRange`, once the machine's worker has read the repository. Until then the job is queued.
    range: Mapped[dict[str, Any] | None]
    status: Mapped[Status] = mapped_column(default=Status.QUEUED)
    error: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
    finished_at: Mapped[datetime | None]

    machine: Mapped[Machine] = relationship()

    def end(self, status: Status, error: str | None = None) -> None:
        self.status, self.error, self.finished_at = status, error, func.now()


class Step(Base):
    """An experiment of a commit job, which pairs two commits. If it is deleted, an open job takes the step again."""

    __tablename__ = "commit_steps"

    experiment_id: Mapped[UUID] = mapped_column(ForeignKey(Experiment.id, ondelete="CASCADE"), primary_key=True)
    job_id: Mapped[UUID] = mapped_column(ForeignKey(CommitJob.id, ondelete="CASCADE"), index=True)
    base: Mapped[str]
    head: Mapped[str]

    experiment: Mapped[Experiment] = relationship()
