from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from pydantic import ConfigDict, Field

from pkbench.catalogue.schema import Value
from pkbench.experiments.schemas import ExperimentSummary, Launch
from pkbench.metrics import METRICS, SAMPLED_METRICS, ResultMetric, Summary
from pkbench.results.flags import Flag
from pkbench.schema import Schema
from pkbench.specs.parameters import Parameters
from pkbench.specs.schema import Interleave


class LaterColumn(NamedTuple):
    """A column that came after the first release. An option may have its name, and then takes its place."""

    json_type: str
    description: str | None = None


def _describe_later_columns(schema: dict[str, Any], columns: dict[str, LaterColumn]) -> None:
    """Adds the later columns to OpenAPI.

    They are extra fields, so that an option of that name can have another type.
    """
    for name, column in columns.items():
        described = {"description": column.description} if column.description else {}
        schema["properties"][name] = {"anyOf": [{"type": column.json_type}, {"type": "null"}], **described}
        schema["required"].append(name)
    # What is left are options, which are never fractions.
    schema["additionalProperties"]["anyOf"].remove({"type": "number"})


class CaseColumns(Schema):
    """Names a case in a table. Each of the experiment's `option_names` is a further field, after `threads`."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Value | None]

    experiment: str
    machine: str | None
    algorithm: str
    implementation: str | None
    curve: str | None
    key_bits: int | None
    message_length: int | None
    processes: int
    threads: int


class ResultRow(CaseColumns):
    """One case in one phase. `_low` and `_high` bound a 95% interval, which needs six rounds."""

    model_config = ConfigDict(json_schema_extra=lambda schema: _describe_later_columns(schema, LATER_RESULT_COLUMNS))
    __pydantic_extra__: dict[str, Value | float | None]  # type: ignore[assignment]

    phase: str
    rounds: int = Field(description="Those measured so far; 0 for a failed case")
    median_ns: float | None = None
    median_low_ns: float | None = None
    median_high_ns: float | None = None
    min_ns: float | None = None
    throughput_per_s: float | None = Field(None, description="Of `message_length`")
    throughput_low_per_s: float | None = None
    throughput_high_per_s: float | None = None
    speedup: float | None = Field(None, description="The median over rounds of the baseline's time over this one's")
    speedup_low: float | None = None
    speedup_high: float | None = None
    baseline: str | None = Field(None, description="What `speedup` is measured against")
    ideal_speedup: int = Field(description="The smaller of workers and usable cores")
    efficiency: float | None = Field(None, description="`speedup` over `ideal_speedup`")
    efficiency_low: float | None = None
    efficiency_high: float | None = None
    karp_flatt: float | None = Field(None, description="The serial fraction that explains the case's own speedup")
    karp_flatt_low: float | None = None
    karp_flatt_high: float | None = None
    cpu_utilization: float | None = Field(None, description="CPU time over wall time and `ideal_speedup`; 1 is full")
    cpu_utilization_low: float | None = None
    cpu_utilization_high: float | None = None
    slowest_thread_ns: float | None = Field(None, description="A diagnostic: the slowest thread's own time")
    slowest_thread_speedup: float | None = Field(None, description="The baseline's time over that; not a real speedup")
    slowest_thread_speedup_low: float | None = None
    slowest_thread_speedup_high: float | None = None
    rank_imbalance: float | None = None
    startup_ns: float | None = None
    verified: bool
    flags: list[Flag]
    error: str | None
    case: int = Field(description="Its number in the experiment")
    baseline_case: int | None = None
    workers: int = Field(description="Processes times threads")
    kernel: str | None
    library: str | None
    work: str | None = Field(description="How its work differs from that of other implementations")
    warning: str | None
    build: str | None = Field(description="The binary's build, or a registered program's commit or digest")


class SampleOut(Schema):
    model_config = ConfigDict(
        extra="allow", json_schema_extra=lambda schema: _describe_later_columns(schema, LATER_SAMPLE_COLUMNS)
    )
    __pydantic_extra__: dict[str, int | float | None]

    phase: str
    round: int
    wall_ns: float
    position: int | None = Field(description="The run's place in its round")
    cpu_ns: float | None
    slowest_thread_ns: float | None
    rank_imbalance: float | None
    startup_ns: float | None
    repetitions: int | None
    other_load: float | None = Field(description="Cores kept busy by anything else")
    verified: bool
    digest: str | None
    measured_at: datetime | None


# An option is a column beside these, so it cannot share a name with one.
RESERVED_COLUMNS = frozenset(ResultRow.model_fields) | frozenset(SampleOut.model_fields)


def _later_columns(metric: ResultMetric, names: list[str]) -> dict[str, LaterColumn]:
    json_type = "integer" if metric.summary is Summary.CONSTANT else "number"
    later = (name for name in names if name not in RESERVED_COLUMNS)
    return {name: LaterColumn(json_type, metric.help if name == metric.name else None) for name in later}


_PLUGIN_DIGEST = "Of the shared object, if the implementation is a plug-in"
LATER_RESULT_COLUMNS: dict[str, LaterColumn] = {
    "plugin_digest": LaterColumn("string", _PLUGIN_DIGEST),
    "scaling_line": LaterColumn("string", "How its workers grow, which names its line on a chart; null for one worker"),
    "scaling_origin_case": LaterColumn("integer", "The case at which that line starts"),
    **{name: column for metric in METRICS for name, column in _later_columns(metric, metric.columns).items()},
    "compared": LaterColumn("string", "What `speedup` compares, such as the same work or time per operation"),
    "not_compared": LaterColumn("string", "Why a case that has times has no `speedup`"),
    "first_spill": LaterColumn("string", "What workers spill onto, such as a second socket, if no fewer of them do"),
}
LATER_SAMPLE_COLUMNS: dict[str, LaterColumn] = {
    name: column for metric in SAMPLED_METRICS for name, column in _later_columns(metric, [metric.name]).items()
}


class CaseDetail(Parameters):
    number: int
    label: str
    baseline_number: int | None
    added: bool = Field(description="A baseline that the spec did not ask for")
    kernel: str | None
    library: str | None
    plugin_digest: str | None = Field(description=_PLUGIN_DIGEST)
    work: str | None
    warnings: list[str]
    error: str | None
    launch: Launch | None = Field(description="The latest run, or the one that failed")
    shell_command: str | None = Field(description="That run as one line for a shell")
    samples: list[SampleOut] = Field(description="In the order of their runs")


class AmdahlFit(Schema):
    label: str
    cases: list[int]
    serial_fraction: float
    serial_fraction_low: float | None
    serial_fraction_high: float | None
    curve: list[tuple[float, float]] = Field(description="Workers, and the fitted speedup over the own serial run")


class Finding(Schema):
    """What the cases that do the same work show in one phase."""

    phase: str
    work: str = Field(description="What sets this group apart; empty if it is the only one")
    cases: list[int]
    best_case: int
    tied_cases: list[int] = Field(description="Those that cannot be told from the best")
    sentence: str
    fits: list[AmdahlFit]


class Standing(Schema):
    """One bar. Its `speedup` is that of the results against the answer's reference, and alone decides the order."""

    name: str
    case: int
    phase: str
    rank: int | None = Field(description="Shared by those that cannot be told apart; null without intervals")
    tied: bool = Field(description="It shares its rank, or cannot be told from the fastest or from the baseline")
    speedup: float
    speedup_low: float | None
    speedup_high: float | None
    rounds: int
    library: str | None
    work: str | None
    flags: list[Flag]
    instructions: float | None = Field(description="Its count over the baseline's, if they were counted")


class Statement(Schema):
    phase: str
    subject: str = Field(description="What sets it apart from the others of its phase; may be empty")
    sentence: str

    @property
    def text(self) -> str:
        """The sentence, after its subject if it has one."""
        return f"{self.subject}: {self.sentence}" if self.subject else self.sentence


class Contest(Statement):
    """Cases that share a baseline."""

    instructions: str | None = Field(description="A sentence on the counts of instructions, if there are any")
    baseline: str
    baseline_case: int
    baseline_median_ns: float
    compared: str
    standings: list[Standing] = Field(description="The fastest first, the baseline among them")


class Gain(Statement):
    """What more workers gain for one method."""

    case: int = Field(description="The one with the largest speedup")


class ExperimentAnswer(Schema):
    reference: str = Field(description="The one asked for, or else the one chosen")
    contests: list[Contest] = Field(description="At the fewest workers; those between options at the most too, first")
    gains_reference: str | None = Field(description="What `gains` are against; null if the workers do not vary")
    gains: list[Gain]
    notes: list[str] = Field(description="Which cases have no ratio and why, or the times of an only case")
    precision: str | None = Field(description="Whether the spec's `precision` was reached, once it has ended")


class ReferenceChoice(Schema):
    reference: str
    axis: str | None = Field(description="Null for a serial run")
    title: str


class Difference(Schema):
    subject: str = Field(description="machine, build, or an axis")
    values: list[str] = Field(description="One for each experiment")


class ComparedCell(Schema):
    case: int
    median_ns: float
    ratio: float | None = Field(description="Its time over the first experiment's; below 1 is faster")
    ratio_low: float | None
    ratio_high: float | None


class ComparedRow(Schema):
    label: str
    phase: str
    cells: list[ComparedCell | None] = Field(description="One for each experiment; null where it lacks the case")


class Comparison(Schema):
    """Ratios between experiments are always unpaired."""

    experiments: list[ExperimentSummary]
    differences: list[Difference]
    rows: list[ComparedRow] = Field(description="Cases of the first experiment that another one has too")
    unmatched: list[int] = Field(description="For each experiment, its cases that are in no row")


class HistoryPoint(Schema):
    experiment_id: UUID
    experiment: str
    case: int
    created_at: datetime
    rounds: int
    median_ns: float
    median_low_ns: float | None
    median_high_ns: float | None
    verified: bool


class HistorySegment(Schema):
    """Successive measurements on one machine with one build, plug-in and method. Segments are never joined."""

    machine_id: str | None
    machine: str | None
    build: str | None
    inputs_digest: str | None = Field(None, description="Of a program's commands, its input and what its build read")
    plugin_digest: str | None
    interleave: Interleave = Interleave.RUNS
    points: list[HistoryPoint]
