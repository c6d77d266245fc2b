from fastapi import APIRouter

from pkbench.dependencies import Db
from pkbench.experiments.dependencies import Stored
from pkbench.libraries.implementations import algorithms_for
from pkbench.libraries.rankings import rankings
from pkbench.libraries.schemas import Ranking
from pkbench.results.references import FASTEST
from pkbench.results.routes import Reference
from pkbench.results.series import Measured

router = APIRouter(tags=["libraries"])


@router.get("/experiments/{experiment_id}/rankings")
def get_rankings(experiment: Stored, db: Db, reference: Reference = FASTEST) -> list[Ranking]:
    """The implementations of each operation in order of speed, and why any other has no time."""
    return rankings(Measured.load(db, experiment), algorithms_for(db, experiment), reference)
