"""The list of experiments, newest first. Pages follow a cursor, so that a deep page costs no more than the first."""

import re
from datetime import UTC, datetime, timedelta
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import ColumnElement, any_, func, literal, select, tuple_
from sqlalchemy.orm import Session, defer, lazyload

from pkbench.catalogue.schema import SIDE
from pkbench.experiments.forecast import Forecast
from pkbench.experiments.models import Case, Experiment, Status
from pkbench.experiments.schemas import ExperimentPage, ExperimentSummary, GateEnding
from pkbench.specs.schema import Name

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Search(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: Name | None = Field(
        None, description="Words, each an algorithm or in the name, notes, tags, commit, its subject, branch or verdict"
    )
    status: Status | None = None
    algorithm: Name | None = None
    machine: Name | None = Field(None, description="A machine's id")
    preset: Name | None = None
    tag: Name | None = None
    branch: Name | None = None
    verdict: GateEnding | None = Field(None, description="Of a gate")
    limit: int = Field(50, ge=1, le=200)
    cursor: str | None = Field(None, pattern=r"^-?[0-9]{1,16}_[0-9a-f]{32}$")


def list_experiments(db: Session, search: Search) -> ExperimentPage:
    found = db.scalars(
        select(Experiment)
        .where(*_filters(search))
        .options(
            defer(Experiment.spec), defer(Experiment.notes), defer(Experiment.left_out), lazyload(Experiment.build)
        )
        .order_by(Experiment.created_at.desc(), Experiment.id.desc())
        .limit(search.limit + 1)
    ).all()
    page = found[: search.limit]
    items = {experiment.id: ExperimentSummary.model_validate(experiment) for experiment in page}
    if queued := {experiment.id for experiment in page if experiment.status is Status.QUEUED}:
        for id_, waiting in Forecast(db).explain(queued).items():
            items[id_].waiting = waiting
    return ExperimentPage(items=list(items.values()), next_cursor=_cursor(page[-1]) if len(found) > len(page) else None)


def list_tags(db: Session) -> list[str]:
    return sorted(db.scalars(select(func.unnest(Experiment.tags)).distinct()), key=str.casefold)


def _cursor(last: Experiment) -> str:
    return f"{(last.created_at - _EPOCH) // _MICROSECOND}_{last.id.hex}"


def _filters(search: Search) -> list[ColumnElement[bool]]:
    filters = [_has_word(word) for word in (search.q or "").split()]
    if search.status:
        filters.append(Experiment.status == search.status)
    if search.algorithm:
        filters.append(Experiment.algorithms.contains([search.algorithm]))
    if search.machine:
        filters.append(Experiment.machine_id == search.machine)
    if search.preset:
        filters.append(Experiment.preset == search.preset)
    if search.tag:
        filters.append(Experiment.tags.contains([search.tag]))
    if search.branch:
        filters.append(Experiment.branch == search.branch)
    if search.verdict:
        filters.append(Experiment.verdict == search.verdict)
    if search.cursor:
        microseconds, last_id = search.cursor.split("_")
        last = tuple_(literal(_EPOCH + int(microseconds) * _MICROSECOND), literal(UUID(last_id)))
        filters.append(tuple_(Experiment.created_at, Experiment.id) < last)
    return filters


def _has_word(word: str) -> ColumnElement[bool]:
    found = Experiment.search_text.ilike(_pattern(word)) | Experiment.algorithms.contains([word.lower()])
    if not re.fullmatch(r"[0-9a-fA-F]{7,64}", word):
        return found
    # A gate's `commit` is its head as it was named, which may be a branch.
    ran = Case.version.startswith(word.lower()) & Case.options[SIDE].astext.is_distinct_from("base")
    # With IN instead of an array, the OR could use no index.
    return found | (Experiment.id == any_(func.array(select(Case.experiment_id).where(ran).scalar_subquery())))


def _pattern(word: str) -> str:
    return "%" + word.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_") + "%"
