"""What an import would store, worked out without storing it."""

from collections.abc import Iterable, Iterator
from uuid import UUID

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from pkbench.experiments.mapping import TableMapping
from pkbench.experiments.models import Case, Experiment
from pkbench.results.rows import result_rows
from pkbench.results.schemas import ResultRow
from pkbench.results.series import Measured, Series
from pkbench.schema import Schema
from pkbench.specs.parameters import Parameters
from pkbench.transfer.format import CaseRecord, ExperimentRecord, Part
from pkbench.transfer.options import Question
from pkbench.transfer.timings import TableReading

_SHOWN_ROWS = 6
_SHOWN_CHARACTERS = 60


class PreviewedExperiment(Schema):
    id: UUID
    name: str
    already_present: bool
    case_count: int
    option_names: list[str]
    results: list[ResultRow] = Field(description="As `GET /experiments/{id}/results` would be; empty for an export")


class ImportPreview(Schema):
    mapping: TableMapping | None = Field(None, description="Null for an export file")
    rows: list[list[str]] = Field([], description="The table's first, with a cell for each column of the mapping")
    row_count: int = 0
    sheets: list[str] = Field([], description="All those of a workbook")
    questions: list[Question] = Field([], description="While there is one, the import is refused")
    notes: list[str] = []
    experiments: list[PreviewedExperiment] = Field([], description="Empty while there are questions")


def preview(db: Session, file: TableReading | Iterator[Part]) -> ImportPreview:
    if not isinstance(file, TableReading):
        return ImportPreview(experiments=[_listed(db, part, []) for part in file if isinstance(part, ExperimentRecord)])
    sheet = file.sheet
    first = [[text[:_SHOWN_CHARACTERS] for text in column.cells[:_SHOWN_ROWS]] for column in sheet.columns]
    return ImportPreview(
        mapping=file.mapping,
        rows=list(map(list, zip(*first, strict=True))),
        row_count=len(sheet.lines),
        sheets=sheet.names,
        questions=file.questions,
        notes=file.notes,
        experiments=[_listed(db, *results_of(one.parts())) for one in file.experiments],
    )


def results_of(parts: Iterable[Part]) -> tuple[ExperimentRecord, list[ResultRow]]:
    """Of one experiment. The models here never join a session."""
    cases: list[Case] = []
    series: list[Series] = []
    for part in parts:
        if isinstance(part, CaseRecord):
            cases.append(Case(**part.model_dump(exclude={"samples"})))
            series += _series(cases[-1], part)
        else:
            record = part
    fields = record.model_dump(include={"name", "option_names", "mapping", "paired", "interleave"})
    return record, result_rows(Measured(Experiment(**fields, cases=cases), series))


def _series(case: Case, record: CaseRecord) -> Iterable[Series]:
    by_phase = {phase: Series(case, phase, Parameters.model_validate(case)) for phase in case.phases}
    for sample in record.samples if case.error is None else []:
        by_phase[sample.phase].wall_ns[sample.round] = sample.wall_ns
        by_phase[sample.phase].metrics[sample.round] = sample.other_metrics
    return by_phase.values()


def _listed(db: Session, record: ExperimentRecord, results: list[ResultRow]) -> PreviewedExperiment:
    return PreviewedExperiment(
        id=record.id,
        name=record.name,
        already_present=db.scalar(select(Experiment.id).where(Experiment.id == record.id)) is not None,
        case_count=len(record.cases),
        option_names=record.option_names,
        results=results,
    )
