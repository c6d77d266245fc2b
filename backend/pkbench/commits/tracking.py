"""Which commit a track measures next, and against which anchor."""

from collections.abc import Sequence

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from pkbench.commits.bisection import Pairing
from pkbench.commits.models import CommitJob, JobKind, Outcome, Step
from pkbench.commits.schemas import CommitRange, Conclusion, TrackSettings
from pkbench.errors import BadInputError
from pkbench.units import counted

# If so many cannot be the anchor, the fault is the machine's or the manifest's.
ANCHORS_TRIED = 8


def track(db: Session, job: CommitJob, within: CommitRange, steps: Sequence[Step]) -> Pairing | Conclusion:
    settings = TrackSettings.model_validate(job.settings)
    same_work = _tracked(job, select(Step.head, Step.outcome, Step.job_id)).where(CommitJob.work_key == job.work_key)
    done = {
        head
        for head, outcome, job_id in db.execute(same_work.where(Step.outcome.in_([Outcome.MEASURED, Outcome.BROKEN])))
        if job_id == job.id or not (settings.again or (settings.retry and outcome is Outcome.BROKEN))
    }
    head = next((commit for commit in within.commits if commit not in done), None)
    if head is None:
        return _conclusion(within, steps)
    refused = {step.base: step.error for step in steps if step.outcome is Outcome.BASE_BROKEN}
    if anchor := next((commit for commit in within.anchors if commit not in refused), None):
        return Pairing(anchor, head)
    raise BadInputError(f"none that was tried builds and runs; the first: {refused[within.anchors[0]]}", "anchor")


def last_anchor(db: Session, job: CommitJob) -> str | None:
    """The one that this program was last tracked against on the job's machine."""
    measured = _tracked(job, select(Step.base)).where(Step.outcome == Outcome.MEASURED)
    return db.scalar(measured.order_by(Step.created_at.desc()).limit(1))


def _tracked[*T](job: CommitJob, steps: Select[*T]) -> Select[*T]:
    alike = (CommitJob.program == job.program) & (CommitJob.machine_id == job.machine_id)
    return steps.join(CommitJob).where(alike, CommitJob.kind == JobKind.TRACK)


def _conclusion(within: CommitRange, steps: Sequence[Step]) -> Conclusion:
    measured, broken = (sum(step.outcome is one for step in steps) for one in (Outcome.MEASURED, Outcome.BROKEN))
    earlier = len(within.commits) - measured - broken
    sentences = [
        f"Measured {counted(measured, 'commit')} of the {len(within.commits)} in the range.",
        f"Skipped {broken} that did not build or run." * bool(broken),
        f"{earlier} had a result already." * bool(earlier),
    ]
    return Conclusion(sentence=" ".join(filter(None, sentences)))
