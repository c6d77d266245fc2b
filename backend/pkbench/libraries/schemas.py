"""What the Libraries page draws. Orders, bars, ratios and sentences all go by the results' `speedup`."""

import enum

from pydantic import Field

from pkbench.experiments.schemas import ExperimentSummary
from pkbench.papers.reproduction import Interval
from pkbench.results.flags import Flag
from pkbench.results.schemas import ResultRow
from pkbench.schema import Schema

_SAME_CODE = "Other implementations that are this very code on this machine"
_RANK = "Shared by those that cannot be told apart; null without intervals"


class Missing(Schema):
    name: str
    reason: str
    failed: bool = Field(False, description="It was run, and the reason is its error")


class Ratio(Interval):
    """The median of the ratios within each round, which drift spares, with its 95% interval."""

    baseline: str
    decided: bool = Field(description="Whether the interval excludes 1. If not, the two cannot be told apart")


class Place(Schema):
    row: ResultRow
    same_code: list[str] = Field(description=_SAME_CODE)
    work: str | None = Field(description="What the row's `work` says of this phase")
    speed: Ratio | None = Field(description="Against the ranking's baseline; null for that one")
    rank: int | None = Field(description=_RANK)
    tied: bool


class Ranking(Schema):
    """The cases of one operation that differ in nothing but their implementation."""

    title: str
    length_unit: str | None = Field(description="What the rows' throughput counts")
    baseline: str = Field(description="The rows' baseline, or the fastest of them if that lacks the operation")
    places: list[Place] = Field(description="By `speed`, the fastest first")
    missing: list[Missing] = Field(description="Implementations without a time")


class Party(enum.StrEnum):
    SERVER = "server"
    CLIENT = "client"


class Operation(Schema):
    phase: str
    case: int
    per_s: Interval = Field(description="On one core")
    latency_p50_ns: float | None
    latency_p99_ns: float | None
    latency_batch: int | None = Field(description="Above 1, the latencies are those of a whole batch of this size")


class Scaled(Schema):
    label: str = Field(description="Such as: 2 threads")
    case: int
    processes: int
    threads: int
    options: str = Field(description="Those that differ from the serial case's; mostly empty")
    per_s: Interval
    speed: Ratio | None = Field(description="Against the same implementation on one thread")
    ideal_speedup: int = Field(description="The smaller of workers and usable cores")
    flags: list[Flag]


class Entry(Schema):
    """One implementation doing one party's operations of one algorithm."""

    implementation: str
    same_code: list[str] = Field(description=_SAME_CODE)
    library: str | None = Field(description="Null for our kernels, which are benchmark code")
    kernel: str | None
    work: str | None
    rounds: int
    per_s: Interval = Field(description="How often one core does all of the operations")
    speed: Ratio | None = Field(description="Against the algorithm's best library; null for that one")
    operations: list[Operation]
    scaling: list[Scaled]
    flags: list[Flag]


class Contender(Schema):
    """One algorithm in one size."""

    name: str
    algorithm: str
    options: str = Field(description="Those that are not at their default; mostly empty")
    security_bits: int
    public_key_bytes: int | None
    output_bytes: int | None = Field(description="The signature, or what the server sends in a key exchange")
    libraries: list[Entry] = Field(description="Those that can be deployed, the best first")
    kernels: list[Entry] = Field(description="Ours, which show what batching could give")
    missing: list[Missing]
    speed: Ratio | None = Field(description="Of its best library, against the leading algorithm's; null for that one")
    rank: int | None = Field(None, description=_RANK)
    tied: bool = False
    unranked: str | None = Field(None, description="Why it has no rank, and comes after those that have")


class Standings(Schema):
    family: str
    party: Party
    title: str
    contenders: list[Contender] = Field(description="By their best libraries, the fastest first")
    missing: list[Missing] = Field(description="The family's other algorithms")


class HandshakeStep(Schema):
    algorithm: str
    phase: str
    purpose: str
    implementation: str
    case: int
    time_ns: Interval
    note: str | None = Field(description="Where its operation differs from a handshake's, or from the standings'")


class HandshakeWork(Schema):
    """What one party computes and sends."""

    steps: list[HandshakeStep]
    time_ns: Interval = Field(description="The median over rounds of the steps' sum")
    per_s: Interval = Field(description="Handshakes on one core, if it did nothing else")
    cost: Ratio | None = Field(description="Its time over that of the first handshake; null for that one")
    sent: dict[str, int] | None = Field(description="Bytes, by what they are; null if the sizes were not recorded")
    flags: list[Flag]
    batch: int = Field(
        description="The most operations that a step does at once; its time holds for so many handshakes"
    )


class HandshakeKind(enum.StrEnum):
    CLASSICAL = "classical"
    HYBRID = "hybrid"
    POST_QUANTUM = "post-quantum"


class Handshake(Schema):
    """The public-key part of a full TLS 1.3 handshake, as a sum of measured operations."""

    kind: HandshakeKind
    name: str
    server: HandshakeWork | None = None
    client: HandshakeWork | None = None
    total_bytes: int | None = None
    missing: str | None = Field(None, description="Why it cannot be worked out")


class Answer(Schema):
    question: str
    sentences: list[str]
    flags: list[Flag] = Field(description="Of the timings behind them")


class LibraryGuide(Schema):
    experiment: ExperimentSummary | None
    levels: list[int] = Field([], description="Of the experiment's signatures and key exchanges; empty if it has none")
    security_bits: int | None = Field(None, description="Each algorithm is shown in its smallest size that reaches it")
    answers: list[Answer] = []
    standings: list[Standings] = []
    handshakes: list[Handshake] = []
    handshakes_leave_out: str | None = None
