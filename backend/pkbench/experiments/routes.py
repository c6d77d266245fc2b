import asyncio
import time
from collections.abc import AsyncIterable
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from pkbench.dependencies import Db, JobQueue, SessionFactory
from pkbench.documents import read_document
from pkbench.experiments import listing, service
from pkbench.experiments.models import Experiment
from pkbench.experiments.schemas import ExperimentChanges, ExperimentOut, ExperimentPage, Preview, Progress
from pkbench.specs.schema import Spec

router = APIRouter(tags=["experiments"])

_POLL_S = 0.5
# Someone who has just submitted is waiting for the first timing.
_FIRST_POLL_S = 0.1


async def _read_spec(request: Request) -> Spec:
    body = await request.body()
    return await run_in_threadpool(lambda: Spec.parse(read_document(body)))


def _load(experiment_id: UUID, db: Db) -> Experiment:
    return service.get(db, experiment_id)


# FastAPI reads only JSON by itself, so a spec comes through a dependency and is declared to OpenAPI by hand.
SpecBody = Annotated[Spec, Depends(_read_spec)]
_SPEC_SCHEMA = {"schema": {"$ref": "#/components/schemas/Spec"}}
TAKES_SPEC: dict[str, Any] = {
    "requestBody": {"required": True, "content": {"application/json": _SPEC_SCHEMA, "application/yaml": _SPEC_SCHEMA}}
}
IdempotencyKey = Annotated[str | None, Header(pattern=r"^[ -~]{1,255}$")]
Stored = Annotated[Experiment, Depends(_load, scope="function")]


@router.post("/experiments", status_code=202, openapi_extra=TAKES_SPEC)
def submit_experiment(
    spec: SpecBody,
    db: Db,
    queue: JobQueue,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> ExperimentOut:
    """Queues a spec, in JSON or YAML. Repeated with the same `Idempotency-Key`, it returns the first experiment."""
    experiment = service.submit(db, queue, spec, idempotency_key)
    response.headers["Location"] = f"/api/v1/experiments/{experiment.id}"
    return ExperimentOut.model_validate(experiment)


@router.post("/experiments/preview", openapi_extra=TAKES_SPEC)
def preview_experiment(spec: SpecBody, db: Db) -> Preview:
    """Checks a spec, counts its cases and estimates their time. Stores nothing."""
    return service.preview(db, spec)


@router.get("/experiments")
def list_experiments(search: Annotated[listing.Search, Query()], db: Db) -> ExperimentPage:
    """Newest first."""
    return listing.list_experiments(db, search)


@router.get("/tags")
def list_tags(db: Db) -> list[str]:
    return listing.list_tags(db)


@router.get("/experiments/{experiment_id}")
def get_experiment(experiment: Stored) -> ExperimentOut:
    return ExperimentOut.model_validate(experiment)


@router.patch("/experiments/{experiment_id}")
def change_experiment(experiment_id: UUID, changes: ExperimentChanges, db: Db) -> ExperimentOut:
    return ExperimentOut.model_validate(service.change(db, experiment_id, changes))


@router.delete("/experiments/{experiment_id}", status_code=204)
def delete_experiment(experiment_id: UUID, db: Db) -> None:
    """Removes it with all of its samples, and stops it if it is running."""
    service.delete(db, experiment_id)


@router.post("/experiments/{experiment_id}/cancel")
def cancel_experiment(experiment_id: UUID, db: Db) -> ExperimentOut:
    """Keeps what has been measured. Does nothing to an experiment that has ended."""
    return ExperimentOut.model_validate(service.cancel(db, experiment_id))


@router.get(
    "/experiments/{experiment_id}/events",
    response_class=EventSourceResponse,
    dependencies=[Depends(_load, scope="function")],
)
async def follow_experiment(experiment_id: UUID, sessions: SessionFactory, request: Request) -> AsyncIterable[Progress]:
    """Server-sent events: the progress now and at each change, until the experiment ends."""

    def read() -> Progress | None:
        with sessions() as db:
            experiment = db.get(Experiment, experiment_id)
            return Progress.model_validate(experiment) if experiment else None

    sent, opened_at = None, time.monotonic()
    while not request.app.state.stopping.is_set() and (progress := await run_in_threadpool(read)):
        if progress != sent:
            yield (sent := progress)
        if progress.status.ended:
            return
        starting = progress.runs_done == 0 and time.monotonic() < opened_at + 3
        await asyncio.sleep(_FIRST_POLL_S if starting else _POLL_S)
