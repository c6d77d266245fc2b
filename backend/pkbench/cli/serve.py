"""The commands that run the servers."""

import contextlib
import logging
import sys
import time
from typing import Annotated

import typer

from pkbench.embedded.worker import become_worker
from pkbench.errors import BadInputError, UnavailableError
from pkbench.settings import Settings

_WATCH_WORKER_S = 2


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    worker: Annotated[bool, typer.Option(help="Also measure on this machine.")] = True,
) -> None:
    """Serve the dashboard and the API, with a private database, broker and worker."""
    from pkbench.embedded.instance import running_instance

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    settings = Settings()
    print(f"pkbench: starting, with the data in {settings.data_dir}", file=sys.stderr)
    if host not in ("127.0.0.1", "localhost", "::1"):
        print(f"pkbench: there is no login, so whoever can reach {host} can submit and delete", file=sys.stderr)
    with contextlib.suppress(KeyboardInterrupt), running_instance(settings, host, port, with_worker=worker) as instance:
        print(f"pkbench is ready at {instance.address} (Ctrl-C stops it)", flush=True)
        while True:
            time.sleep(_WATCH_WORKER_S)
            if instance.worker:
                instance.worker.restart_if_ended()


def worker() -> None:
    """Measure on this machine for the installation at PKBENCH_DATABASE_URL and PKBENCH_BROKER_URL."""
    become_worker()


def migrate() -> None:
    """Bring the database at PKBENCH_DATABASE_URL up to date. `serve` does this by itself."""
    from sqlalchemy.exc import OperationalError

    from pkbench import db

    url = Settings().database_url
    if url is None:
        raise BadInputError("is not set", "PKBENCH_DATABASE_URL")
    try:
        db.migrate(db.connect(url))
    except OperationalError as error:
        raise UnavailableError(f"cannot reach the database: {error.orig}") from None
