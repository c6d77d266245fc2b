"""The database connection, the base of all models, and migrations."""

import enum
import os
from datetime import datetime
from typing import Any, ClassVar

from pydantic_core import from_json
from sqlalchemy import DateTime, Double, Engine, Enum, MetaData, Text, create_engine, func, make_url, select
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.orm import DeclarativeBase, Session, sessionmaker

from pkbench import paths
from pkbench.errors import BadInputError, UnavailableError

type Sessions = sessionmaker[Session]

_MIGRATION_LOCK = 0x706B62656E6368


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        float: Double,
        enum.Enum: Enum(enum.Enum, native_enum=False, length=16, values_callable=lambda all_: [m.value for m in all_]),
        datetime: DateTime(timezone=True),
        list[str]: ARRAY(Text),
        dict[str, Any]: JSONB(none_as_null=True),
        list[dict[str, Any]]: JSONB,
    }


def connect(database_url: str, longest_pause_s: float = 0) -> Engine:
    """An engine for the database.

    With `longest_pause_s`, the database ends a transaction that is idle for longer, so that a frozen process cannot
    keep its locks.
    """
    try:
        url = make_url(database_url).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        raise BadInputError("must look like postgresql://user:password@host/database", "PKBENCH_DATABASE_URL") from None
    # The timeouts notice a server that vanished without closing its connections.
    timeouts = {"connect_timeout": 5, "tcp_user_timeout": 30_000, "keepalives_idle": 30}
    options: dict[str, object] = {name: value for name, value in timeouts.items() if name not in url.query}
    if longest_pause_s:
        given = url.normalized_query.get("options") or [os.environ.get("PGOPTIONS", "")]
        options["options"] = f"{given[-1]} -c idle_in_transaction_session_timeout={longest_pause_s * 1000:.0f}"
    # The overflow exceeds the web server's threads, so that no request waits for one that waits for a thread.
    pool = {"pool_pre_ping": True, "pool_size": 8, "max_overflow": 56}
    # The standard parser would take a quarter of a long trend's time.
    return create_engine(url, connect_args=options, hide_parameters=True, json_deserializer=from_json, **pool)


def is_outage(error: BaseException) -> bool:
    """Whether the database is down, full or has dropped the connection, so that the same work may succeed later."""
    return isinstance(error, OperationalError) or (isinstance(error, DBAPIError) and error.connection_invalidated)


def cause_of(error: BaseException) -> str:
    """An error's first line, without the SQL statement that met it."""
    return str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]


def sessions_of(engine: Engine) -> Sessions:
    return sessionmaker(engine, expire_on_commit=False)


def snapshots_of(engine: Engine) -> Sessions:
    """Sessions that see the database as it was at their first query, whatever is stored or deleted meanwhile."""
    return sessions_of(engine.execution_options(isolation_level="REPEATABLE READ"))


def require_room(db: Session) -> None:
    """Raises what a write would on a full disk. The query spills to a temporary file, and so changes nothing."""
    db.execute(select(func.set_config("work_mem", "64kB", True)))
    db.execute(select(func.count()).select_from(func.generate_series(1, 5000)))


def migrate(engine: Engine) -> None:
    """Brings the schema up to date. Several processes may call this at once."""
    # Imported here because Alembic is slow to load and workers never need it.
    from alembic import command, config, util

    alembic = config.Config()
    alembic.set_main_option("script_location", str(paths.MIGRATIONS_DIR).replace("%", "%%"))
    try:
        with engine.begin() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            alembic.attributes["connection"] = connection
            command.upgrade(alembic, "head")
    except OperationalError as error:
        raise UnavailableError(f"cannot reach the database: {cause_of(error)}") from None
    except util.CommandError as error:
        raise BadInputError(f"the database was written by a newer pkbench; upgrade this one ({error})") from None
