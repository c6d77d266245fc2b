from fastapi import APIRouter

from pkbench.dependencies import Db
from pkbench.machines import service
from pkbench.machines.schemas import MachineOut

router = APIRouter(tags=["installation"])


@router.get("/machines")
def list_machines(db: Db) -> list[MachineOut]:
    """Every machine that has measured something here or been imported, those with a worker first."""
    return [MachineOut.model_validate(machine) for machine in service.list_machines(db)]
