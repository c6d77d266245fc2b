"""Submitting, showing and cancelling commit jobs. Their machine's worker does the rest."""

from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pkbench.access.callers import Caller
from pkbench.catalogue.schema import REVISION
from pkbench.commits.bisection import Pairing
from pkbench.commits.models import Commit, CommitJob, JobKind, Step
from pkbench.commits.schemas import BisectSettings, CommitJobOut, CommitOut, Conclusion, StepOut, TrackSettings
from pkbench.commits.stepping import plan_step
from pkbench.errors import BadInputError, NotFoundError, TooManyError
from pkbench.experiments import service as experiments
from pkbench.experiments.models import Status
from pkbench.experiments.planning import place
from pkbench.queue import Queue
from pkbench.specs.parameters import fingerprint
from pkbench.specs.schema import Spec

_SHOWN_STEPS = 50
_LISTED_JOBS = 20


def submit(
    db: Session, queue: Queue, caller: Caller, spec: Spec, settings: TrackSettings | BisectSettings
) -> CommitJob:
    """The same request again returns the job that is still open, so that a client can go on following it."""
    job = _new_job(db, caller, spec, settings)
    own = db.scalars(select(CommitJob).where(CommitJob.is_open(), CommitJob.submitted_by == caller.name)).all()
    for earlier in own:
        # A track whose range has been read would miss the commits that have come since.
        is_current = earlier.kind is JobKind.BISECT or earlier.range is None
        if is_current and (earlier.spec, earlier.settings) == (job.spec, job.settings):
            return earlier
    if caller.waiting_limit and len(own) >= caller.waiting_limit:
        raise TooManyError(f"a token may have {caller.waiting_limit} tracks and bisections open; cancel one, or wait")
    db.add(job)
    db.commit()
    queue.call(job.machine_id)
    return job


def _new_job(db: Session, caller: Caller, spec: Spec, settings: TrackSettings | BisectSettings) -> CommitJob:
    kind = JobKind.TRACK if isinstance(settings, TrackSettings) else JobKind.BISECT
    if any(REVISION in axes for axes in spec.all_axes()):
        raise BadInputError("leave it out, since the range gives the revisions", f"options.{REVISION}")
    placement, *others = place(db, spec)
    if others:
        raise BadInputError(f"name one, and {kind} again for each of the others", "machine")
    cases = placement.plan.cases.values()
    program, *more = dict.fromkeys(case.parameters.algorithm for case in cases)
    if more or not all(REVISION in case.parameters.options for case in cases):
        raise BadInputError("must be one registered program whose manifest has `source`", "algorithm")
    job = CommitJob(
        kind=kind,
        program=program,
        spec=spec.model_dump(),
        settings=settings.model_dump(),
        submitted_by=caller.name,
        time_limit_s=caller.time_limit_s,
        machine_id=placement.machine.id,
    )
    # Planning a step refuses now what would otherwise fail the job later.
    step = plan_step(
        db, job, Pairing("HEAD", "HEAD", settings.margin if isinstance(settings, BisectSettings) else None)
    )
    keys = " ".join(sorted(case.key for case in cases))
    job.work_key = fingerprint({"cases": keys, "method": step.interleave, "counts": bool(spec.count_instructions)})
    return job


def get(db: Session, job_id: UUID, *, lock: bool = False) -> CommitJob:
    job = db.get(CommitJob, job_id, with_for_update=lock or None)
    if job is None:
        raise NotFoundError(f"there is no track or bisection {job_id}")
    return job


def latest(db: Session, program: str | None) -> list[CommitJob]:
    jobs = select(CommitJob).order_by(CommitJob.is_open().desc(), CommitJob.created_at.desc()).limit(_LISTED_JOBS)
    return list(db.scalars(jobs.where(CommitJob.program == program) if program else jobs))


def cancel(db: Session, caller: Caller, job_id: UUID) -> CommitJob:
    job = get(db, job_id, lock=True)
    caller.require_owner(job.submitted_by)
    if not job.status.ended:
        job.end(Status.CANCELLED)
        if unended := db.scalar(select(Step.experiment_id).where(Step.job_id == job.id, Step.outcome.is_(None))):
            experiments.cancel(db, caller, unended)
    db.commit()
    return job


def describe(db: Session, job: CommitJob) -> CommitJobOut:
    own = Step.job_id == job.id
    steps = db.scalars(select(Step).where(own).order_by(Step.created_at.desc()).limit(_SHOWN_STEPS)).all()[::-1]
    conclusion = Conclusion.model_validate(job.conclusion) if job.conclusion else None
    found = conclusion.found if conclusion else None
    named = {found or "", *(commit for step in steps for commit in (step.base, step.head))}
    known = db.scalars(select(Commit).where(Commit.program == job.program, Commit.hash.in_(named)))
    commits = {commit.hash: CommitOut.model_validate(commit) for commit in known}
    settings, within = job.settings, job.range or {}
    exit_code = 2 if conclusion is None else 0 if found or job.kind is JobKind.TRACK else 3
    return CommitJobOut(
        **{name: getattr(job, name) for name in ("id", "kind", "program", "status", "error", "machine_id")},
        title=f"Track {settings['range']}"
        if job.kind is JobKind.TRACK
        else f"Bisect {_short(settings['good'])}..{_short(settings['bad'])} on {settings['on']}",
        exit_code=exit_code if job.status.ended else None,
        conclusion=conclusion,
        found=commits.get(found or ""),
        branch=within.get("branch"),
        commit_count=len(within["commits"]) if within else None,
        step_count=db.scalar(select(func.count()).where(own)) or 0,
        steps=[
            StepOut.model_validate(vars(step) | {"base": commits[step.base], "head": commits[step.head]})
            for step in steps
        ],
        machine=job.machine.name,
        worker_online=job.machine.online,
        submitted_by=job.submitted_by,
        created_at=job.created_at,
        finished_at=job.finished_at,
    )


def _short(revision: str) -> str:
    is_hash = len(revision) >= 40 and revision.isalnum()
    return revision[:8] if is_hash else revision
