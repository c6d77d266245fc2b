from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from pkbench.access.dependencies import Submitter
from pkbench.dependencies import Db, ThisServer
from pkbench.downloads import MarkdownResponse
from pkbench.experiments.dependencies import TAKES_SPEC, IdempotencyKey, SpecBody, Stored
from pkbench.gates import summaries
from pkbench.gates.outcome import outcome_of
from pkbench.gates.schemas import GateOut, GateSettings
from pkbench.gates.submission import submit_gate
from pkbench.specs.schema import Link, Name

router = APIRouter(tags=["gates"])

_OF_THE_SPEC = {"commit", "branch", "ci_url"}


class GateQuery(GateSettings):
    """A gate's settings, and labels that override the spec's, so that a CI job can post its spec file unchanged."""

    commit: Name | None = None
    branch: Name | None = None
    ci_url: Link | None = None


class XmlResponse(Response):
    media_type = "application/xml"


@router.post("/gates", status_code=202, openapi_extra=TAKES_SPEC)
def start_gate(
    caller: Submitter,
    spec: SpecBody,
    query: Annotated[GateQuery, Query()],
    db: Db,
    server: ThisServer,
    idempotency_key: IdempotencyKey = None,
) -> GateOut:
    """Interleaves two revisions of a spec in one job, until the timings decide. Poll it until `verdict` is set."""
    settings = GateSettings.model_validate(query.model_dump(exclude=_OF_THE_SPEC))
    spec = spec.model_copy(update=query.model_dump(include=_OF_THE_SPEC, exclude_none=True))
    return outcome_of(db, submit_gate(db, server.queue, caller, spec, settings, idempotency_key))


@router.get("/gates/{experiment_id}")
def get_gate(experiment: Stored, db: Db) -> GateOut:
    return outcome_of(db, experiment)


@router.get("/gates/{experiment_id}/summary.md", response_class=MarkdownResponse)
def get_gate_summary(experiment: Stored, db: Db, request: Request) -> MarkdownResponse:
    """The gate's outcome as Markdown for a pull request, with the worst case first."""
    return MarkdownResponse(summaries.markdown(outcome_of(db, experiment), f"{request.base_url}gates/{experiment.id}"))


@router.get("/gates/{experiment_id}/junit.xml", response_class=XmlResponse)
def get_gate_junit(experiment: Stored, db: Db) -> XmlResponse:
    return XmlResponse(summaries.junit(outcome_of(db, experiment)))
