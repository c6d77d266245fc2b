"""Experiments to and from the export file."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from uuid import UUID

from pydantic import ValidationError
from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import DataError
from sqlalchemy.orm import Session, undefer

from pkbench import __version__
from pkbench.db import cause_of
from pkbench.errors import BadInputError, ConflictError
from pkbench.experiments import service
from pkbench.experiments.models import Case, Experiment, Sample, Status
from pkbench.machines.models import Build, Machine
from pkbench.schema import Schema
from pkbench.transfer.format import FORMAT, VERSION, CaseRecord, ExperimentRecord, ExportFile, Header, SampleRecord


class Named(Schema):
    id: UUID
    name: str


class Imported(Schema):
    imported: list[Named] = []
    already_present: list[Named] = []
    notes: list[str] = []


def choose(db: Session, ids: Sequence[UUID]) -> list[Named]:
    """These, or else all that have ended. An import skips what it has, so a part must never pass for the whole."""
    if not ids:
        ended = select(Experiment.id, Experiment.name).where(Experiment.status.in_([s for s in Status if s.ended]))
        return [Named.model_validate(row) for row in db.execute(ended.order_by(Experiment.created_at))]
    experiments = [service.get(db, experiment_id) for experiment_id in dict.fromkeys(ids)]
    for experiment in experiments:
        if not experiment.status.ended:
            raise ConflictError(f"experiment {experiment.id} is {experiment.status}; wait for it or cancel it first")
    return [Named.model_validate(experiment) for experiment in experiments]


def write_export(db: Session, ids: Iterable[UUID]) -> Iterator[str]:
    """One JSON document, an experiment to a line."""
    yield json.dumps({"format": FORMAT, "version": VERSION, "written_by": __version__})[:-1] + ', "experiments": ['
    separator = "\n"
    for experiment_id in ids:
        if experiment := db.get(Experiment, experiment_id):
            yield separator + _record(db, experiment).model_dump_json()
            separator = ",\n"
    yield "\n]}\n"


def _record(db: Session, experiment: Experiment) -> ExperimentRecord:
    own = Case.experiment_id == experiment.id
    samples: dict[int, list[SampleRecord]] = defaultdict(list)
    for row in db.execute(select(Sample.__table__).join(Case).where(own).order_by(Sample.round, Sample.phase)):
        samples[row.case_id].append(SampleRecord.from_columns(row._asdict()))
    cases = db.scalars(select(Case).where(own).options(undefer(Case.launch)).order_by(Case.number))
    records = [CaseRecord.model_validate(case).model_copy(update={"samples": samples[case.id]}) for case in cases]
    fields = {name: getattr(experiment, name) for name in ExperimentRecord.model_fields if name != "cases"}
    return ExperimentRecord.model_validate(fields | {"cases": records})


def read_export(text: str) -> list[ExperimentRecord]:
    try:
        version = Header.model_validate_json(text).version
        if version > VERSION:
            raise BadInputError(f"the file has format version {version}, and this pkbench reads up to {VERSION}")
        return ExportFile.model_validate_json(text).experiments
    except ValidationError as invalid:
        error = invalid.errors(include_input=False)[0]
        place = ".".join(str(part)[:40] for part in error["loc"])
        raise BadInputError(f"not a whole pkbench export: {place}{': ' if place else ''}{error['msg']}") from None


def store(db: Session, records: Iterable[ExperimentRecord]) -> Imported:
    """All of them or none."""
    outcome = Imported()
    try:
        for record in records:
            listed = outcome.imported if _insert(db, record) else outcome.already_present
            listed.append(Named(id=record.id, name=record.name))
        db.commit()
    except DataError as error:
        raise BadInputError(f"the file holds a value that cannot be stored: {cause_of(error)}") from None
    return outcome


def _insert(db: Session, record: ExperimentRecord) -> bool:
    for table, part in ((Machine, record.machine), (Build, record.build)):
        if part:
            db.execute(insert(table).values(part.model_dump()).on_conflict_do_nothing())
    fields = record.model_dump(exclude={"machine", "build", "cases"}) | {
        "machine_id": record.machine and record.machine.id,
        "build_id": record.build and record.build.id,
        "gate": record.gate and record.gate.model_dump(mode="json"),
        "case_count": len(record.cases),
        "imported_at": func.now(),
    }
    if db.scalar(insert(Experiment).values(fields).on_conflict_do_nothing().returning(Experiment.id)) is None:
        return False
    belonging = {"experiment_id": record.id, "created_at": record.created_at}
    case_ids = db.scalars(
        insert(Case).returning(Case.id, sort_by_parameter_order=True),
        [case.model_dump(exclude={"samples"}) | belonging for case in record.cases],
    ).all()
    samples = [
        sample.to_columns() | {"case_id": case_id}
        for case_id, case in zip(case_ids, record.cases, strict=True)
        for sample in case.samples
    ]
    if samples:
        db.connection().execute(insert(Sample), samples)
    return True
