import enum
from collections import defaultdict
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import (
    BigInteger,
    Computed,
    ForeignKey,
    Identity,
    Index,
    UniqueConstraint,
    all_,
    case,
    func,
    select,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, column_property, mapped_column, object_session, relationship

from pkbench.catalogue.phases import phase_named
from pkbench.db import Base
from pkbench.experiments.mapping import TableMetric
from pkbench.machines.models import Build, Machine
from pkbench.metrics import ResultMetric
from pkbench.specs.schema import PRECISION


class Status(enum.StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self not in (Status.QUEUED, Status.RUNNING)


class Experiment(Base):
    """One job on one machine with one build."""

    __tablename__ = "experiments"
    __table_args__ = (
        Index(None, "created_at", "id"),
        Index(None, "status", "created_at", "id"),
        Index(None, "machine_id", "created_at", "id"),
        Index(None, "preset", "created_at", postgresql_where=text("preset IS NOT NULL")),
        Index(None, "group_id", postgresql_where=text("group_id IS NOT NULL")),
        Index(
            "ix_experiments_idempotency_key",
            "idempotency_key",
            text("coalesce(submitted_by, '')"),
            unique=True,
            postgresql_where=text("idempotency_key IS NOT NULL"),
        ),
        Index(None, "summarised", postgresql_where=text("NOT summarised")),
        Index(None, "commit", postgresql_where=text("commit IS NOT NULL")),
        Index(None, "tags", postgresql_using="gin"),
        Index(None, "algorithms", postgresql_using="gin"),
        Index(None, "search_text", postgresql_using="gin", postgresql_ops={"search_text": "gin_trgm_ops"}),
    )

    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    name: Mapped[str]
    notes: Mapped[str] = mapped_column(default="")
    tags: Mapped[list[str]] = mapped_column(default=list)
    search_text: Mapped[str] = mapped_column(
        Computed("pkbench_words(ARRAY[name, notes, commit, commit_subject, branch, verdict] || tags)", persisted=True),
        deferred=True,
    )
    # Each submitter has keys of its own.
    idempotency_key: Mapped[str | None]
    # The name of the token, if the server asked for one.
    submitted_by: Mapped[str | None] = mapped_column()
    # Shared by the experiments that one spec made on several machines.
    group_id: Mapped[UUID | None]

    # What was asked for. The spec is null for timings that were measured by other means.
    spec: Mapped[dict[str, Any] | None] = mapped_column(JSONB(none_as_null=True))
    # A `TableMapping`, if it was imported from a table.
    mapping: Mapped[dict[str, Any] | None]
    preset: Mapped[str | None]
    algorithms: Mapped[list[str]]
    # The option columns of its tables: those of the catalogue at the time.
    option_names: Mapped[list[str]]
    left_out: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    case_count: Mapped[int]
    rounds: Mapped[int]
    estimate_s: Mapped[float | None]
    # Whether samples of the same round were taken close together, so that they may be divided one by one.
    paired: Mapped[bool] = mapped_column(default=True)
    # An `Interleave`: the method that it was measured by, whether or not its spec names one.
    interleave: Mapped[str] = mapped_column(default="runs", server_default="runs")
    # If its spec asks for a precision: the half-width of its widest interval, once it has ended.
    precision_reached: Mapped[float | None]

    commit: Mapped[str | None]
    commit_subject: Mapped[str | None]
    committed_at: Mapped[datetime | None]
    branch: Mapped[str | None]
    ci_url: Mapped[str | None]
    # A `GateSettings`, if the experiment decides a gate.
    gate: Mapped[dict[str, Any] | None] = mapped_column()
    # Whether it belongs to a track or bisection, which may queue another when it ends.
    is_step: Mapped[bool] = mapped_column(default=False, server_default="false")
    # Whether what lists and trends need has been derived from its samples: its points, and a gate's verdict.
    summarised: Mapped[bool] = mapped_column(default=False, server_default="false")
    verdict: Mapped[str | None]

    # The machine is null while any may take the job. The build is the native binary's, once that has run.
    machine_id: Mapped[str | None] = mapped_column(ForeignKey(Machine.id))
    build_id: Mapped[str | None] = mapped_column(ForeignKey(Build.id))
    # The `SlurmJob`s that it ran in, since such a machine is not tied to any nodes.
    slurm_jobs: Mapped[list[dict[str, Any]]] = mapped_column(server_default="[]", default=list)
    # Machines that came to it in line, and lack something that it needs.
    declined_by: Mapped[list[str]] = mapped_column(server_default="{}", default=list)

    status: Mapped[Status] = mapped_column(default=Status.QUEUED)
    error: Mapped[str | None]
    rounds_done: Mapped[int] = mapped_column(default=0)
    runs_done: Mapped[int] = mapped_column(default=0)
    # Every write by a worker is guarded by the attempt that it claimed.
    attempt: Mapped[int] = mapped_column(default=0)
    lost_attempts: Mapped[int] = mapped_column(default=0)
    lease_until: Mapped[datetime | None]
    cancel_requested: Mapped[bool] = mapped_column(default=False)

    # The time for which workers have held it, over all attempts, and the most that its submitter's role allowed.
    running_s: Mapped[float] = mapped_column(default=0, server_default="0")
    time_limit_s: Mapped[float | None] = mapped_column()
    # What `running_s` should come to: the estimate unless that is a blind guess, and then the pace of its rounds.
    expected_s: Mapped[float | None] = mapped_column()

    created_at: Mapped[datetime] = mapped_column(server_default=func.now())
    started_at: Mapped[datetime | None] = mapped_column()
    finished_at: Mapped[datetime | None] = mapped_column()
    imported_at: Mapped[datetime | None]

    # Whose turn it takes. Those without a token share one.
    token: Mapped[str] = column_property(func.coalesce(submitted_by, ""), deferred=True)
    has_begun: Mapped[bool] = column_property(started_at.is_not(None), deferred=True)
    may_stop_early: Mapped[bool] = column_property(gate.is_not(None) | spec[PRECISION].is_not(None), deferred=True)
    # Null once it is overdue, since nothing then says how much longer it will take.
    remaining_s: Mapped[float | None] = column_property(
        case(
            (
                finished_at.is_(None) & (expected_s > running_s),
                func.greatest(func.least(expected_s, time_limit_s) - running_s, 0),
            )
        ),
        deferred=True,
    )
    reaches_limit: Mapped[bool] = column_property(func.coalesce(expected_s > time_limit_s, False), deferred=True)
    worker_online: Mapped[bool] = column_property(
        select(Machine.id)
        .where(Machine.online, Machine.id == func.coalesce(machine_id, Machine.id), Machine.id != all_(declined_by))
        .correlate_except(Machine)
        .exists(),
        deferred=True,
    )

    machine: Mapped[Machine | None] = relationship(lazy="joined")
    build: Mapped[Build | None] = relationship(lazy="joined")
    cases: Mapped[list["Case"]] = relationship(order_by="Case.number", cascade="all, delete", passive_deletes=True)

    def end(self, status: Status, error: str | None = None) -> None:
        self.status, self.error, self.finished_at = status, error, func.now()

    @property
    def is_gate(self) -> bool:
        return self.gate is not None

    @property
    def own_metrics(self) -> list[ResultMetric]:
        return [TableMetric.model_validate(one).described() for one in (self.mapping or {}).get("metrics", [])]

    @hybrid_property
    def runs_total(self) -> int:
        return self.case_count * self.rounds

    @property
    def phases(self) -> list[str]:
        return [record["name"] for record in self.phase_records]

    @property
    def phase_records(self) -> list[dict[str, Any]]:
        """Those of all its cases, without loading the cases. The longest list leads, since it has keygen's place."""
        lists = select(Case.algorithm, Case.phases).where(Case.experiment_id == self.id)
        ordered = lists.group_by(Case.algorithm, Case.phases).order_by(
            func.cardinality(Case.phases).desc(), func.min(Case.number)
        )
        db = object_session(self)
        algorithms: dict[str, set[str]] = defaultdict(set)
        for algorithm, phases in db.execute(ordered) if db else []:
            for phase in phases:
                algorithms[phase].add(algorithm)
        return [
            phase_named(name).model_dump() | {"common": having.issuperset(self.algorithms)}
            for name, having in algorithms.items()
        ]


class Case(Base):
    """One value on every axis. Its keys are explained in specs/identity.py."""

    __tablename__ = "cases"
    __table_args__ = (
        UniqueConstraint("experiment_id", "number"),
        Index(None, "key", "created_at"),
        Index(None, "algorithm", "created_at", postgresql_where=text("version IS NOT NULL")),
    )

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    experiment_id: Mapped[UUID] = mapped_column(ForeignKey(Experiment.id, ondelete="CASCADE"))
    number: Mapped[int]
    key: Mapped[str]
    work_key: Mapped[str]
    # Its experiment's, repeated so that a case's history is one index scan.
    created_at: Mapped[datetime] = mapped_column(server_default=func.now())

    algorithm: Mapped[str]
    implementation: Mapped[str | None]
    curve: Mapped[str | None]
    key_bits: Mapped[int | None]
    message_length: Mapped[int | None]
    processes: Mapped[int]
    threads: Mapped[int]
    options: Mapped[dict[str, Any]]

    phases: Mapped[list[str]]
    # Its own number if it is serial. Imported timings without a serial run have that with the fewest workers, or null.
    baseline_number: Mapped[int | None]
    added: Mapped[bool] = mapped_column(default=False)
    warnings: Mapped[list[str]] = mapped_column(default=list)
    timeout_s: Mapped[float | None]
    work_scale: Mapped[int] = mapped_column(default=1, server_default="1")

    # What ran. The version is a registered program's commit, or else a digest of it.
    version: Mapped[str | None]
    # Of what else a program's time depends on: its manifest's commands, its input, and what its build read.
    inputs_digest: Mapped[str | None]
    # Of the shared object, if the implementation is a plug-in.
    plugin_digest: Mapped[str | None]
    kernel: Mapped[str | None]
    library: Mapped[str | None]
    work: Mapped[str | None]
    cores_allowed: Mapped[int | None]
    # The flags that say what its workers spilled onto, such as a second socket.
    spills: Mapped[list[str]] = mapped_column(server_default="{}", default=list)
    # The latest run, as a `Launch`, and how long it took with its check.
    launch: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    run_s: Mapped[float | None]
    error: Mapped[str | None]


class Sample(Base):
    """One phase of one run. Times cover the whole message, once."""

    __tablename__ = "samples"

    case_id: Mapped[int] = mapped_column(ForeignKey(Case.id, ondelete="CASCADE"), primary_key=True)
    round: Mapped[int] = mapped_column(primary_key=True)
    phase: Mapped[str] = mapped_column(primary_key=True)
    # The run's place in its round's shuffled order, from 1.
    position: Mapped[int | None]
    measured_at: Mapped[datetime | None]

    wall_ns: Mapped[float]
    # By name. metrics.py describes ours; the map may hold others too.
    metrics: Mapped[dict[str, Any]]
    repetitions: Mapped[int | None]
    digest: Mapped[str | None]
    verified: Mapped[bool]
