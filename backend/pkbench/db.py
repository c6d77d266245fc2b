"""The database connection, the base of all models, and migrations."""

from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy import DateTime, Double, Engine, MetaData, Text, create_engine, func, make_url, select
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import DeclarativeBase, Session, sessionmaker

from pkbench import paths
from pkbench.errors import BadInputError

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
        datetime: DateTime(timezone=True),
        list[str]: ARRAY(Text),
        dict[str, Any]: JSONB(none_as_null=True),
        list[dict[str, Any]]: JSONB,
    }


def connect(database_url: str) -> Engine:
    try:
        url = make_url(database_url).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        raise BadInputError("must look like postgresql://user:password@host/database", "PKBENCH_DATABASE_URL") from None
    # The overflow exceeds the web server's threads, so that no request waits for one that waits for a thread.
    return create_engine(url, pool_pre_ping=True, pool_size=4, max_overflow=60, connect_args={"connect_timeout": 5})


def sessions_of(engine: Engine) -> Sessions:
    return sessionmaker(engine, expire_on_commit=False)


def migrate(engine: Engine) -> None:
    """Brings the schema up to date. Several processes may call this at once."""
    # Imported here because Alembic is slow to load and workers never need it.
    from alembic import command, config, util

    alembic = config.Config()
    alembic.set_main_option("script_location", str(paths.MIGRATIONS_DIR).replace("%", "%%"))
    with engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        alembic.attributes["connection"] = connection
        try:
            command.upgrade(alembic, "head")
        except util.CommandError as error:
            raise BadInputError(f"the database was written by a newer pkbench; upgrade this one ({error})") from None
