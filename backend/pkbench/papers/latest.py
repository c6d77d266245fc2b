"""Which of a preset's experiments its page shows."""

from uuid import UUID

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.planning import fitted
from pkbench.papers.presets import Preset, get_preset
from pkbench.schema import Schema
from pkbench.specs.schema import Spec

_SEARCHED = 50
_NEWEST_FIRST = (Experiment.created_at.desc(), Experiment.id.desc())


class LatestRuns(Schema):
    shown: UUID | None = Field(description="A queued, cancelled or edited rerun does not replace whole results")
    pending: UUID | None = Field(description="Running or queued; it may be the one shown")


def latest_run(db: Session, name: str) -> Experiment | None:
    """The newest with timings. One that was stopped early, or edited, gives way to an older one that was not."""
    begun = select(Experiment).where(Experiment.preset == name, Experiment.runs_done > 0)
    newest = db.scalars(begun.order_by(*_NEWEST_FIRST).limit(_SEARCHED))
    return max(newest, key=lambda one: (_is_whole(one), _is_unedited(one, get_preset(name))), default=None)


def pending_run(db: Session, name: str) -> Experiment | None:
    """The one that is running, or else the oldest that waits."""
    unfinished = Experiment.status.in_([Status.QUEUED, Status.RUNNING])
    pending = select(Experiment).where(Experiment.preset == name, unfinished)
    return db.scalar(pending.order_by(Experiment.status == Status.QUEUED, Experiment.created_at).limit(1))


def _is_whole(experiment: Experiment) -> bool:
    """A running one counts once every case has a time. A failed one counts if only some of its cases failed."""
    if experiment.status == Status.RUNNING:
        return experiment.rounds_done > 0
    return experiment.status == Status.FINISHED or experiment.rounds_done == experiment.rounds


def _is_unedited(experiment: Experiment, preset: Preset) -> bool:
    if experiment.spec is None:
        return True
    spec = Spec.parse(experiment.spec)
    forms = (fitted(form, experiment.machine) for form in (preset.spec, preset.full_spec) if form)
    cases = spec.all_axes(), spec.all_levels()
    return any(cases == (form.all_axes(), form.all_levels()) and spec.rounds >= form.rounds for form in forms)
