"""What a job needs from whatever it measures: the built-in binary or a registered program."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, model_validator

from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.metrics import SAMPLED_METRICS, Amount


class CaseError(Exception):
    """The case failed; the other cases go on."""

    def __init__(self, message: str, launch: Launch | None = None) -> None:
        super().__init__(message)
        self.launch = launch


class Timed(BaseModel):
    """One phase of a run."""

    model_config = ConfigDict(allow_inf_nan=False)

    phase: str
    wall_ns: PositiveFloat
    repetitions: PositiveInt = 1
    digest: str | None = None
    # The whole output's digest, where `digest` leaves out what only some implementations compute, such as a point's y.
    full_digest: str | None = None
    metrics: dict[str, Amount] = {}

    @model_validator(mode="before")
    @classmethod
    def _gather_metrics(cls, event: Any) -> Any:
        """Collects a `phase` event's metrics, which are flat fields there, null or absent where they do not apply."""
        if not isinstance(event, dict):
            return event
        flat = {metric.name: event[metric.name] for metric in SAMPLED_METRICS if event.get(metric.name) is not None}
        return {"metrics": flat} | event


@dataclass
class Run:
    launch: Launch
    phases: list[Timed]
    verified: bool
    other_load: float
    startup_ns: float | None = None
    # Columns of the case that say what ran.
    facts: dict[str, Any] = field(default_factory=dict)


class Sampler(Protocol):
    """Takes the samples of one experiment's cases. Both methods raise CaseError."""

    def prepare(self, case: Case) -> None:
        """Does whatever comes before a case's first run, such as making its key or building its revision."""

    def sample(self, case: Case, round_: int, repetitions: dict[str, int]) -> Run:
        """Runs the case in one fresh process, and checks its output."""
