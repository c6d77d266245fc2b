"""Puts one view of an algorithm's trend together."""

import itertools
from collections.abc import Callable, Mapping

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pkbench.catalogue.merge import merge_algorithms
from pkbench.errors import BadInputError
from pkbench.experiments.models import Experiment
from pkbench.machines.models import Machine
from pkbench.machines.service import known_catalogues
from pkbench.specs.schema import unknown
from pkbench.trends.changes import ChangeFinder, load_reviews, size_of
from pkbench.trends.lines import Line, anchor_points, lines_by_commit, lines_in_time
from pkbench.trends.measures import SPEEDUP, TIME
from pkbench.trends.places import Places, key_in_time
from pkbench.trends.points import FollowedCase, Point, load_cases, load_points
from pkbench.trends.schemas import (
    ALL_BRANCHES,
    CHARTS_AT_ONCE,
    Failure,
    Trend,
    TrendCaseOut,
    TrendChart,
    TrendLine,
    TrendPlace,
    TrendQuery,
    TrendSummary,
    Version,
)


def list_trends(db: Session) -> list[TrendSummary]:
    """The algorithms that have results: programs before built-in ones, and the latest first."""
    known = {one.name: one for one in merge_algorithms(catalogue for _, catalogue in known_catalogues(db))}
    followed = Experiment.machine_id.is_not(None) | Experiment.commit.is_not(None)
    each = (
        select(func.unnest(Experiment.algorithms).label("algorithm"), Experiment.created_at).where(followed).subquery()
    )
    rows = db.execute(select(each.c.algorithm, func.count(), func.max(each.c.created_at)).group_by(each.c.algorithm))
    summaries = [
        TrendSummary(
            algorithm=name,
            title=known[name].title if name in known else name,
            built_in=name in known and not known[name].registered,
            experiments=count,
            latest=when,
        )
        for name, count, when in rows
    ]
    return sorted(summaries, key=lambda one: (one.built_in, -one.latest.timestamp()))


def trend_of(db: Session, name: str, query: TrendQuery, pending: int) -> Trend:
    algorithms = {machine.id: catalogue.algorithm(name) for machine, catalogue in known_catalogues(db)}
    algorithm = next(filter(None, algorithms.values()), None)
    cases, found = load_cases(db, name, algorithm)
    measures = {TIME.name: TIME} | {one: found[one] for one in sorted(found, key=lambda one: one != SPEEDUP.name)}
    if query.measure not in measures:
        raise BadInputError(unknown("measure", query.measure, measures), "measure")
    load_points(db, cases, query.measure)

    points = sorted((point for case in cases for point in case.points), key=lambda point: point.measured_at)
    axis = Places(db, name, [*anchor_points(points), *points] if query.by != "time" else points)
    built_in = algorithm is not None and not algorithm.registered
    by = query.by or ("commit" if axis.has_commits and (query.branch or not built_in) else "time")
    branch, places = _branch(axis, query.branch) if by == "commit" else (None, axis.in_time())

    indexes = {key: index for index, key in enumerate(places)}
    names = dict(db.execute(select(Machine.id, Machine.name)).tuples().all())
    charts = [(case, _chart(case, indexes, names, by_commit=by == "commit")) for case in cases]
    charts = [(case, chart) for case, chart in charts if chart.lines or (chart.failures and query.measure == TIME.name)]
    reviews, measure = load_reviews(db, name, query.measure), measures[query.measure]
    finder = ChangeFinder(measure, list(places.values()), list(places), reviews, algorithms, by == "commit", branch)
    changes = [one for case, chart in charts for line in chart.lines for one in finder.changes_in(case, line)]
    return Trend(
        algorithm=name,
        title=algorithm.title if algorithm else name,
        by=by,
        has_commits=axis.has_commits,
        branch=branch,
        branches=axis.branches,
        measure=measure,
        measures=list(measures.values()),
        cases=[TrendCaseOut(id=case.id, label=case.label) for case, _ in charts],
        places=list(places.values()),
        charts=_chosen(charts, query, {change.case for change in changes}),
        changes=sorted(changes, key=size_of, reverse=True),
        pending=pending,
    )


def _branch(axis: Places, wanted: str | None) -> tuple[str, dict[str, TrendPlace]]:
    """The branch to show, and its places.

    By default it is the first with a line to draw, since a branch may have only another's anchor.
    """
    views = []
    for branch in [wanted] if wanted else [*axis.branches, ALL_BRANCHES]:
        views.append((branch, axis.along(branch)))
        if len(views[-1][1]) > 1:
            return views[-1]
    return next((view for view in views if view[1]), views[-1])


def _chosen(charts: list[tuple[FollowedCase, TrendChart]], query: TrendQuery, changed: set[int]) -> list[TrendChart]:
    """The charts to draw, in their own order. Of too many, those with a change point and then the longest."""
    if query.case:
        return [chart for case, chart in charts if not set(query.case).isdisjoint(case.ids)]
    experiment = str(query.experiment)
    of_it = [chart for case, chart in charts if any(point.experiment_id == experiment for point in case.points)]
    wanted = of_it or [chart for _, chart in charts]
    ranked = sorted(wanted, key=lambda one: (one.id not in changed, -sum(len(line.place) for line in one.lines)))
    kept = {chart.id for chart in ranked[:CHARTS_AT_ONCE]}
    return [chart for chart in wanted if chart.id in kept]


def _chart(case: FollowedCase, indexes: Mapping[str, int], names: Mapping[str, str], *, by_commit: bool) -> TrendChart:
    key_of: Callable[[Point], str] = (lambda point: point.commit or "") if by_commit else key_in_time
    lines = list((lines_by_commit if by_commit else lines_in_time)(case.points))
    drawn = {(line.machine, key) for line in lines for key in line.dots}
    failed = {(point.machine, key_of(point)): point for point in case.points if point.error}
    return TrendChart(
        id=case.id,
        label=case.label,
        phase=case.phase,
        lines=[_columns(line, indexes, names) for line in lines if not indexes.keys().isdisjoint(line.dots)],
        failures=[
            Failure(
                place=indexes[key], experiment_id=point.experiment_id, case=point.case_number, error=point.error or ""
            )
            for (machine, key), point in failed.items()
            if key in indexes and (machine, key) not in drawn
        ],
    )


def _columns(line: Line, indexes: Mapping[str, int], names: Mapping[str, str]) -> TrendLine:
    placed = {indexes[key]: dot for key, dot in line.dots.items() if key in indexes}
    places = sorted(placed)
    dots = [placed[place] for place in places]
    runs = itertools.groupby(places, key=lambda place: placed[place].point.version)
    return TrendLine(
        machine=line.machine,
        machine_name=names.get(line.machine) or line.machine or "unnamed machine",
        method=line.method,
        anchor=line.anchor,
        verified=all(dot.point.verified for dot in dots),
        place=places,
        value=[dot.value for dot in dots],
        low=[dot.low for dot in dots],
        high=[dot.high for dot in dots],
        experiment_id=[dot.point.experiment_id for dot in dots],
        case=[dot.point.case_number for dot in dots],
        versions=[Version(place=next(own), version=version) for version, own in runs if version],
    )
