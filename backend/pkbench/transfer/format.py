"""The export file. Whatever a release has written must stay readable: add optional fields, or raise the version.

The file comes from outside, so everything that the statistics or the database rely on is checked here.
"""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Final, Literal, Self
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, create_model, model_validator

from pkbench import limits
from pkbench.catalogue.schema import Value
from pkbench.experiments.mapping import FieldName, TableMapping
from pkbench.experiments.models import Status
from pkbench.experiments.schemas import Launch, SlurmJob
from pkbench.gates.schemas import GateSettings
from pkbench.machines.schemas import BuildOut, Hardware
from pkbench.metrics import SAMPLED_METRICS, Amount
from pkbench.results.schemas import LATER_RESULT_COLUMNS, LATER_SAMPLE_COLUMNS, RESERVED_COLUMNS
from pkbench.specs.schema import Interleave, Link, Name, Notes, Spec, Tags
from pkbench.specs.sweep import LeftOut

FORMAT: Final = "pkbench-export"
VERSION: Final = 1
OUR_COLUMNS = frozenset({*RESERVED_COLUMNS, *LATER_RESULT_COLUMNS, *LATER_SAMPLE_COLUMNS})

Count = Annotated[int, Field(ge=0, lt=2**31)]
Number = Annotated[int, Field(ge=1, lt=2**31)]
Workers = Annotated[int, Field(ge=1, le=2**24)]
Moment = Annotated[AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(2200, 1, 1, tzinfo=UTC))]


def _is_null(value: object) -> bool:
    return value is None


class _Record(BaseModel):
    model_config = ConfigDict(from_attributes=True, allow_inf_nan=False)


# The first release wrote all of its fields. Later ones are written only if they have a value, which halves a file.
_METRIC_FIELDS: dict[str, Any] = {
    metric.name: (Amount | None, Field(None, exclude_if=None if metric.name in RESERVED_COLUMNS else _is_null))
    for metric in SAMPLED_METRICS
}
if TYPE_CHECKING:
    _WithMetrics = _Record
else:
    _WithMetrics = create_model("WithMetrics", __base__=_Record, **_METRIC_FIELDS)


class SampleRecord(_WithMetrics):
    round: Number
    phase: Name
    wall_ns: Annotated[Amount, Field(ge=1e-3)]
    verified: bool
    position: Number | None = None
    measured_at: Moment | None = None
    repetitions: Number | None = None
    digest: Name | None = None
    other_metrics: dict[FieldName, Annotated[float, Field(ge=-1e100, le=1e100)]] = Field(
        {}, description="Those that have no field of their own"
    )

    @classmethod
    def from_columns(cls, columns: Mapping[str, Any]) -> Self:
        """From a row of the table of samples."""
        metrics = columns["metrics"]
        others = {name: value for name, value in metrics.items() if name not in _METRIC_FIELDS}
        return cls.model_validate({**metrics, **columns, "other_metrics": others})

    def to_columns(self) -> dict[str, Any]:
        columns = dict(vars(self))
        known = {name: value for name in _METRIC_FIELDS if (value := columns.pop(name)) is not None}
        others = {name: value for name, value in columns.pop("other_metrics").items() if name not in _METRIC_FIELDS}
        return columns | {"metrics": known | others}


class CaseRecord(_Record):
    number: Number
    key: Name
    work_key: Name
    algorithm: Name
    implementation: Name | None = None
    curve: Name | None = None
    key_bits: Number | None = None
    message_length: Number | None = None
    processes: Workers
    threads: Workers
    options: dict[FieldName, Value]
    phases: list[Name]
    baseline_number: Number | None
    added: bool = False
    warnings: list[str] = []
    timeout_s: Amount | None = None
    work_scale: Number = 1
    version: Name | None = None
    inputs_digest: Name | None = None
    plugin_digest: Name | None = None
    kernel: str | None = None
    library: str | None = None
    work: str | None = None
    cores_allowed: Count | None = None
    spills: list[Name] = []
    launch: Launch | None = None
    run_s: Amount | None = None
    error: str | None = None
    samples: list[SampleRecord] = []

    @model_validator(mode="after")
    def _samples_fit(self) -> Self:
        if len({(sample.round, sample.phase) for sample in self.samples}) < len(self.samples):
            raise ValueError("two samples have the same round and phase")
        if not {sample.phase for sample in self.samples} <= set(self.phases):
            raise ValueError("a sample has a phase that its case lacks")
        return self


class MachineRecord(Hardware):
    id: Name
    usable_cores: Number
    physical_cores: Count | None
    memory_mib: Count | None


class BuildRecord(BuildOut):
    id: Name


class ExperimentRecord(_Record):
    id: UUID
    name: Name
    notes: Notes = ""
    tags: Tags = []
    spec: dict[str, Any] | None = None
    mapping: TableMapping | None = None
    preset: Name | None = None
    group_id: UUID | None = None
    algorithms: list[Name]
    option_names: list[FieldName]
    left_out: list[LeftOut] = []
    rounds: Annotated[int, Field(ge=1, le=limits.ROUNDS)]
    estimate_s: Amount | None = None
    paired: bool
    interleave: Interleave = Interleave.RUNS
    precision_reached: Amount | None = None
    commit: Name | None = None
    commit_subject: Name | None = None
    committed_at: Moment | None = None
    branch: Name | None = None
    ci_url: Link | None = None
    gate: GateSettings | None = None
    machine: MachineRecord | None = None
    build: BuildRecord | None = None
    slurm_jobs: list[SlurmJob] = []
    status: Literal[Status.FINISHED, Status.FAILED, Status.CANCELLED]
    error: str | None = None
    rounds_done: Count
    runs_done: Count
    created_at: Moment
    started_at: Moment | None = None
    finished_at: Moment | None = None
    cases: list[CaseRecord] = Field(min_length=1)

    @model_validator(mode="after")
    def _cases_fit(self) -> Self:
        numbers = {case.number for case in self.cases}
        if len(numbers) < len(self.cases):
            raise ValueError("two cases have the same number")
        if not {case.baseline_number for case in self.cases} <= {*numbers, None}:
            raise ValueError("a case's baseline is missing")
        if any(sample.round > self.rounds for case in self.cases for sample in case.samples):
            raise ValueError("a sample's round is beyond the experiment's rounds")
        options = set(self.option_names)
        if options & RESERVED_COLUMNS or any(not case.options.keys() <= options for case in self.cases):
            raise ValueError("option_names must list the options of the cases, and no column of the results")
        own = [name for one in (self.mapping.metrics if self.mapping else []) for name in one.described().columns]
        if len(set(own)) < len(own) or not (options | OUR_COLUMNS).isdisjoint(own):
            raise ValueError("a metric of the mapping has the name of another column")
        if self.spec is not None:
            Spec.parse(self.spec)
        return self


# An import is a stream of these: an experiment's cases with their samples, then the experiment with its cases bare.
type Part = CaseRecord | ExperimentRecord


def whole(parts: Iterable[Part]) -> list[ExperimentRecord]:
    """With all their samples in memory."""
    records: list[ExperimentRecord] = []
    cases: list[CaseRecord] = []
    for part in parts:
        if isinstance(part, CaseRecord):
            cases.append(part)
        else:
            records.append(part.model_copy(update={"cases": cases}))
            cases = []
    return records


class Header(BaseModel):
    format: Literal["pkbench-export"]
    version: int


class ExportFile(Header):
    experiments: list[ExperimentRecord]
