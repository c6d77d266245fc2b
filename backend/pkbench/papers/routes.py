from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from pkbench.dependencies import Db
from pkbench.machines.service import usable_machines
from pkbench.papers.fitting import fitted_preset
from pkbench.papers.latest import LatestRuns, latest_run, pending_run
from pkbench.papers.presets import Preset, all_presets, get_preset
from pkbench.papers.reproduction import Reproduction, reproduce

router = APIRouter(tags=["presets"])


@router.get("/presets")
def list_presets(db: Db) -> list[Preset]:
    """Ready-made specs, fitted to the machine with the most cores. Submit one's `spec` or `full_spec` to run it."""
    machines = usable_machines(db)
    return [fitted_preset(preset, machines) for preset in all_presets().values()]


@router.get("/presets/{name}/latest")
def get_latest_runs(name: str, db: Db) -> LatestRuns:
    """The experiment whose results stand for the preset, and one that is still to end."""
    shown, pending = latest_run(db, get_preset(name).name), pending_run(db, name)
    return LatestRuns(shown=shown.id if shown else None, pending=pending.id if pending else None)


@router.get("/presets/{name}/reproduction")
def get_reproduction(
    name: str,
    db: Db,
    experiment: Annotated[UUID | None, Query(description="By default the latest that ran this preset")] = None,
) -> Reproduction:
    """Every number that the preset's paper publishes, beside ours, with a verdict on each ratio."""
    return reproduce(db, name, experiment)
