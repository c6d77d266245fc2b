"""One case in full: its samples, how it was launched, and its history in other experiments."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session

from pkbench.errors import BadInputError, NotFoundError
from pkbench.experiments.models import Case, Experiment, Sample
from pkbench.experiments.schemas import Launch
from pkbench.machines.models import Machine
from pkbench.metrics import SAMPLED_METRICS
from pkbench.results.same_case import same_case
from pkbench.results.schemas import CaseDetail, HistoryPoint, HistorySegment, SampleOut
from pkbench.results.statistics import median_of
from pkbench.specs.parameters import Parameters, label
from pkbench.specs.schema import unknown

HISTORY_LENGTH = 200


def get_case(db: Session, experiment: Experiment, number: int) -> Case:
    case = db.scalar(select(Case).where(Case.experiment_id == experiment.id, Case.number == number))
    if case is None:
        raise NotFoundError(f"experiment {experiment.id} has no case {number}")
    return case


def case_detail(db: Session, case: Case) -> CaseDetail:
    samples = db.scalars(select(Sample).where(Sample.case_id == case.id))
    in_order = sorted(samples, key=lambda sample: (sample.round, case.phases.index(sample.phase)))
    launch = Launch.model_validate(case.launch) if case.launch else None
    axes = Parameters.model_validate(case).axes()
    derived = {
        "label": label(axes, axes),
        "shell_command": launch.shell_command() if launch else None,
        "samples": [_sample_out(sample) for sample in in_order],
    }
    stored = {name: getattr(case, name) for name in CaseDetail.model_fields if name not in derived}
    return CaseDetail.model_validate(stored | derived)


def _sample_out(sample: Sample) -> SampleOut:
    metrics = {metric.name: metric.value_in(sample.metrics) for metric in SAMPLED_METRICS}
    own = {name: getattr(sample, name) for name in SampleOut.model_fields if name not in metrics}
    return SampleOut.model_validate(sample.metrics | own | metrics)


def history(db: Session, case: Case, phase: str) -> list[HistorySegment]:
    """The latest measurements of the same case, by machine and then by time."""
    if phase not in case.phases:
        raise BadInputError(unknown("phase", phase, case.phases), "phase")
    of_phase = (Sample.case_id == Case.id) & (Sample.phase == phase)
    # Nothing says that an imported table measured the same program as any other, so it has no history but itself.
    with_machine = select(Experiment.id).where(Experiment.machine_id.is_not(None))
    from_table = db.scalar(with_machine.where(Experiment.id == case.experiment_id)) is None
    latest = (
        select(
            Case.experiment_id,
            Case.number,
            Case.version,
            Case.inputs_digest,
            Case.plugin_digest,
            Case.created_at,
            select(func.array_agg(Sample.wall_ns)).where(of_phase).scalar_subquery().label("wall_ns"),
            select(func.bool_and(Sample.verified)).where(of_phase).scalar_subquery().label("verified"),
        )
        .where(same_case(db, case), Case.error.is_(None))
        .where(Case.id == case.id if from_table else Case.experiment_id.in_(with_machine))
        .order_by(Case.created_at.desc())
        .limit(HISTORY_LENGTH)
        .subquery()
    )
    found = db.execute(
        select(latest, Experiment.name, Experiment.machine_id, Experiment.build_id, Experiment.interleave)
        .add_columns(Machine.name.label("machine"))
        .join(Experiment, Experiment.id == latest.c.experiment_id)
        .outerjoin(Machine, Machine.id == Experiment.machine_id)
        .order_by(Experiment.machine_id, latest.c.created_at)
    )
    segments = []
    for rows in _stretches(row for row in found if row.wall_ns):
        points = [
            HistoryPoint(
                experiment_id=row.experiment_id,
                experiment=row.name,
                case=row.number,
                created_at=row.created_at,
                rounds=len(row.wall_ns),
                median_ns=(time := median_of(row.wall_ns)).value,
                median_low_ns=time.low,
                median_high_ns=time.high,
                verified=row.verified,
            )
            for row in rows
        ]
        first = rows[0]
        build = first.version[:16] if first.version else first.build_id
        segments.append(
            HistorySegment(
                machine_id=first.machine_id,
                machine=first.machine,
                build=build,
                inputs_digest=rows[-1].inputs_digest,
                plugin_digest=first.plugin_digest,
                interleave=first.interleave,
                points=points,
            )
        )
    return segments


def _stretches(rows: Iterable[Row[Any]]) -> list[list[Row[Any]]]:
    """Successive measurements between which nothing is known to have changed. Older cases have no digest of inputs."""

    def setting(row: Row[Any]) -> tuple[Any, ...]:
        return row.machine_id, row.version or row.build_id or row.experiment_id, row.plugin_digest, row.interleave

    stretches: list[list[Row[Any]]] = []
    for row in rows:
        last = stretches[-1][-1] if stretches else None
        if last is None or setting(last) != setting(row) or last.inputs_digest not in (None, row.inputs_digest):
            stretches.append([])
        stretches[-1].append(row)
    return stretches
