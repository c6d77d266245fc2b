from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from pkbench.commits.schemas import BisectSettings
from pkbench.schema import Schema
from pkbench.specs.schema import Name, Spec
from pkbench.trends.measures import TrendMeasure
from pkbench.trends.models import Decision

ALL_BRANCHES = "*"
CHARTS_AT_ONCE = 6

type Order = Literal["commit", "time"]


class TrendSummary(Schema):
    algorithm: str
    title: str
    built_in: bool
    experiments: int
    latest: datetime


class TrendQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    by: Order | None = Field(None, description="By default by commit, if it is a program and has any")
    branch: Name | None = Field(None, description="`*` for every commit, by date; by default the repository's own")
    measure: Name = Field("time", description="`time`, `speedup` or a metric")
    case: list[int] = Field(
        [], max_length=50, description=f"Those to draw; by default {CHARTS_AT_ONCE}, changed ones and long ones first"
    )
    experiment: UUID | None = Field(None, description="Instead of `case`: draw the cases of this experiment")


class TrendPlace(Schema):
    """A commit, or in a trend over time an experiment."""

    x: int = Field(description="Along a branch, commits without a result take their places too")
    commit: str | None
    subject: str | None
    date: datetime = Field(description="Of the commit if that is known, else of the measurement")
    url: str | None
    on_branch: bool = Field(description="False if history was rewritten. It then stands where it once was")


class Failure(Schema):
    place: int
    experiment_id: str
    case: int
    error: str


class Version(Schema):
    place: int = Field(description="The first that has it")
    version: str


class TrendLine(Schema):
    """One line of a chart.

    Each list has an entry for each point, in order, and an interval that a point lacks is null.
    """

    machine: str
    machine_name: str
    method: str = Field(description="Of interleaving")
    anchor: str | None = Field(description="The commit that its points are paired with; null if they are not")
    verified: bool
    place: list[int] = Field(description="An index into `places`")
    value: list[float]
    low: list[float | None]
    high: list[float | None]
    experiment_id: list[str]
    case: list[int]
    versions: list[Version] = Field(description="Of the library, the build or a program's inputs")


class TrendCaseOut(Schema):
    id: int
    label: str


class TrendChart(TrendCaseOut):
    phase: str
    lines: list[TrendLine]
    failures: list[Failure] = Field(description="Commits that did not build or run, and have no point")


class Bisection(Schema):
    """What to post to `/bisections`."""

    spec: Spec
    settings: BisectSettings


class ChangeKey(Schema):
    case: int = Field(ge=1, lt=2**31)
    measure: Name
    machine: Name
    at: Name = Field(description="The commit, or the experiment, that it is filed under")


class Change(ChangeKey):
    label: str = Field(description="Of the case")
    machine_name: str
    place: int = Field(description="The likeliest first point after it")
    surely_before: int
    surely_after: int
    suspects: int = Field(description="The commits, or experiments, after the one and up to the other")
    before: float
    after: float
    ratio: float | None = Field(description="After over before; null if a value is not positive")
    ratio_low: float | None
    ratio_high: float | None
    worse: bool | None
    cautions: list[str] = Field(description="What else changed there, or may have")
    sentence: str = Field(description="With the cautions")
    decision: Decision | None
    decided_by: str | None
    bisection: Bisection | None = Field(description="If it is a slowdown in a program that a worker can build")


class ReviewIn(ChangeKey):
    decision: Decision | None = Field(description="Null takes one back")


class Trend(Schema):
    algorithm: str
    title: str
    by: Order
    has_commits: bool
    branch: str | None
    branches: list[str]
    measure: TrendMeasure
    measures: list[TrendMeasure]
    cases: list[TrendCaseOut] = Field(description="All that have points in this view")
    places: list[TrendPlace]
    charts: list[TrendChart]
    changes: list[Change] = Field(description="Of all cases, largest first")
    pending: int = Field(description="Experiments that have yet to be read; ask again for them")
