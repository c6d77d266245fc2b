import re
from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, ConfigDict, Field

from pkbench.catalogue.schema import REVISION_PATTERN, Revision
from pkbench.commits.models import JobKind, Outcome
from pkbench.experiments.models import Status
from pkbench.gates.schemas import Aspect, CheckOut
from pkbench.schema import Schema, Text


def _is_range(text: str) -> str:
    start, dots, end = text.partition("..")
    if not (dots and all(re.fullmatch(REVISION_PATTERN, one) for one in (start, end or "HEAD"))):
        raise ValueError("must be two revisions with two dots between them, such as v1.0..main")
    return text


class TrackSettings(Schema):
    model_config = ConfigDict(extra="forbid")

    range: Annotated[Text, AfterValidator(_is_range)] = Field(
        description="A..B: the first-parent commits after A, up to B. Without B, up to the manifest's revision"
    )
    anchor: Revision | None = Field(None, description="By default that of the last track on the machine, or else A")
    retry: bool = Field(False, description="Try again the commits that did not build or run")
    again: bool = Field(False, description="Measure all of them anew, as with more rounds. The latest result counts")


class BisectSettings(Schema):
    model_config = ConfigDict(extra="forbid")

    good: Revision
    bad: Revision
    on: Aspect = "time"
    margin: float = Field(
        0.05,
        gt=0,
        lt=1,
        description="A commit is slow beyond this fraction, or half the whole slowdown if that is less",
    )


class CommitRange(Schema):
    """What a job's revisions meant when a worker read the repository. All are full hashes."""

    start: str
    # After the start, oldest first, along first parents.
    commits: list[str]
    # That of the first of them, which is the start unless that lies off their line.
    parent: str
    branch: str | None
    # For a track, best first.
    anchors: list[str] = []


class Conclusion(Schema):
    sentence: str
    found: str | None = Field(None, description="The first slow commit, if a bisection has confirmed it")
    suspects: list[str] = Field([], description="Otherwise those that it may be, oldest first")


class CommitOut(Schema):
    hash: str
    subject: str | None = None
    committed_at: datetime | None = None
    url: str | None = None


class StepOut(Schema):
    experiment_id: UUID
    base: CommitOut
    head: CommitOut
    outcome: Outcome | None = Field(description="Null while it waits or runs")
    error: str | None
    check: CheckOut | None = Field(description="In a bisection: head over base, in the check that decided")


class CommitJobOut(Schema):
    id: UUID
    kind: JobKind
    program: str
    title: str
    status: Status
    error: str | None
    exit_code: int | None = Field(description="0 tracked or found, 2 error, 3 cannot tell; null until it has ended")
    conclusion: Conclusion | None
    found: CommitOut | None
    branch: str | None
    commit_count: int | None = Field(description="In its range; null until a worker has read the repository")
    step_count: int
    steps: list[StepOut] = Field(description="The latest 50, oldest first")
    machine_id: str
    machine: str = Field(description="Its name")
    worker_online: bool
    submitted_by: str | None
    created_at: datetime
    finished_at: datetime | None
