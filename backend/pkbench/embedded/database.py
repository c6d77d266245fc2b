"""The installation's database for a command that needs nothing else."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sqlalchemy import Engine
from sqlalchemy.exc import OperationalError

from pkbench import db
from pkbench.embedded.data_dir import AlreadyRunningError, DataDir
from pkbench.embedded.postgres import postgres_url, running_postgres
from pkbench.errors import BadInputError, UnavailableError
from pkbench.settings import Settings


@contextmanager
def reachable_database(settings: Settings) -> Iterator[Engine]:
    """The one that the settings name, or the running instance's, or else the private one, started meanwhile."""
    with ExitStack() as stack:
        engine = db.connect(settings.database_url or _private_url(DataDir(settings.data_dir), stack))
        stack.callback(engine.dispose)
        try:
            yield engine
        except OperationalError as error:
            raise UnavailableError(f"the database is not available: {db.cause_of(error)}") from None


def _private_url(folder: DataDir, stack: ExitStack) -> str:
    try:
        lock = stack.enter_context(folder.owned())
    except AlreadyRunningError as other:
        if other.running.database_url is None:
            raise BadInputError("must be set as for the server that is running", "PKBENCH_DATABASE_URL") from None
        return other.running.database_url
    sockets = stack.enter_context(folder.sockets())
    stack.enter_context(running_postgres(folder.postgres, sockets, folder.logs / "postgres.log", lock))
    return postgres_url(sockets)
