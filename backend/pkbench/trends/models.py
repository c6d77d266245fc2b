import enum
from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import BigInteger, ForeignKey, Identity, UniqueConstraint, func
from sqlalchemy.orm import Mapped, mapped_column

from pkbench.db import Base
from pkbench.experiments.models import Case


class TrendCase(Base):
    """A case's values and one of its phases, at any revision and on any machine."""

    __tablename__ = "trend_cases"
    __table_args__ = (UniqueConstraint("algorithm", "key", "phase"),)

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    algorithm: Mapped[str]
    # The fingerprint of its axes.
    key: Mapped[str]
    phase: Mapped[str]
    axes: Mapped[dict[str, Any]]
    # The title and unit of each measure that some point has, by name.
    measures: Mapped[dict[str, Any]]


class TrendPoint(Base):
    """One measured case and phase in brief. It is derived from the samples, which are too many to read for a page."""

    __tablename__ = "trend_points"

    trend_case_id: Mapped[int] = mapped_column(ForeignKey(TrendCase.id), primary_key=True)
    case_id: Mapped[int] = mapped_column(
        BigInteger, ForeignKey(Case.id, ondelete="CASCADE"), primary_key=True, index=True
    )
    experiment_id: Mapped[UUID]
    case_number: Mapped[int]
    # A machine's id, or for imported timings whatever name they give.
    machine: Mapped[str]
    measured_at: Mapped[datetime]
    method: Mapped[str]
    commit: Mapped[str | None]
    branch: Mapped[str | None]
    # The commit that it was paired with, and whether that was a track's anchor or a gate's base.
    base: Mapped[str | None]
    tracked: Mapped[bool]
    # What else it ran on: a library's version or a build, or a digest of a program's inputs.
    version: Mapped[str | None]
    verified: Mapped[bool]
    error: Mapped[str | None]
    # By measure: the median and its bounds; if paired, also the ratio to the base, its bounds, and the base's median.
    values: Mapped[dict[str, Any]]


class Decision(enum.StrEnum):
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


class Review(Base):
    """A user's decision on a change point."""

    __tablename__ = "change_reviews"

    trend_case_id: Mapped[int] = mapped_column(ForeignKey(TrendCase.id), primary_key=True)
    measure: Mapped[str] = mapped_column(primary_key=True)
    machine: Mapped[str] = mapped_column(primary_key=True)
    # The first commit after the change or, in a trend over time, the first experiment.
    at: Mapped[str] = mapped_column(primary_key=True)
    decision: Mapped[Decision]
    decided_by: Mapped[str | None]
    decided_at: Mapped[datetime] = mapped_column(server_default=func.now())
