"""This machine's tracks and bisections, which it moves on between experiments."""

import logging
from collections.abc import Callable
from uuid import UUID

from sqlalchemy import select

from pkbench import limits
from pkbench.commits import stepping, tracking
from pkbench.commits.models import CommitJob, JobKind
from pkbench.commits.schemas import CommitRange
from pkbench.db import Sessions, is_outage
from pkbench.experiments.models import Status
from pkbench.redaction import redact
from pkbench_worker.child import InterruptedRunError
from pkbench_worker.commit_records import record_history
from pkbench_worker.programs.history import History
from pkbench_worker.sampling import CaseError

log = logging.getLogger(__name__)


def advance_commit_jobs(sessions: Sessions, machine_id: str, history_of: Callable[[str], History | None]) -> None:
    with sessions() as db:
        own = select(CommitJob).where(CommitJob.is_open(), CommitJob.machine_id == machine_id)
        jobs = db.scalars(own.order_by(CommitJob.created_at)).all()
    tracked: set[str] = set()
    for job in jobs:
        # Two tracks of the same work would both measure the next commit, so the later one waits.
        if job.kind is JobKind.TRACK and job.work_key in tracked:
            continue
        try:
            within = None if job.range else _read_range(sessions, job, history_of(job.program))
            if _advance(sessions, job.id, within) and job.kind is JobKind.TRACK:
                tracked.add(job.work_key)
        except InterruptedRunError:
            return
        except CaseError as error:
            _fail(sessions, job.id, str(error))
        except Exception as error:
            if is_outage(error):
                raise
            # A fault of ours would only happen again, and keep this machine from all other work.
            log.exception("%s %s failed", job.kind, job.id)
            _fail(sessions, job.id, f"the worker failed: {type(error).__name__}: {redact(str(error))[:500]}")


def _advance(sessions: Sessions, job_id: UUID, within: CommitRange | None) -> bool:
    """Moves a track or bisection on by a step, and returns whether it is still open."""
    with sessions.begin() as db:
        job = db.get_one(CommitJob, job_id, with_for_update=True)
        if within and job.status is Status.QUEUED:
            job.range, job.status = within.model_dump(), Status.RUNNING
        if job.status is Status.RUNNING:
            stepping.advance(db, job)
        return not job.status.ended


def _fail(sessions: Sessions, job_id: UUID, error: str) -> None:
    with sessions.begin() as db:
        job = db.get_one(CommitJob, job_id, with_for_update=True)
        if not job.status.ended:
            job.end(Status.FAILED, error)


def _read_range(sessions: Sessions, job: CommitJob, history: History | None) -> CommitRange:
    if history is None:
        raise CaseError(f"this machine no longer has a repository for {job.program}")
    repository, settings = history.repository, job.settings
    first, last = settings["range"].split("..", 1) if job.kind is JobKind.TRACK else (settings["good"], settings["bad"])
    last = last or repository.source.revision
    start = repository.commit_of(first)
    commits = history.first_parents(repository.commit_of(last), after=start)
    if len(commits) > limits.COMMITS:
        raise CaseError(f"{first}..{last} has more than {limits.COMMITS} commits, which is the limit")
    # A track that is run for each push may find nothing new.
    if not commits and (job.kind is JobKind.BISECT or start != repository.commit_of(last)):
        raise CaseError(f"the older revision comes first, but {last} has no commit that {first} lacks")
    hashes = [commit.hash for commit in commits]
    within = CommitRange(
        start=start,
        commits=hashes,
        parent=(commits[0].parent if commits else "") or start,
        branch=job.spec.get("branch") or history.branch_of(last),
        anchors=_anchors(sessions, job, history, [start, *hashes]) if job.kind is JobKind.TRACK else [],
    )
    others = history.lookup({start, within.parent, *within.anchors})
    record_history(sessions, job.program, history, [*commits, *others], within.branch)
    return within


def _anchors(sessions: Sessions, job: CommitJob, history: History, in_range: list[str]) -> list[str]:
    if given := job.settings["anchor"]:
        return [history.repository.commit_of(given)]
    with sessions() as db:
        last = tracking.last_anchor(db, job)
    # The last anchor is gone if history was rewritten, and git has pruned it since.
    kept = [commit.hash for commit in history.lookup([last] if last else [])]
    return list(dict.fromkeys([*kept, *in_range]))[: tracking.ANCHORS_TRIED]
