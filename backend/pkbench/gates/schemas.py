import enum
from typing import Literal, Self
from uuid import UUID

from pydantic import ConfigDict, Field, model_validator

from pkbench.catalogue.schema import Revision
from pkbench.errors import BadInputError
from pkbench.experiments.schemas import ExperimentOut
from pkbench.gates.decision import GateVerdict
from pkbench.schema import Schema

type Aspect = Literal["time", "scaling"]


class GateSettings(Schema):
    model_config = ConfigDict(extra="forbid")

    base: Revision | None = Field(None, description="The revision to compare with; A...B is their merge base")
    head: Revision | None = Field(None, description="The revision under test")
    base_experiment: UUID | None = Field(None, description="Instead of `base`: a stored experiment, unpaired")
    margin: float = Field(0.05, gt=0, lt=1, description="The slowdown to tolerate, as a fraction: 0.05 is 5%")
    calibrate: bool = Field(False, description="Run one revision against itself, and recommend a margin")
    on: Aspect | None = Field(None, description="Decide on only this kind of check", exclude_if=lambda on: on is None)

    @model_validator(mode="after")
    def _names_two_sides(self) -> Self:
        if self.base_experiment and (self.base or self.calibrate):
            raise BadInputError("cannot go with base or calibrate", "base_experiment")
        if self.calibrate and self.base and self.head and self.base != self.head:
            raise BadInputError("runs one revision against itself, so give only head", "calibrate")
        if not (self.calibrate or self.base_experiment or (self.base and self.head)):
            raise BadInputError("give base and head, or base_experiment, or calibrate", "head" if self.base else "base")
        return self


class Quantity(enum.StrEnum):
    """What a gate decides on."""

    WALL_TIME = "wall time"
    CPU_TIME = "CPU time"
    INSTRUCTIONS = "instructions"


CheckKind = Literal["time", "scaling", "instructions"]


class CheckOut(Schema):
    kind: CheckKind = Field(description="Scaling compares a case's time over its serial run's")
    label: str
    phase: str
    case: int = Field(description="The head's case in the experiment")
    ratio: float = Field(description="Head over base; above 1 is worse")
    ratio_low: float | None
    ratio_high: float | None
    base_ns: float = Field(description="The case's median time on each side")
    head_ns: float
    base_instructions: float | None = Field(None, description="Its median count on each side, if the check is on that")
    head_instructions: float | None = None
    verdict: GateVerdict | None = Field(description="Null before the first look")


class GateOut(GateSettings):
    id: UUID = Field(description="Also its experiment's")
    experiment: ExperimentOut
    verdict: GateVerdict | Literal["error", "calibrated"] | None = Field(description="Null until the gate has ended")
    exit_code: int | None = Field(description="0 pass or calibrated, 1 regression, 2 error, 3 inconclusive")
    sentence: str
    quantity: Quantity = Quantity.WALL_TIME
    paired: bool
    rounds: int = Field(description="Those that the checks rest on")
    base_version: str | None = Field(description="The commit, digest or build that ran")
    head_version: str | None
    checks: list[CheckOut] = Field(description="Worst first")
    recommended_margin: float | None
    cautions: list[str]
    log: str | None = Field(description="Of the first case or build that failed")
