"""A whole database to and from a file, through PostgreSQL's own programs."""

import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from sqlalchemy import Engine, inspect, select, table, text

from pkbench import db
from pkbench.embedded.postgres import postgres_program
from pkbench.errors import BadInputError, ConflictError, UnavailableError
from pkbench.metadata import METADATA

_VERSION_TABLE = "alembic_version"
# What people made. Workers fill the other tables by themselves.
_PRECIOUS = ("experiments", "tokens")
# pg_restore writes this whatever the server's version, and one before 17 refuses it.
_SINCE_17 = b"SET transaction_timeout = 0;\n"


def save(engine: Engine, file: Path) -> None:
    """An earlier file of that name stays until the new one is whole."""
    if not inspect(engine).has_table(_VERSION_TABLE):
        raise BadInputError("this database is empty; is PKBENCH_DATA_DIR or PKBENCH_DATABASE_URL right?")
    try:
        with tempfile.NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.", delete_on_close=False) as draft:
            _finish(_start("pg_dump", engine, "--format=custom", f"--file={draft.name}"))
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
    _load(engine, archive)
    db.migrate(engine)


def _load(engine: Engine, archive: str) -> None:
    """Replaces our tables in one transaction, which is committed only if the whole archive was read and loaded."""
    tables = ", ".join([_VERSION_TABLE, *METADATA.tables])
    clear = f"DROP TABLE IF EXISTS {tables}; DROP FUNCTION IF EXISTS pkbench_words;"
    read = [str(postgres_program("pg_restore")), "--file=-", "--no-owner", "--no-privileges", "--no-comments", archive]
    with (
        _start("psql", engine, "--no-psqlrc", "--set=ON_ERROR_STOP=1") as psql,
        subprocess.Popen(read, stdout=PIPE, stderr=PIPE) as script,
    ):
        assert psql.stdin
        assert script.stdout
        with suppress(BrokenPipeError):  # psql has stopped at an error, and says which.
            psql.stdin.write(f"BEGIN; SET client_min_messages = error; {clear}\n".encode())
            psql.stdin.writelines(line for line in script.stdout if line != _SINCE_17)
            _finish(script)
            psql.stdin.write(b"COMMIT;\n")
        _finish(psql)


def _start(program: str, engine: Engine, *arguments: str) -> subprocess.Popen[bytes]:
    # Every user of the host can read a command line, so the password goes another way.
    url = engine.url.set(drivername="postgresql")._replace(password=None).render_as_string()
    password = {"PGPASSWORD": str(engine.url.password)} if engine.url.password else {}
    # SQLAlchemy writes a space in the query as a plus, which libpq would take literally.
    address, mark, query = url.partition("?")
    command = [str(postgres_program(program)), "--no-password", f"--dbname={address}{mark}{query.replace('+', '%20')}"]
    return subprocess.Popen([*command, *arguments], env=os.environ | password, stdin=PIPE, stdout=DEVNULL, stderr=PIPE)


def _finish(process: subprocess.Popen[bytes]) -> None:
    _, complaint = process.communicate()
    if process.returncode != 0:
        raise UnavailableError(complaint.decode(errors="replace").strip())
