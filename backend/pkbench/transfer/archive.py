"""Experiments from the database to the export file, and from any import into the database."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import delete, func, select, text, update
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
from pkbench.transfer.exports import export_parts
from pkbench.transfer.format import FORMAT, VERSION, CaseRecord, ExperimentRecord, Part, SampleRecord, whole

# Samples that are read or written at once.
_BATCH = 5000
# One parameter for all rows is several times as quick as one for each value.
_INSERT_SAMPLES = text(
    "INSERT INTO samples SELECT * FROM json_populate_recordset(NULL::samples, CAST(:samples AS json))"
)


class Named(Schema):
    id: UUID
    name: str


class Imported(Schema):
    imported: list[Named] = []
    already_present: list[Named] = []
    notes: list[str] = []


def choose(db: Session, ids: Sequence[UUID]) -> list[Named]:
    """The experiments to export, by default all that have ended.

    One that has not ended is refused, since a later import of the whole would skip it as already present.
    """
    if not ids:
        ended = select(Experiment.id, Experiment.name).where(Experiment.status.in_([s for s in Status if s.ended]))
        return [Named.model_validate(row) for row in db.execute(ended.order_by(Experiment.created_at))]
    experiments = [service.get(db, experiment_id) for experiment_id in dict.fromkeys(ids)]
    for experiment in experiments:
        if not experiment.status.ended:
            raise ConflictError(f"experiment {experiment.id} is {experiment.status}; wait for it or cancel it first")
    return [Named.model_validate(experiment) for experiment in experiments]


def write_export(db: Session, ids: Iterable[UUID]) -> Iterator[str]:
    """One JSON document, an experiment to a line. Only one case's samples are in memory at a time."""
    # An experiment that is deleted meanwhile must still be written whole.
    db.connection(execution_options={"isolation_level": "REPEATABLE READ"})
    yield json.dumps({"format": FORMAT, "version": VERSION, "written_by": __version__})[:-1] + ', "experiments": ['
    separator = "\n"
    for experiment_id in ids:
        if experiment := db.get(Experiment, experiment_id):
            yield separator
            yield from _write_experiment(db, experiment)
            separator = ",\n"
    yield "\n]}\n"


def _write_experiment(db: Session, experiment: Experiment) -> Iterator[str]:
    own = Case.experiment_id == experiment.id
    stored = db.scalars(select(Case).where(own).options(undefer(Case.launch)).order_by(Case.number))
    cases = {case.id: CaseRecord.model_validate(case) for case in stored}
    fields = {name: getattr(experiment, name) for name in ExperimentRecord.model_fields if name != "cases"}
    record = ExperimentRecord.model_validate(fields | {"cases": list(cases.values())})
    yield record.model_dump_json(exclude={"cases"})[:-1] + ',"cases":['
    # The outer join gives a case without samples a row too.
    query = select(Case.id, Sample.__table__).outerjoin(Sample).where(own)
    rows = db.execute(query.order_by(Case.number, Sample.round, Sample.phase).execution_options(yield_per=_BATCH))
    for place, (case_id, group) in enumerate(itertools.groupby(rows, lambda row: row.id)):
        samples = [SampleRecord.from_columns(row._asdict()) for row in group if row.round]
        yield "," * bool(place) + cases[case_id].model_copy(update={"samples": samples}).model_dump_json()
    yield "]}"


def read_export(text: str) -> list[ExperimentRecord]:
    """The experiments of an export file that fits in memory."""
    return whole(export_parts(b"", [text.encode()]))


def store(db: Session, parts: Iterable[Part]) -> Imported:
    """Stores all of an import or nothing.

    An experiment arrives whole, or after its cases, which meanwhile belong to a placeholder experiment.
    """
    outcome = Imported()
    stand_in = Experiment(name="", algorithms=[], option_names=[], case_count=0, rounds=0, status=Status.FAILED)
    db.add(stand_in)
    db.flush()
    set_aside = Case.experiment_id == stand_in.id
    waiting: list[CaseRecord] = []
    size = 0
    try:
        for part in parts:
            if isinstance(part, CaseRecord):
                waiting.append(part)
                if (size := size + 1 + len(part.samples)) < _BATCH:
                    continue
                _insert_cases(db, waiting, {"experiment_id": stand_in.id})
            elif _insert_experiment(db, part):
                belonging = {"experiment_id": part.id, "created_at": part.created_at}
                if db.connection().execute(update(Case).where(set_aside).values(belonging)).rowcount or waiting:
                    _insert_cases(db, waiting, belonging)
                else:
                    _insert_cases(db, part.cases, belonging)
                outcome.imported.append(Named.model_validate(part))
            else:
                db.connection().execute(delete(Case).where(set_aside))
                outcome.already_present.append(Named.model_validate(part))
            waiting, size = [], 0
        db.delete(stand_in)
        db.commit()
    except DataError as error:
        raise BadInputError(f"the file holds a value that cannot be stored: {cause_of(error)}") from None
    return outcome


def _insert_experiment(db: Session, record: ExperimentRecord) -> bool:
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
    return db.scalar(insert(Experiment).values(fields).on_conflict_do_nothing().returning(Experiment.id)) is not None


def _insert_cases(db: Session, cases: list[CaseRecord], belonging: dict[str, Any]) -> None:
    if not cases:
        return
    case_ids = db.scalars(
        insert(Case).returning(Case.id, sort_by_parameter_order=True),
        [case.model_dump(exclude={"samples"}) | belonging for case in cases],
    ).all()
    samples = [
        sample.to_columns() | {"case_id": case_id}
        for case_id, case in zip(case_ids, cases, strict=True)
        for sample in case.samples
    ]
    db.execute(_INSERT_SAMPLES, {"samples": to_json(samples).decode()})
