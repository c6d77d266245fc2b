from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import func, select, true, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pkbench.errors import ConflictError, NotFoundError
from pkbench.experiments.models import Case, Experiment, Status
from pkbench.experiments.planning import Placement, estimate_runs_s, place
from pkbench.experiments.schemas import ExperimentChanges, Preview
from pkbench.machines.schemas import Hardware
from pkbench.queue import Queue
from pkbench.specs.schema import Spec
from pkbench.specs.sweep import Plan, PlannedCase

_LEAST_TIMEOUT_S = 600
_TIMEOUT_IN_ESTIMATES = 20


class GatePlan(NamedTuple):
    """What makes an experiment a gate: its stored settings, and how it rearranges the spec's cases."""

    settings: dict[str, Any]
    arrange: Callable[[Plan], Plan]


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


def submit(
    db: Session, queue: Queue, spec: Spec, idempotency_key: str | None = None, gate: GatePlan | None = None
) -> Experiment:
    settings = gate.settings if gate else None
    if earlier := _submitted_before(db, spec, settings, idempotency_key):
        return earlier
    placement = place(db, spec)
    if gate:
        placement.plan = gate.arrange(placement.plan)
    experiment = _plan_experiment(db, spec, placement)
    experiment.idempotency_key, experiment.gate = idempotency_key, settings
    try:
        db.add(experiment)
        db.flush()
        _supersede(db, experiment)
        db.commit()  # A worker may claim it as soon as it is published.
    except IntegrityError:
        db.rollback()
        if earlier := _submitted_before(db, spec, settings, idempotency_key):
            return earlier
        raise
    queue.send(experiment.id, experiment.machine_id)
    return experiment


def _submitted_before(db: Session, spec: Spec, gate: dict[str, Any] | None, key: str | None) -> Experiment | None:
    earlier = db.scalar(select(Experiment).where(Experiment.idempotency_key == key)) if key else None
    if earlier is not None and (earlier.spec, earlier.gate) != (spec.model_dump(), gate):
        raise ConflictError(f"this Idempotency-Key belongs to experiment {earlier.id}, which has another spec")
    return earlier


def _supersede(db: Session, newer: Experiment) -> None:
    """Nobody wants the verdict on an older push. A run that has begun is left to finish."""
    if newer.branch is None:
        return
    waiting = (Experiment.status == Status.QUEUED) & Experiment.started_at.is_(None) & (Experiment.id != newer.id)
    same_job = (Experiment.branch == newer.branch) & (Experiment.name == newer.name)
    older = Experiment.commit.is_distinct_from(newer.commit) if newer.commit else true()
    reason = f"superseded by experiment {newer.id}, a newer push to {newer.branch}"
    ended = {"status": Status.CANCELLED, "error": reason, "finished_at": func.now()}
    db.execute(update(Experiment).where(waiting, same_job, older).values(ended))


def _plan_experiment(db: Session, spec: Spec, placement: Placement) -> Experiment:
    runs_s = estimate_runs_s(db, placement)
    cases = [new_case(case, runs_s[key]) for key, case in placement.plan.cases.items()]
    algorithms = list(dict.fromkeys(case.algorithm for case in cases))
    option_names = [*placement.catalogue.option_names(algorithms), *(name for case in cases for name in case.options)]
    return Experiment(
        name=spec.name if spec.name and spec.name.strip() else ", ".join(algorithms),
        notes=spec.notes or "",
        tags=list(dict.fromkeys(spec.tags or [])),
        spec=spec.model_dump(),
        preset=spec.preset,
        commit=spec.commit,
        branch=spec.branch,
        ci_url=spec.ci_url,
        algorithms=algorithms,
        option_names=list(dict.fromkeys(option_names)),
        left_out=[entry.model_dump() for entry in placement.plan.left_out.values()],
        case_count=len(cases),
        rounds=spec.rounds,
        estimate_s=sum(runs_s.values()) * spec.rounds,
        machine_id=placement.machine.id if placement.pinned else None,
        published_at=func.now(),
        cases=cases,
    )


def new_case(planned: PlannedCase, estimate_s: float = 0) -> Case:
    return Case(
        **planned.parameters.model_dump(),
        number=planned.number,
        key=planned.key,
        work_key=planned.work_key,
        work_scale=planned.work_scale,
        baseline_number=planned.baseline_number,
        added=planned.added,
        phases=planned.phases,
        warnings=planned.warnings,
        timeout_s=planned.timeout_s or max(_LEAST_TIMEOUT_S, _TIMEOUT_IN_ESTIMATES * estimate_s),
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
