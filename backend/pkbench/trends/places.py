"""The x axis of a trend: commits along a branch, or experiments in time."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from pkbench.commits.models import Branch, Commit
from pkbench.trends.points import Point
from pkbench.trends.schemas import ALL_BRANCHES, TrendPlace


def key_in_time(point: Point) -> str:
    return point.experiment_id + (f" {point.commit}" if point.commit else "")


class Places:
    """Orders a trend's points along the x axis. Places are keyed by commit, or by `key_in_time`."""

    def __init__(self, db: Session, program: str, points: Sequence[Point]) -> None:
        self._points = points
        columns = select(Commit.hash, Commit.parent, Commit.subject, Commit.committed_at, Commit.url)
        self._commits: dict[str | None, Any] = {
            row.hash: row for row in db.connection().execute(columns.where(Commit.program == program)).all()
        }
        known = db.scalars(select(Branch).where(Branch.program == program).order_by(~Branch.is_default, Branch.name))
        self._branches = {branch.name: branch for branch in known}
        self._first_points = {point.commit: point for point in reversed(points) if point.commit}

    @property
    def has_commits(self) -> bool:
        return bool(self._first_points)

    @property
    def branches(self) -> list[str]:
        """The branches' names: the repository's default, then those with the latest results."""
        default = (name for name, branch in self._branches.items() if branch.is_default)
        named = (point.branch for point in reversed(self._points) if point.branch and point.commit)
        return list(dict.fromkeys([*default, *named, *self._branches]))

    def in_time(self) -> dict[str, TrendPlace]:
        firsts = {key_in_time(point): point for point in self._points}
        return {
            key: self._place(x, point).model_copy(update={"date": point.measured_at})
            for x, (key, point) in enumerate(firsts.items())
        }

    def along(self, branch: str) -> dict[str, TrendPlace]:
        """The places on a branch. A commit that has left it stands where it forked, and an unknown one last."""
        if branch == ALL_BRANCHES:
            return self._by_date(list(self._first_points), 0)
        xs = self._first_parents(branch)
        places = {one: self._place(x, self._first_points[one]) for one, x in xs.items() if one in self._first_points}
        others = {point.commit: None for point in self._points if point.branch == branch and point.commit not in xs}
        unknown = []
        for commit in filter(None, others):
            if (x := self._x_from_fork(commit, xs)) is None:
                unknown.append(commit)
            else:
                places[commit] = self._place(x, self._first_points[commit], on_branch=False)
        places |= self._by_date(unknown, len(xs))
        return dict(sorted(places.items(), key=lambda item: item[1].x))

    def _first_parents(self, branch: str) -> dict[str, int]:
        chain: dict[str, None] = {}
        commit = self._branches[branch].tip if branch in self._branches else None
        while commit in self._commits and commit and commit not in chain:
            chain[commit], commit = None, self._commits[commit].parent
        return {commit: x for x, commit in enumerate(reversed(chain))}

    def _x_from_fork(self, commit: str, xs: dict[str, int]) -> int | None:
        """The x of a commit off the branch, counted from its fork or a rewritten root.

        None if no worker has seen it.
        """
        steps = 0
        while commit not in xs and commit in self._commits and self._commits[commit].parent is not None:
            commit, steps = self._commits[commit].parent, steps + 1
        return xs.get(commit, -1) + steps if steps and xs else None

    def _by_date(self, commits: list[str], first_x: int) -> dict[str, TrendPlace]:
        """Places by commit date. Ties keep the order of the default branch, or else that of their results."""
        on_default = self._first_parents(next(iter(self._branches), "")) if commits else {}
        places = {commit: self._place(0, self._first_points[commit]) for commit in commits}
        order = {one: (places[one].date, on_default.get(one, 0), self._first_points[one].measured_at) for one in places}
        for x, commit in enumerate(ordered := sorted(places, key=order.__getitem__), start=first_x):
            places[commit].x = x
        return {commit: places[commit] for commit in ordered}

    def _place(self, x: int, point: Point, *, on_branch: bool = True) -> TrendPlace:
        _, _, subject, date, url = self._commits.get(point.commit) or (None, None, None, None, None)
        return TrendPlace(
            x=x, commit=point.commit, subject=subject, date=date or point.measured_at, url=url, on_branch=on_branch
        )
