from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from pkbench.dependencies import Db
from pkbench.experiments import service
from pkbench.experiments.dependencies import Stored
from pkbench.libraries.guide import PRESET, guide
from pkbench.libraries.implementations import algorithms_for
from pkbench.libraries.rankings import rankings
from pkbench.libraries.schemas import LibraryGuide, Ranking
from pkbench.papers.latest import latest_run
from pkbench.results.references import FASTEST
from pkbench.results.routes import Reference
from pkbench.results.series import Measured

router = APIRouter(tags=["libraries"])


@router.get("/libraries")
def get_library_guide(
    db: Db,
    experiment: Annotated[UUID | None, Query(description="By default the latest run of the preset `tls`")] = None,
    security_bits: Annotated[int | None, Query(ge=1, le=256, description="By default 128, if it was measured")] = None,
) -> LibraryGuide:
    """Signatures and key exchange at one security level, each in its best library, and the cost of a handshake."""
    found = service.get(db, experiment) if experiment else latest_run(db, PRESET)
    if found is None:
        return LibraryGuide(experiment=None)
    return guide(Measured.load(db, found), algorithms_for(db, found), security_bits)


@router.get("/experiments/{experiment_id}/rankings")
def get_rankings(experiment: Stored, db: Db, reference: Reference = FASTEST) -> list[Ranking]:
    """The implementations of each operation in order of speed, and why any other has no time."""
    return rankings(Measured.load(db, experiment), algorithms_for(db, experiment), reference)
