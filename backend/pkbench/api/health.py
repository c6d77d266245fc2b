from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from pkbench import __version__
from pkbench.dependencies import Db
from pkbench.machines.service import count_online
from pkbench.schema import Schema

router = APIRouter(tags=["installation"])


class Health(Schema):
    status: Literal["ok"] = "ok"
    version: str = __version__
    machines_online: int = Field(description="Machines whose worker is up; with none, experiments wait")


@router.get("/health")
def get_health(db: Db) -> Health:
    return Health(machines_online=count_online(db))
