"""What the routes of experiments, results and gates take."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Header, Request
from fastapi.concurrency import run_in_threadpool

from pkbench.dependencies import Db
from pkbench.documents import read_document
from pkbench.experiments import service
from pkbench.experiments.models import Experiment
from pkbench.specs.schema import Spec


async def _read_document(request: Request) -> Any:
    return await run_in_threadpool(read_document, await request.body())


DocumentBody = Annotated[Any, Depends(_read_document)]


def _read_spec(document: DocumentBody) -> Spec:
    return Spec.parse(document)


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
