from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from pkbench.access.dependencies import Submitter
from pkbench.commits import service
from pkbench.commits.schemas import BisectSettings, CommitJobOut, TrackSettings
from pkbench.dependencies import Db, ThisServer
from pkbench.experiments.dependencies import TAKES_SPEC, SpecBody
from pkbench.specs.schema import Name

router = APIRouter(tags=["tracking and bisection"])


@router.post("/tracks", status_code=202, openapi_extra=TAKES_SPEC)
def start_track(
    caller: Submitter, spec: SpecBody, settings: Annotated[TrackSettings, Query()], db: Db, server: ThisServer
) -> CommitJobOut:
    """Measures each commit of a range that has no result yet, paired with an anchor. Poll `/commit-jobs/{id}`."""
    return service.describe(db, service.submit(db, server.queue, caller, spec, settings))


@router.post("/bisections", status_code=202, openapi_extra=TAKES_SPEC)
def start_bisection(
    caller: Submitter, spec: SpecBody, settings: Annotated[BisectSettings, Query()], db: Db, server: ThisServer
) -> CommitJobOut:
    """Looks for the first slow commit, by a gate at each step. Poll `/commit-jobs/{id}` until `exit_code` is set."""
    return service.describe(db, service.submit(db, server.queue, caller, spec, settings))


@router.get("/commit-jobs")
def list_commit_jobs(db: Db, program: Name | None = None) -> list[CommitJobOut]:
    """The latest 20 tracks and bisections, open ones first."""
    return [service.describe(db, job) for job in service.latest(db, program)]


@router.get("/commit-jobs/{job_id}")
def get_commit_job(job_id: UUID, db: Db) -> CommitJobOut:
    return service.describe(db, service.get(db, job_id))


@router.post("/commit-jobs/{job_id}/cancel")
def cancel_commit_job(caller: Submitter, job_id: UUID, db: Db) -> CommitJobOut:
    """Also cancels its current experiment. What has been measured is kept."""
    return service.describe(db, service.cancel(db, caller, job_id))
