from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from pkbench import __version__
from pkbench.db import require_room
from pkbench.dependencies import Db, ThisServer
from pkbench.machines.service import count_online
from pkbench.schema import Problem, Schema

router = APIRouter(tags=["installation"])


class Health(Schema):
    status: Literal["ok"] = "ok"
    version: str = __version__


class Readiness(Schema):
    status: Literal["ok", "degraded"] = Field(description="Degraded: experiments are accepted, but wait or start late")
    broker_online: bool
    machines_online: int = Field(description="Machines whose worker is up")


@router.get("/health")
async def get_health() -> Health:
    """Answers as long as the server runs, whatever else is down."""
    return Health()


@router.get("/ready", responses={503: {"model": Problem}})
def get_readiness(db: Db, server: ThisServer) -> Readiness:
    """503, with the cause, unless the database answers and has room on its disk."""
    require_room(db)
    broker, machines = server.queue.answers(), count_online(db)
    return Readiness(status="ok" if broker and machines else "degraded", broker_online=broker, machines_online=machines)
