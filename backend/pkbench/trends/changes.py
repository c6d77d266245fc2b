"""A line's change points for people: in words, with their reviews, and with the bisection that would name a commit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pkbench.access.callers import Caller
from pkbench.catalogue.schema import REVISION, Algorithm
from pkbench.commits.schemas import BisectSettings
from pkbench.errors import NotFoundError
from pkbench.metrics import INSTRUCTION_COUNTS
from pkbench.specs.parameters import Parameters
from pkbench.specs.schema import Spec
from pkbench.trends.measures import SPEEDUP, TIME, TrendMeasure
from pkbench.trends.models import Review, TrendCase
from pkbench.trends.points import FollowedCase
from pkbench.trends.schemas import ALL_BRANCHES, Bisection, Change, ReviewIn, TrendLine, TrendPlace

_UNPAIRED = "These were not measured in pairs, so the machine may have changed instead."


@dataclass
class ChangeFinder:
    """Finds the changes in one view of a trend. `keys` has the key of each of `places`."""

    measure: TrendMeasure
    places: Sequence[TrendPlace]
    keys: Sequence[str]
    reviews: Sequence[Review]
    # By a machine's id, its entry for this algorithm.
    algorithms: Mapping[str, Algorithm | None]
    by_commit: bool
    branch: str | None

    def changes_in(self, case: FollowedCase, line: TrendLine) -> Iterator[Change]:
        from pkbench.trends.change_points import change_points

        own = [index for index, place in enumerate(line.place) if self.places[place].on_branch]
        widths = [(line.high[index] or 0) - (line.low[index] or 0) for index in own]
        for found in change_points([line.value[index] for index in own], widths):
            place, before, after = (line.place[own[one]] for one in found[:3])
            review = self._review(case, line.machine, before, after)
            ratio, low, high = found.ratio or (None, None, None)
            better = self.measure.more_is_better
            change = Change(
                case=case.id,
                measure=self.measure.name,
                machine=line.machine,
                at=review.at if review else self.keys[place],
                label=case.label,
                machine_name=line.machine_name,
                place=place,
                surely_before=before,
                surely_after=after,
                suspects=self.places[after].x - self.places[before].x
                if self.by_commit
                else found.surely_after - found.surely_before,
                before=found.before,
                after=found.after,
                ratio=ratio,
                ratio_low=low,
                ratio_high=high,
                worse=None if better is None else better == (found.after < found.before),
                cautions=list(_cautions(line, before, after)),
                sentence="",
                decision=review.decision if review else None,
                decided_by=review.decided_by if review else None,
                bisection=None,
            )
            change.sentence, change.bisection = self._sentence(change), self._bisection(change, case, line)
            yield change

    def _review(self, case: FollowedCase, machine: str, before: int, after: int) -> Review | None:
        """A change point's review.

        New results may move the point a little, so a review anywhere in its range counts.
        """
        own = (one for one in self.reviews if one.trend_case_id in case.ids and one.machine == machine)
        return next((one for one in own if one.at in self.keys[before + 1 : after + 1]), None)

    def _sentence(self, change: Change) -> str:
        verb = "rises" if change.after > change.before else "falls"
        if change.ratio and change.ratio_low and change.ratio_high:
            low, high = sorted(abs(bound - 1) for bound in (change.ratio_low, change.ratio_high))
            size = f"by {abs(change.ratio - 1):.1%} ({low:.1%} to {high:.1%})"
        else:
            size = f"from {change.before:.3g} to {change.after:.3g}"
        first, before, after = (self._name(one) for one in (change.place, change.surely_before, change.surely_after))
        where = f"at {first}" if change.suspects == 1 else f"somewhere after {before}, up to {after}"
        return " ".join([f"{self.measure.title} {verb} {size} {where}.", *change.cautions])

    def _name(self, index: int) -> str:
        place = self.places[index]
        return f"{place.commit:.12}" if self.by_commit else f"{place.date:%Y-%m-%d %H:%M %Z}"

    def _bisection(self, change: Change, case: FollowedCase, line: TrendLine) -> Bisection | None:
        algorithm, counted = self.algorithms.get(line.machine), self.measure.name in INSTRUCTION_COUNTS
        decidable = counted or self.measure.name in (TIME.name, SPEEDUP.name)
        if not (self.by_commit and change.worse and change.ratio and decidable):
            return None
        if not (algorithm and algorithm.axis(REVISION)):
            return None
        fields = Parameters.from_axes(case.axes).model_dump(exclude_none=True)
        method = {"machine": line.machine, "interleave": line.method, "count_instructions": counted or None}
        method["branch"] = None if self.branch == ALL_BRANCHES else self.branch
        settings = BisectSettings(
            good=str(self.places[change.surely_before].commit),
            bad=str(self.places[change.surely_after].commit),
            on="scaling" if self.measure.name == SPEEDUP.name else "time",
            margin=round(min(0.5, math.sqrt(max(change.ratio, 1 / change.ratio)) - 1), 4),
        )
        return Bisection(spec=Spec.parse(fields | method), settings=settings)


def _cautions(line: TrendLine, *ends: int) -> Iterator[str]:
    old, new = (next((one.version for one in reversed(line.versions) if one.place <= end), None) for end in ends)
    if old and new and old != new:
        yield f"There {old} became {new}."
    if line.anchor is None:
        yield _UNPAIRED


def size_of(change: Change) -> float:
    """A change's size for sorting. One from or to zero counts as the largest."""
    return abs(math.log(change.ratio)) if change.ratio else math.inf


def load_reviews(db: Session, algorithm: str, measure: str) -> Sequence[Review]:
    own = select(Review).join(TrendCase).where(TrendCase.algorithm == algorithm, Review.measure == measure)
    return db.scalars(own.order_by(Review.decided_at.desc())).all()


def review(db: Session, caller: Caller, given: ReviewIn) -> None:
    if db.get(TrendCase, given.case) is None:
        raise NotFoundError(f"no trend has a case {given.case}")
    key = {"trend_case_id": given.case, "measure": given.measure, "machine": given.machine, "at": given.at}
    db.execute(delete(Review).filter_by(**key))
    if given.decision:
        decided = insert(Review).values(**key, decision=given.decision, decided_by=caller.name)
        db.execute(decided.on_conflict_do_nothing())
    db.commit()
