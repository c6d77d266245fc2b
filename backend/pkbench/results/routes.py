from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Path, Query
from pydantic import Field

from pkbench.dependencies import Db, StreamingDb
from pkbench.downloads import CsvResponse, attachment
from pkbench.experiments import service
from pkbench.experiments.dependencies import TAKES_SPEC, SpecBody, Stored
from pkbench.experiments.planning import place
from pkbench.results import cases, tables
from pkbench.results.answer import answer
from pkbench.results.comparison import compare
from pkbench.results.findings import findings
from pkbench.results.references import OWN, read_reference, reference_choices
from pkbench.results.rows import result_rows
from pkbench.results.schemas import (
    CaseDetail,
    Comparison,
    ExperimentAnswer,
    Finding,
    HistorySegment,
    ReferenceChoice,
    ResultRow,
)
from pkbench.results.series import Measured
from pkbench.specs.parameters import Parameters
from pkbench.specs.schema import Name

router = APIRouter(tags=["results"])

_REFERENCE = Query(
    description="The baseline: `own` serial run, the `fastest` serial run of the same work, an implementation's, "
    "or `AXIS=VALUE` for the case that has that value and is otherwise the same",
    examples=["own", "fastest", "textbook", "implementation=openssl", "algorithm=rsa-pss"],
)
Reference = Annotated[Name, _REFERENCE]
Only = Annotated[
    list[Annotated[Name, Field(pattern="=")]] | None,
    Query(max_length=100, description="`AXIS=VALUE`: leaves out cases with another value, other than baselines"),
]
Phase = Annotated[Name | None, Query(min_length=1, description="Only this phase")]
CaseNumber = Annotated[int, Path(ge=1, lt=2**31)]


@router.get("/experiments/{experiment_id}/answer")
def get_answer(
    experiment: Stored,
    db: Db,
    reference: Annotated[Name | None, _REFERENCE] = None,
    phase: Phase = None,
    only: Only = None,
) -> ExperimentAnswer:
    """What the spec asks: which is faster, with ranks, ratios and a sentence, and what more workers gain."""
    filters = {axis: value for axis, _, value in (one.partition("=") for one in only or [])}
    return answer(Measured.load(db, experiment, phase), reference, filters)


@router.get("/experiments/{experiment_id}/results")
def get_results(experiment: Stored, db: Db, reference: Reference = OWN, phase: Phase = None) -> list[ResultRow]:
    """One row for each case and phase, from the samples stored so far."""
    return result_rows(Measured.load(db, experiment, phase), reference)


@router.get("/experiments/{experiment_id}/results.csv", response_class=CsvResponse)
def get_results_csv(experiment: Stored, db: Db, reference: Reference = OWN, phase: Phase = None) -> CsvResponse:
    rows = result_rows(Measured.load(db, experiment, phase), reference)
    return CsvResponse(tables.results_csv(experiment, rows), headers=attachment(experiment.name, "results.csv"))


@router.get("/experiments/{experiment_id}/references")
def get_references(experiment: Stored) -> list[ReferenceChoice]:
    """The values of `reference` that suit this experiment."""
    return reference_choices([Parameters.model_validate(case).axes() for case in experiment.cases])


@router.post("/specs/references", openapi_extra=TAKES_SPEC)
def preview_references(spec: SpecBody, db: Db, reference: Reference = OWN) -> list[ReferenceChoice]:
    """The values of `reference` that suit a spec that has not run. One that its results would refuse is refused now."""
    plans = [[case.parameters.axes() for case in placement.plan.cases.values()] for placement in place(db, spec)]
    for planned in plans:
        read_reference(reference, planned)
    return reference_choices(plans[0])


@router.get("/experiments/{experiment_id}/samples.csv", response_class=CsvResponse)
def get_samples_csv(experiment_id: UUID, db: StreamingDb) -> CsvResponse:
    """Every timing, in the order of the runs."""
    experiment = service.get(db, experiment_id)
    return CsvResponse(tables.samples_csv(db, experiment), headers=attachment(experiment.name, "samples.csv"))


@router.get("/experiments/{experiment_id}/findings")
def get_findings(experiment: Stored, db: Db, phase: Phase = None) -> list[Finding]:
    """For each group of cases that do the same work: the best, its ties, why the curve flattens, and Amdahl fits."""
    return findings(Measured.load(db, experiment, phase))


@router.get("/experiments/{experiment_id}/cases/{number}")
def get_case(experiment: Stored, number: CaseNumber, db: Db) -> CaseDetail:
    return cases.case_detail(db, cases.get_case(db, experiment, number))


@router.get("/experiments/{experiment_id}/cases/{number}/history")
def get_history(experiment: Stored, number: CaseNumber, phase: Name, db: Db) -> list[HistorySegment]:
    """The same case in the latest 200 experiments that have it."""
    return cases.history(db, cases.get_case(db, experiment, number), phase)


@router.get("/comparison")
def get_comparison(
    experiment: Annotated[list[UUID], Query(min_length=2, max_length=8)], db: Db, phase: Phase = None
) -> Comparison:
    """Matching cases of two to eight experiments, each against the first."""
    return compare([Measured.load(db, service.get(db, experiment_id), phase) for experiment_id in experiment])
