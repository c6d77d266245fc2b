import enum
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ForeignKey, case, func
from sqlalchemy.orm import Mapped, column_property, mapped_column, relationship

from pkbench.db import Base

HEARTBEAT = timedelta(seconds=5)


class Obstacle(enum.StrEnum):
    """What keeps a machine that is up and free from starting an experiment."""

    HOST = "host"
    BROKER = "broker"


class Build(Base):
    """One compiled binary, named by a digest of its bytes and of the libraries that it loads."""

    __tablename__ = "builds"

    id: Mapped[str] = mapped_column(primary_key=True)
    compiler: Mapped[str]
    flags: Mapped[str]
    libraries: Mapped[dict[str, Any]]


class Machine(Base):
    """A host with a given processor and number of usable cores; with others it is another machine."""

    __tablename__ = "machines"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    cpu_model: Mapped[str]
    usable_cores: Mapped[int]
    physical_cores: Mapped[int | None]
    # A `Topology`.
    topology: Mapped[dict[str, Any] | None]
    memory_mib: Mapped[int | None]
    system: Mapped[str]
    cpu_extensions: Mapped[list[str]]
    # The `MpiHost`s that its ranks are spread over; none if they stay on this one.
    mpi_hosts: Mapped[list[dict[str, Any]]] = mapped_column(server_default="[]")
    # What its worker runs now. Both are null for a machine known only from imported results.
    build_id: Mapped[str | None] = mapped_column(ForeignKey(Build.id))
    catalogue: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    seen_at: Mapped[datetime | None] = mapped_column()
    # A worker pushes this ahead with each heartbeat. Only the database's clock is ever compared with it.
    online_until: Mapped[datetime | None] = mapped_column()
    online: Mapped[bool] = column_property(func.coalesce(online_until > func.now(), False))
    # Whoever meets an obstacle reports it again for as long as it lasts.
    obstacle: Mapped[Obstacle | None] = mapped_column()
    obstacle_until: Mapped[datetime | None] = mapped_column()
    held_up_by: Mapped[Obstacle | None] = column_property(case((obstacle_until > func.now(), obstacle)))
    # The tokens whose experiments it has taken, the latest last. Not derived from those, which can be deleted.
    served: Mapped[list[str]] = mapped_column(server_default="{}")

    build: Mapped[Build | None] = relationship(lazy="joined")
