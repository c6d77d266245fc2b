"""What a sample measures besides its wall time. Tables, charts, files and the API's models all follow this registry.

A new metric is one entry here, and a field of the same name in the binary's `phase` event.
"""

import enum
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Annotated

from pydantic import Field, computed_field

from pkbench.schema import Schema

Amount = Annotated[float, Field(ge=0, le=1e20)]


class MetricUnit(enum.StrEnum):
    NANOSECONDS = "ns"
    BYTES = "bytes"
    BITS = "bits"
    CORES = "cores"
    RATIO = "ratio"
    COUNT = "count"
    OPERATIONS = "operations"
    OPERATIONS_PER_S = "operations/s"
    INSTRUCTIONS = "instructions"
    # Of an imported column, whose title says what it is.
    NUMBER = "number"


class Summary(enum.StrEnum):
    """What the results make of a metric's rounds."""

    NONE = "none"
    MEDIAN = "median"
    INTERVAL = "interval"
    CONSTANT = "constant"


class Combination(enum.StrEnum):
    """What the phase `overall` makes of a metric's values in the other phases."""

    NONE = "none"
    SUM = "sum"
    LARGEST = "largest"


class ResultMetric(Schema):
    name: str
    title: str
    unit: MetricUnit
    help: str
    summary: Summary = Field(
        description="In the results: nothing, the median, that with its 95% interval, or the case's one whole number"
    )
    overall: Combination = Combination.NONE
    diagnostic: bool = Field(False, description="It explains a result, and is left out of tables for people")
    rate_of: str | None = Field(None, description="If so, no sample has it: it is that metric over the wall time")
    per_core: bool = Field(False, description="Such a rate is divided by the cores that the phase can use")
    batch: str | None = Field(None, description="The metric that says how many operations it covers at once")

    @computed_field(description="Its fields in the results: the value, then any bounds")  # type: ignore[prop-decorator]
    @property
    def columns(self) -> list[str]:
        if self.summary is not Summary.INTERVAL:
            return [] if self.summary is Summary.NONE else [self.name]
        stem = re.sub(r"_(ns|bytes|per_s)$", "", self.name)
        return [self.name, *(f"{stem}_{bound}{self.name.removeprefix(stem)}" for bound in ("low", "high"))]

    def value_in(self, metrics: Mapping[str, float]) -> float | None:
        """The metric's value in a sample's map.

        A constant is rounded, since the map does not keep whole numbers apart.
        """
        value = metrics.get(self.name)
        return round(value) if value is not None and self.summary is Summary.CONSTANT else value


# Two metrics, so that nothing compares one kind with the other: under valgrind, a program sees another processor.
INSTRUCTION_COUNTS = HARDWARE_INSTRUCTIONS, VALGRIND_INSTRUCTIONS = "hardware_instructions", "valgrind_instructions"

# In the order of their columns, so add to the end.
METRICS = (
    ResultMetric(
        name="cpu_ns",
        title="CPU time",
        unit=MetricUnit.NANOSECONDS,
        help="Of all ranks and threads",
        summary=Summary.NONE,
        overall=Combination.SUM,
        diagnostic=True,
    ),
    ResultMetric(
        name="slowest_thread_ns",
        title="Slowest thread",
        unit=MetricUnit.NANOSECONDS,
        help="The longest time that one thread spent on its own share",
        summary=Summary.MEDIAN,
        overall=Combination.SUM,
        diagnostic=True,
    ),
    ResultMetric(
        name="rank_imbalance",
        title="Rank imbalance",
        unit=MetricUnit.RATIO,
        help="The slowest rank's working time over the mean",
        summary=Summary.MEDIAN,
        diagnostic=True,
    ),
    ResultMetric(
        name="startup_ns",
        title="Start-up",
        unit=MetricUnit.NANOSECONDS,
        help="From the start of the process until its inputs are ready",
        summary=Summary.MEDIAN,
        overall=Combination.LARGEST,
        diagnostic=True,
    ),
    ResultMetric(
        name="other_load",
        title="Other load",
        unit=MetricUnit.CORES,
        help="Cores kept busy by anything else",
        summary=Summary.NONE,
        overall=Combination.LARGEST,
        diagnostic=True,
    ),
    # The operations of `overall` would be of different kinds, so it has no count, rate or latency.
    ResultMetric(
        name="operations",
        title="Operations",
        unit=MetricUnit.OPERATIONS,
        help="How many the wall time covers: the items of the message, or one new key",
        summary=Summary.CONSTANT,
        diagnostic=True,
    ),
    ResultMetric(
        name="operations_per_s",
        title="Operations a second",
        unit=MetricUnit.OPERATIONS_PER_S,
        help="Operations over the wall time, by all workers together",
        summary=Summary.INTERVAL,
        rate_of="operations",
    ),
    ResultMetric(
        name="operations_per_core_per_s",
        title="Rate per core",
        unit=MetricUnit.OPERATIONS_PER_S,
        help="Operations a second over the cores that the workers can use; a serial phase uses one",
        summary=Summary.INTERVAL,
        rate_of="operations",
        per_core=True,
    ),
    ResultMetric(
        name="latency_p50_ns",
        title="Median latency",
        unit=MetricUnit.NANOSECONDS,
        help="The median time of one call in the latency pass: an operation, or a batch kernel's whole batch",
        summary=Summary.INTERVAL,
        batch="latency_batch",
    ),
    ResultMetric(
        name="latency_p99_ns",
        title="p99 latency",
        unit=MetricUnit.NANOSECONDS,
        help="The 99th percentile of the time of one call in the latency pass",
        summary=Summary.INTERVAL,
        batch="latency_batch",
    ),
    ResultMetric(
        name="latency_batch",
        title="Latency batch",
        unit=MetricUnit.OPERATIONS,
        help="The operations in each call of the latency pass: 1, or a batch kernel's batch",
        summary=Summary.CONSTANT,
        diagnostic=True,
    ),
    ResultMetric(
        name="peak_memory_bytes",
        title="Peak memory",
        unit=MetricUnit.BYTES,
        help="The most resident memory of the whole process until the end of the phase, summed over the ranks",
        summary=Summary.INTERVAL,
        overall=Combination.LARGEST,
    ),
    ResultMetric(
        name="security_bits",
        title="Security",
        unit=MetricUnit.BITS,
        help="The security level that the algorithm reaches at this size",
        summary=Summary.CONSTANT,
        overall=Combination.LARGEST,
    ),
    ResultMetric(
        name="public_key_bytes",
        title="Public key",
        unit=MetricUnit.BYTES,
        help="The size of the public key",
        summary=Summary.CONSTANT,
        overall=Combination.LARGEST,
    ),
    ResultMetric(
        name="output_bytes",
        title="Signature or ciphertext",
        unit=MetricUnit.BYTES,
        help="The size of a signature or of one item's ciphertext; for ECDH, of the public key sent in reply",
        summary=Summary.CONSTANT,
        overall=Combination.LARGEST,
    ),
    ResultMetric(
        name=HARDWARE_INSTRUCTIONS,
        title="Instructions (hardware)",
        unit=MetricUnit.INSTRUCTIONS,
        help="Those of a program's whole process and its descendants in user space, by the processor's counter",
        summary=Summary.INTERVAL,
    ),
    ResultMetric(
        name=VALGRIND_INSTRUCTIONS,
        title="Instructions (valgrind)",
        unit=MetricUnit.INSTRUCTIONS,
        help="Those of a program's whole process and its descendants in user space, in an untimed run under valgrind",
        summary=Summary.INTERVAL,
    ),
    ResultMetric(
        name="turns",
        title="Turns",
        unit=MetricUnit.COUNT,
        help="The short turns in which the phase was timed; empty for a case that ran whole",
        summary=Summary.NONE,
        diagnostic=True,
    ),
    ResultMetric(
        name="turns_left_out",
        title="Turns left out",
        unit=MetricUnit.COUNT,
        help="Those of them that another program held up by an unknown time",
        summary=Summary.NONE,
        diagnostic=True,
    ),
)
# The metrics that a run reports and a sample keeps.
SAMPLED_METRICS = tuple(metric for metric in METRICS if metric.rate_of is None)

_COMBINE: dict[Combination, Callable[[Iterable[float]], float]] = {Combination.SUM: sum, Combination.LARGEST: max}


def metrics_beside(option_names: Collection[str], own: Sequence[ResultMetric] = ()) -> list[ResultMetric]:
    """pkbench's metrics and an experiment's own, without those whose column an option of the same name has taken."""
    # A latency must not be shown without the size of its batch.
    return [one for one in (*METRICS, *own) if {one.name, one.batch, *one.columns}.isdisjoint(option_names)]


def combine(phases: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The metrics of a whole run, from those of its phases. One that some phase lacks is left out."""
    return {
        metric.name: _COMBINE[metric.overall](phase[metric.name] for phase in phases)
        for metric in SAMPLED_METRICS
        if metric.overall in _COMBINE and all(metric.name in phase for phase in phases)
    }
