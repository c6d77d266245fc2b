"""What a route can ask for."""

from collections.abc import Iterator
from typing import Annotated, cast

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from pkbench.db import Sessions
from pkbench.queue import Queue


async def _sessions(request: Request) -> Sessions:
    return cast(Sessions, request.app.state.sessions)


async def _queue(request: Request) -> Queue:
    return cast(Queue, request.app.state.queue)


# For a stream, which outlives its route's function and so opens sessions of its own.
SessionFactory = Annotated[Sessions, Depends(_sessions)]


def _db(sessions: SessionFactory) -> Iterator[Session]:
    with sessions() as session:
        yield session


Db = Annotated[Session, Depends(_db, scope="function")]
JobQueue = Annotated[Queue, Depends(_queue)]
