from collections.abc import AsyncIterable
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.sse import EventSourceResponse

from pkbench.access.dependencies import Anyone, Submitter
from pkbench.catalogue.merge import merge_algorithms
from pkbench.dependencies import Db, ThisServer
from pkbench.experiments import listing, service, submission
from pkbench.experiments.dependencies import TAKES_SPEC, DocumentBody, IdempotencyKey, SpecBody, Stored
from pkbench.experiments.progress import describe
from pkbench.experiments.schemas import ExperimentChanges, ExperimentOut, ExperimentPage, LiveProgress, Preview, Stop
from pkbench.machines.service import known_catalogues
from pkbench.specs.reading import Reading, read_draft

router = APIRouter(tags=["experiments"])


@router.post("/experiments", status_code=202, openapi_extra=TAKES_SPEC)
def submit_experiment(
    caller: Submitter,
    spec: SpecBody,
    db: Db,
    server: ThisServer,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> ExperimentOut:
    """Queues a spec, in JSON or YAML. Repeated with the same `Idempotency-Key`, it returns the first experiment.

    A spec for several machines makes an experiment on each. This returns one, and its `group` lists them all.
    """
    experiment = submission.submit(db, server.queue, caller, spec, idempotency_key)
    response.headers["Location"] = f"/api/v1/experiments/{experiment.id}"
    return describe(db, experiment)


@router.post("/experiments/preview", openapi_extra=TAKES_SPEC)
def preview_experiment(caller: Anyone, spec: SpecBody, db: Db) -> Preview:
    """Checks a spec, counts its cases, and holds their estimated time against the caller's limit. Stores nothing."""
    return submission.preview(db, spec, caller)


@router.api_route("/experiments/preview", methods=["GET", "PATCH", "DELETE"], include_in_schema=False)
def refuse_preview_as_an_id() -> None:
    raise HTTPException(405, headers={"Allow": "POST"})


@router.post("/specs/read", openapi_extra=TAKES_SPEC)
def read_spec(document: DocumentBody, db: Db) -> Reading:
    """For an editor: a spec's text as fields, with every one that is wrong. Only unreadable text is refused."""
    return read_draft(document, merge_algorithms(catalogue for _, catalogue in known_catalogues(db)))


@router.get("/experiments")
def list_experiments(search: Annotated[listing.Search, Query()], db: Db) -> ExperimentPage:
    """Newest first."""
    return listing.list_experiments(db, search)


@router.get("/tags")
def list_tags(db: Db) -> list[str]:
    return listing.list_tags(db)


@router.get("/experiments/{experiment_id}")
def get_experiment(experiment: Stored, db: Db) -> ExperimentOut:
    return describe(db, experiment)


@router.patch("/experiments/{experiment_id}")
def change_experiment(caller: Submitter, experiment_id: UUID, changes: ExperimentChanges, db: Db) -> ExperimentOut:
    return describe(db, service.change(db, caller, experiment_id, changes))


@router.delete("/experiments/{experiment_id}", status_code=204)
def delete_experiment(caller: Submitter, experiment_id: UUID, db: Db) -> None:
    """Removes it with all of its samples, and stops it if it is running."""
    service.delete(db, caller, experiment_id)


@router.post("/experiments/{experiment_id}/cancel")
def cancel_experiment(caller: Submitter, experiment_id: UUID, db: Db) -> ExperimentOut:
    """Keeps what has been measured. Does nothing to an experiment that has ended."""
    return describe(db, service.cancel(db, caller, experiment_id))


@router.post("/experiments/{experiment_id}/stop")
def stop_experiment(caller: Submitter, experiment_id: UUID, stop: Stop, db: Db) -> ExperimentOut:
    """Cancels it without waiting for its worker, keeps only its whole rounds, and puts the reason in `error`."""
    return describe(db, service.stop(db, caller, experiment_id, stop.reason))


@router.get("/experiments/{experiment_id}/events", response_class=EventSourceResponse)
async def follow_experiment(experiment: Stored, caller: Anyone, request: Request) -> AsyncIterable[LiveProgress]:
    """Server-sent events: the progress now and at each change, until the experiment ends or the token is revoked."""
    async for progress in request.app.state.broadcast.follow(experiment.id, caller.token_id):
        yield progress
