"""What a route can ask for."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, cast

from fastapi import Depends, Request
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from pkbench.db import Sessions
from pkbench.queue import Queue
from pkbench.settings import Settings


@dataclass(frozen=True)
class Server:
    settings: Settings
    sessions: Sessions
    snapshots: Sessions
    queue: Queue
    login_required: bool
    # Set when the server is asked to end, so that the sweeper and the event streams let it.
    stopping: threading.Event = field(default_factory=threading.Event)


async def _server(request: Request) -> Server:
    return cast(Server, request.app.state.server)


ThisServer = Annotated[Server, Depends(_server)]


def _db(server: ThisServer, request: Request) -> Iterator[Session]:
    """A request's session. A GET reads one snapshot, so an experiment that is deleted meanwhile is whole or unknown."""
    session = (server.snapshots if request.method == "GET" else server.sessions)()
    try:
        yield session
    finally:
        # A rollback that fails loses nothing, and after a streamed answer its error would reset the connection.
        with suppress(DBAPIError):
            session.close()


Db = Annotated[Session, Depends(_db, scope="function")]
# For a body that is still being written when its route's function has returned.
StreamingDb = Annotated[Session, Depends(_db, scope="request")]
