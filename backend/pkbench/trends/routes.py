from typing import Annotated

from fastapi import APIRouter, Path, Query

from pkbench.access.dependencies import Submitter
from pkbench.dependencies import Db, ThisServer
from pkbench.experiments.models import Experiment
from pkbench.specs.schema import Name
from pkbench.trends import changes, views
from pkbench.trends.schemas import ReviewIn, Trend, TrendQuery, TrendSummary
from pkbench.trends.summaries import catch_up

router = APIRouter(tags=["trends"])


@router.get("/trends")
def list_trends(db: Db) -> list[TrendSummary]:
    """The programs and algorithms that have results, programs first."""
    return views.list_trends(db)


@router.get("/trends/{algorithm:path}")
def get_trend(
    algorithm: Annotated[Name, Path()], query: Annotated[TrendQuery, Query()], db: Db, server: ThisServer
) -> Trend:
    """An algorithm's cases along a branch's first parents or over time, a line for each machine, and the changes."""
    pending = catch_up(server.sessions, Experiment.algorithms.contains([algorithm]))
    return views.trend_of(db, algorithm, query, pending)


@router.put("/change-reviews", status_code=204)
def review_change(caller: Submitter, review: ReviewIn, db: Db) -> None:
    """Confirms or dismisses a change point, which the same four fields of a trend's `changes` name."""
    changes.review(db, caller, review)
