from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pkbench.errors import ConflictError, NotFoundError
from pkbench.experiments.models import Case, Experiment, Status
from pkbench.experiments.planning import estimate_runs_s, place
from pkbench.experiments.schemas import ExperimentChanges, Preview
from pkbench.machines.schemas import Hardware
from pkbench.queue import Queue
from pkbench.specs.schema import Spec
from pkbench.specs.sweep import PlannedCase

_LEAST_TIMEOUT_S = 600
_TIMEOUT_IN_ESTIMATES = 20


def get(db: Session, experiment_id: UUID, *, lock: bool = False) -> Experiment:
    experiment = db.get(Experiment, experiment_id, with_for_update={"of": Experiment} if lock else None)
    if experiment is None:
        raise NotFoundError(f"there is no experiment {experiment_id}")
    return experiment


def preview(db: Session, spec: Spec) -> Preview:
    placement = place(db, spec)
    cases = placement.plan.cases.values()
    return Preview(
        case_count=len(cases),
        added_baselines=sum(case.added for case in cases),
        runs_total=len(cases) * spec.rounds,
        left_out=list(placement.plan.left_out.values()),
        warnings=list(dict.fromkeys(warning for case in cases for warning in case.warnings)),
        estimate_s=sum(estimate_runs_s(db, placement).values()) * spec.rounds,
        machine=Hardware.model_validate(placement.machine),
        worker_online=placement.machine.online,
    )


def submit(db: Session, queue: Queue, spec: Spec, idempotency_key: str | None = None) -> Experiment:
    if earlier := _submitted_before(db, spec, idempotency_key):
        return earlier
    experiment = _plan_experiment(db, spec)
    experiment.idempotency_key = idempotency_key
    db.add(experiment)
    try:
        db.commit()  # A worker may claim it as soon as it is published.
    except IntegrityError:
        db.rollback()
        if earlier := _submitted_before(db, spec, idempotency_key):
            return earlier
        raise
    queue.send(experiment.id, experiment.machine_id)
    return experiment


def _submitted_before(db: Session, spec: Spec, idempotency_key: str | None) -> Experiment | None:
    if idempotency_key is None:
        return None
    earlier = db.scalar(select(Experiment).where(Experiment.idempotency_key == idempotency_key))
    if earlier is not None and earlier.spec != spec.model_dump():
        raise ConflictError(f"this Idempotency-Key belongs to experiment {earlier.id}, which has another spec")
    return earlier


def _plan_experiment(db: Session, spec: Spec) -> Experiment:
    placement = place(db, spec)
    runs_s = estimate_runs_s(db, placement)
    cases = [_case(case, spec, runs_s[key]) for key, case in placement.plan.cases.items()]
    algorithms = list(dict.fromkeys(case.algorithm for case in cases))
    return Experiment(
        name=spec.name if spec.name and spec.name.strip() else ", ".join(algorithms),
        notes=spec.notes or "",
        tags=list(dict.fromkeys(spec.tags or [])),
        spec=spec.model_dump(),
        preset=spec.preset,
        algorithms=algorithms,
        option_names=placement.catalogue.option_names,
        left_out=[entry.model_dump() for entry in placement.plan.left_out.values()],
        case_count=len(cases),
        rounds=spec.rounds,
        estimate_s=sum(runs_s.values()) * spec.rounds,
        machine_id=placement.machine.id if placement.pinned else None,
        published_at=func.now(),
        cases=cases,
    )


def _case(planned: PlannedCase, spec: Spec, run_s: float) -> Case:
    return Case(
        **planned.parameters.model_dump(),
        number=planned.number,
        key=planned.key,
        work_key=planned.work_key,
        baseline_number=planned.baseline_number,
        added=planned.added,
        phases=planned.phases,
        warnings=planned.warnings,
        timeout_s=spec.timeout_seconds or max(_LEAST_TIMEOUT_S, _TIMEOUT_IN_ESTIMATES * run_s),
    )


def cancel(db: Session, experiment_id: UUID) -> Experiment:
    """A waiting experiment ends at once, a running one when its worker next looks, and an ended one stays as it is."""
    experiment = get(db, experiment_id, lock=True)
    if not experiment.status.ended:
        experiment.cancel_requested = True
    if experiment.status is Status.QUEUED:
        experiment.status = Status.CANCELLED
        experiment.finished_at = func.now()
    db.commit()
    return experiment


def change(db: Session, experiment_id: UUID, changes: ExperimentChanges) -> Experiment:
    experiment = get(db, experiment_id, lock=True)
    if changes.name is not None:
        experiment.name = changes.name
    if changes.notes is not None:
        experiment.notes = changes.notes
    if changes.tags is not None:
        experiment.tags = list(dict.fromkeys(changes.tags))
    db.commit()
    return experiment


def delete(db: Session, experiment_id: UUID) -> None:
    """A worker that is running it loses its lease, and so stops."""
    db.delete(get(db, experiment_id, lock=True))
    db.commit()
