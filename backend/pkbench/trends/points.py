"""A trend's cases and their points, as the database has them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Text, select
from sqlalchemy.orm import Session

from pkbench.catalogue.schema import REVISION, Algorithm
from pkbench.grouping import grouped
from pkbench.specs.parameters import fingerprint, label, naming_axes
from pkbench.trends.measures import TrendMeasure
from pkbench.trends.models import TrendCase, TrendPoint


class Point(NamedTuple):
    """A row of `TrendPoint`, whose `values` are those of one measure, or None if the case failed."""

    trend_case_id: int
    experiment_id: str
    case_number: int
    machine: str
    measured_at: datetime
    method: str
    commit: str | None
    branch: str | None
    base: str | None
    tracked: bool
    version: str | None
    verified: bool
    error: str | None
    values: Any


@dataclass
class FollowedCase:
    axes: dict[str, Any]
    phase: str
    # The ids of its `TrendCase` rows: several, if it has gained an option since its first results.
    ids: list[int] = field(default_factory=list)
    label: str = ""
    # Oldest first.
    points: list[Point] = field(default_factory=list)

    @property
    def id(self) -> int:
        return self.ids[0]


def load_cases(
    db: Session, name: str, algorithm: Algorithm | None
) -> tuple[list[FollowedCase], dict[str, TrendMeasure]]:
    """An algorithm's cases that have points, and their measures.

    An option added later counts as having had its default.
    """
    has_points = select(TrendPoint.case_id).where(TrendPoint.trend_case_id == TrendCase.id).exists()
    stored = db.scalars(select(TrendCase).where(TrendCase.algorithm == name, has_points).order_by(TrendCase.id)).all()
    defaults = {axis.name: axis.default for axis in (algorithm.options if algorithm else []) if axis.name != REVISION}
    cases: dict[tuple[str, str], FollowedCase] = {}
    for one in stored:
        axes = one.axes | {name: value for name, value in defaults.items() if name not in one.axes}
        cases.setdefault((fingerprint(axes), one.phase), FollowedCase(axes, one.phase)).ids.append(one.id)

    naming = naming_axes([case.axes for case in cases.values()])
    several_phases = len({case.phase for case in cases.values()}) > 1
    for case in cases.values():
        # PostgreSQL does not keep the order of a map's keys.
        axes = dict(sorted(case.axes.items(), key=lambda item: item[0] in ("processes", "threads")))
        case.label = ", ".join(filter(None, [label(axes, naming), case.phase * several_phases])) or name
    measures = {name: TrendMeasure.model_validate(measure) for one in stored for name, measure in one.measures.items()}
    return list(cases.values()), measures


def load_points(db: Session, cases: list[FollowedCase], measure: str) -> None:
    special = {"experiment_id": TrendPoint.experiment_id.cast(Text), "values": TrendPoint.values[measure]}
    columns = [special[name] if name in special else getattr(TrendPoint, name) for name in Point._fields]
    query = select(*columns).where(
        TrendPoint.trend_case_id.in_([id_ for case in cases for id_ in case.ids]),
        TrendPoint.values.has_key(measure) | TrendPoint.error.is_not(None),
    )
    by_id = grouped(map(Point._make, db.connection().execute(query).all()), lambda point: point.trend_case_id)
    for case in cases:
        points = (point for id_ in case.ids for point in by_id[id_])
        case.points = sorted(points, key=lambda point: (point.measured_at, point.case_number))
