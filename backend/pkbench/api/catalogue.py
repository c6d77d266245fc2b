"""The catalogue of all machines together, with the limits, flags and metrics that go with it."""

from fastapi import APIRouter
from pydantic import Field

from pkbench import limits
from pkbench.catalogue.merge import merge_algorithms
from pkbench.catalogue.schema import Algorithm, BrokenManifest
from pkbench.dependencies import Db
from pkbench.machines.service import require_catalogues
from pkbench.metrics import METRICS, ResultMetric
from pkbench.results.flags import ADVICE, Flag
from pkbench.schema import Schema

router = APIRouter(tags=["installation"])


class Limits(Schema):
    body_bytes: int = limits.BODY_BYTES
    import_bytes: int = limits.EXPORT_BYTES
    cases: int = limits.CASES
    rounds: int = limits.ROUNDS
    message_length: int = limits.MESSAGE_LENGTH
    threads: int = limits.THREADS
    processes: int = limits.PROCESSES


class CatalogueOut(Schema):
    algorithms: list[Algorithm]
    broken_manifests: list[BrokenManifest] = Field(description="Programs that a worker could not register")
    limits: Limits = Limits()


class FlagOut(Schema):
    name: Flag
    advice: str = Field(description="One sentence: what it means, and what to try")


@router.get("/catalogue")
def get_catalogue(db: Db) -> CatalogueOut:
    """The algorithms that some machine can run, with their axes and the rules for combining them."""
    known = require_catalogues(db)
    broken = [one for machine, catalogue in known if machine.online for one in catalogue.broken_manifests]
    return CatalogueOut(algorithms=merge_algorithms(catalogue for _, catalogue in known), broken_manifests=broken)


@router.get("/result-metrics")
def list_metrics() -> list[ResultMetric]:
    """What samples and results hold besides wall time."""
    return list(METRICS)


@router.get("/flags")
def list_flags() -> list[FlagOut]:
    """The flags that a result can carry."""
    return [FlagOut(name=flag, advice=advice) for flag, advice in ADVICE.items()]
