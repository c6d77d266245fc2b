import enum
import shlex
from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from pkbench.catalogue.phases import Phase
from pkbench.experiments.mapping import TableMapping
from pkbench.experiments.models import Status
from pkbench.machines.schemas import BuildOut, Hardware
from pkbench.metrics import ResultMetric
from pkbench.schema import Schema
from pkbench.specs.schema import Interleave, Name, Notes, Spec, Tags
from pkbench.specs.sweep import LeftOut

type GateEnding = Literal["pass", "regression", "inconclusive", "error", "calibrated"]


class Progress(Schema):
    status: Status
    error: str | None
    cancel_requested: bool
    rounds: int
    rounds_done: int
    runs_total: int = Field(description="Cases times rounds")
    runs_done: int


class WaitingFor(enum.StrEnum):
    WORKER = "worker"
    TURN = "turn"
    HOST = "host"
    BROKER = "broker"
    START = "start"


class Waiting(Schema):
    place: int = Field(description="1 is next on the machine that should take it. Another token may still come between")
    reason: WaitingFor
    explanation: str
    wait_s: float | None = Field(None, description="Until it should start, by the estimates; null if that is not known")
    may_start_early: bool = Field(False, description="Whether something ahead may stop early, so `wait_s` is the most")


class LiveProgress(Progress):
    waiting: Waiting | None = Field(None, description="Null unless it is queued")


class GroupMember(Schema):
    id: UUID
    status: Status
    machine: str = Field(description="Its name")


class SlurmJob(Schema):
    id: Name
    nodes: list[Name] = Field(
        min_length=1, description="In the order of the machine's hosts; baselines ran on the first"
    )
    first_round: int = Field(ge=1, description="It ran the rounds from this one to the next job's first")

    def describe(self) -> str:
        return f"Slurm job {self.id} on {', '.join(self.nodes)}" + f", from round {self.first_round}" * (
            self.first_round > 1
        )


class ExperimentSummary(LiveProgress):
    id: UUID
    name: str
    tags: list[str]
    submitted_by: str | None = Field(description="The name of the token")
    algorithms: list[str]
    preset: str | None
    commit: str | None
    commit_subject: str | None = None
    committed_at: datetime | None = None
    branch: str | None
    ci_url: str | None
    is_gate: bool = Field(description="Whether `/gates/{id}` has a verdict on it")
    verdict: GateEnding | None = Field(
        None, description="That verdict, once the gate has ended, unless it was cancelled"
    )
    case_count: int
    machine: Hardware | None
    paired: bool = Field(description="False for timings imported from CSV, whose rounds cannot be divided pairwise")
    interleave: Interleave = Field(Interleave.RUNS, description="The method that it was measured by")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    imported_at: datetime | None


class ExperimentPhase(Phase):
    common: bool = Field(description="Whether each of the experiment's algorithms has it")


class ExperimentOut(ExperimentSummary):
    named: bool = Field(True, description="False while it has the name that was made from its spec")
    notes: str
    spec: Spec | None = Field(description="Submit it again to rerun. Null for timings imported from CSV")
    mapping: TableMapping | None = Field(description="How it was read, if it was imported from a table")
    own_metrics: list[ResultMetric] = Field(
        description="That table's other measurements: further fields of its results"
    )
    option_names: list[str] = Field(description="The option fields of its results")
    phases: list[str] = Field(description="The phases of its results; ask for one to get a shorter answer")
    phase_records: list[ExperimentPhase] = Field(description="The same, each with its kind")
    left_out: list[LeftOut]
    estimate_s: float | None
    may_stop_early: bool = Field(description="True for a gate and with `precision`; its times are then the most")
    remaining_s: float | None = Field(description="The running time that it still needs, if that is known")
    reaches_limit: bool = Field(description="Whether its rounds are expected to outlast its time limit")
    time_limit_s: float | None = Field(description="It is stopped when it has run for this long")
    precision_reached: float | None = Field(
        None,
        description="The half-width of its widest interval, if its spec has `precision`; above that, it fell short",
    )
    build: BuildOut | None = Field(description="Of the native binary; null if only registered programs ran")
    slurm_jobs: list[SlurmJob] = Field([], description="Where it ran, if under Slurm; several if it was resumed")
    worker_online: bool = Field(description="Whether a worker that could run it is up")
    group: list[GroupMember] = Field([], description="If its spec asked for several machines: the experiment on each")


class ExperimentPage(Schema):
    items: list[ExperimentSummary]
    next_cursor: str | None = Field(description="Pass as `cursor` for the next page; null on the last")


class ExperimentChanges(BaseModel):
    """Fields left out stay as they are."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"name": "Laptop", "tags": ["paper"]}]})

    name: Name | None = Field(None, pattern=r"\S")
    notes: Notes | None = None
    tags: Tags | None = None


class Stop(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reason: Name = Field(pattern=r"\S")


class Preview(Schema):
    case_count: int = Field(description="Added baselines included")
    added_baselines: int
    runs_total: int
    left_out: list[LeftOut]
    warnings: list[str]
    ask_first: bool = Field(description="Whether a person should agree to the warnings. Submitting does not check it")
    estimate_s: float = Field(description="Rough, until the same cases have run on this machine")
    is_guess: bool = Field(description="True if a registered program's case has yet to run there; it may take any time")
    may_stop_early: bool = Field(description="True with `precision`; the estimate is then the most")
    time_limit_s: float | None = Field(description="On each of the caller's experiments")
    refusal: str | None = Field(description="If it is over that limit: what submitting it would answer")
    machine: Hardware = Field(description="The machine that the estimate is for")
    pinned: bool = Field(description="False if the first free machine that can run it will")
    also_on: list[str] = Field(description="The names of the other machines, if the spec asks for several")
    worker_online: bool


class Rank(Schema):
    host: str
    threads: int
    cpus: list[int]


class Launch(Schema):
    """One run of a case, in enough detail to repeat it by hand."""

    command: list[str]
    folder: str | None = Field(None, description="Where it ran, if that matters")
    environment: dict[str, str] = Field({}, description="The variables that the worker set")
    input: str = Field("", description="What the command read on standard input")
    input_file: str | None = Field(None, description="The file that it read there instead, relative to its folder")
    setup: list[str] = Field([], description="The command that ran before it, outside the clock")
    binding: str = "none"
    ranks: list[Rank] = []
    check: str | None = Field(None, description="What was checked, if the output passed")
    stdout: str = Field("", description="The end of a registered program's output")
    stderr: str = ""

    def shell_command(self) -> str:
        variables = [f"{name}={value}" for name, value in self.environment.items()]
        env = ["env", *variables] if variables else []
        steps = [f"cd {shlex.quote(self.folder)}"] if self.folder else []
        if self.setup:
            steps.append(shlex.join([*env, *self.setup]))
        command = shlex.join([*env, *self.command])
        if self.input_file:
            command += f" < {shlex.quote(self.input_file)}"
        elif self.input:
            command = f"printf %s {shlex.quote(self.input)} | {command}"
        return " && ".join([*steps, command])
