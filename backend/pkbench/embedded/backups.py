"""A whole database to and from a file, through PostgreSQL's own programs."""

import os
import subprocess
import tempfile
from pathlib import Path

from sqlalchemy import Engine, MetaData, inspect, select, table, text

from pkbench import db
from pkbench.embedded.postgres import postgres_program
from pkbench.errors import BadInputError, ConflictError, UnavailableError
from pkbench.metadata import METADATA

_VERSION_TABLE = "alembic_version"
# What people made. Workers fill the other tables by themselves.
_PRECIOUS = ("experiments", "tokens")


def save(engine: Engine, file: Path) -> None:
    """An earlier file of that name stays until the new one is whole."""
    if not inspect(engine).has_table(_VERSION_TABLE):
        raise BadInputError("this database is empty; is PKBENCH_DATA_DIR or PKBENCH_DATABASE_URL right?")
    try:
        with tempfile.NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.", delete_on_close=False) as draft:
            _run("pg_dump", engine, "--format=custom", f"--file={draft.name}")
            Path(draft.name).replace(file)
    except OSError as error:
        raise BadInputError(f"cannot write {file}: {error.strerror}") from None


def restore(engine: Engine, file: Path) -> None:
    archive = str(file.absolute())
    listing = subprocess.run([postgres_program("pg_restore"), "--list", archive], capture_output=True, text=True)
    if _VERSION_TABLE not in listing.stdout:
        raise BadInputError(f"{file} is not a backup of pkbench. {listing.stderr}".strip())
    with engine.begin() as connection:
        present = inspect(connection).get_table_names()
        for name in _PRECIOUS:
            if name in present and connection.scalar(select(select(text("1")).select_from(table(name)).exists())):
                raise ConflictError(f"this installation has {name}; restore into a new data folder or database")
        ours = MetaData()
        ours.reflect(connection, only=[name for name in present if name in (_VERSION_TABLE, *METADATA.tables)])
        ours.drop_all(connection)
    _run("pg_restore", engine, "--single-transaction", "--no-owner", "--no-privileges", "--no-comments", archive)
    db.migrate(engine)


def _run(program: str, engine: Engine, *arguments: str) -> None:
    # Every user of the host can read a command line, so the password goes another way.
    url = engine.url.set(drivername="postgresql")._replace(password=None).render_as_string()
    password = {"PGPASSWORD": str(engine.url.password)} if engine.url.password else {}
    command = [str(postgres_program(program)), "--no-password", f"--dbname={url}", *arguments]
    ended = subprocess.run(command, env=os.environ | password, capture_output=True, text=True)
    if ended.returncode != 0:
        raise UnavailableError(ended.stderr.strip())
