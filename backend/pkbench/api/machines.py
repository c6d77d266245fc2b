"""Machines, with what the line of experiments says about each."""

from fastapi import APIRouter

from pkbench.dependencies import Db
from pkbench.experiments.forecast import Forecast
from pkbench.machines import service
from pkbench.machines.models import Machine, Obstacle
from pkbench.machines.schemas import MachineOut, MachineState

router = APIRouter(tags=["installation"])


@router.get("/machines")
def list_machines(db: Db) -> list[MachineOut]:
    """Every machine that has measured something here or been imported, those with a worker first."""
    line = Forecast(db)
    return [_describe(machine, line) for machine in service.list_machines(db)]


def _describe(machine: Machine, line: Forecast) -> MachineOut:
    running = line.running.get(machine.id)
    if machine.seen_at is None:
        state = MachineState.IMPORTED
    elif not machine.online:
        state = MachineState.OFFLINE
    elif running:
        state = MachineState.RUNNING
    else:
        state = MachineState.BLOCKED if machine.held_up_by == Obstacle.HOST else MachineState.IDLE
    waiting = 0 if state is MachineState.IMPORTED else line.count_waiting_for(machine.id)
    facts = {name: getattr(machine, name) for name in MachineOut.model_fields if hasattr(machine, name)}
    return MachineOut.model_validate(facts | {"state": state, "running": running and running.id, "waiting": waiting})
