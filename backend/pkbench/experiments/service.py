"""What can be done to a stored experiment."""

from uuid import UUID

from sqlalchemy import sql
from sqlalchemy.orm import Session

from pkbench.access.callers import Caller
from pkbench.errors import NotFoundError
from pkbench.experiments.models import Case, Experiment, Sample, Status
from pkbench.experiments.schemas import ExperimentChanges


def get(db: Session, experiment_id: UUID, *, lock: bool = False) -> Experiment:
    experiment = db.get(Experiment, experiment_id, with_for_update={"of": Experiment} if lock else None)
    if experiment is None:
        raise NotFoundError(f"there is no experiment {experiment_id}")
    return experiment


def _get_own(db: Session, caller: Caller, experiment_id: UUID) -> Experiment:
    experiment = get(db, experiment_id, lock=True)
    caller.require_owner(experiment.submitted_by)
    return experiment


def cancel(db: Session, caller: Caller, experiment_id: UUID) -> Experiment:
    """A waiting experiment ends at once, a running one when its worker next looks, and an ended one stays as it is."""
    experiment = _get_own(db, caller, experiment_id)
    if not experiment.status.ended:
        experiment.cancel_requested = True
    if experiment.status is Status.QUEUED:
        experiment.end(Status.CANCELLED)
    db.commit()
    return experiment


def stop(db: Session, caller: Caller, experiment_id: UUID, reason: str) -> Experiment:
    """Ends it now, with its whole rounds. A worker that is running it loses its lease; an ended one stays as it is."""
    experiment = _get_own(db, caller, experiment_id)
    if not experiment.status.ended:
        done, experiment.lease_until = experiment.rounds_done, None
        keep_whole_rounds(db, experiment_id, done)
        experiment.end(Status.CANCELLED, f"stopped after {done} of {experiment.rounds} rounds: {reason}")
    db.commit()
    return experiment


def keep_whole_rounds(db: Session, experiment_id: UUID, rounds_done: int) -> None:
    """Drops the samples of an interrupted round, and takes its runs off the progress."""
    own = sql.select(Case.id).where(Case.experiment_id == experiment_id)
    db.execute(sql.delete(Sample).where(Sample.case_id.in_(own), Sample.round > rounds_done))
    progress = sql.update(Experiment).where(Experiment.id == experiment_id)
    db.execute(progress.values(runs_done=rounds_done * Experiment.case_count))


def change(db: Session, caller: Caller, experiment_id: UUID, changes: ExperimentChanges) -> Experiment:
    experiment = _get_own(db, caller, experiment_id)
    if changes.name is not None:
        experiment.name = changes.name
    if changes.notes is not None:
        experiment.notes = changes.notes
    if changes.tags is not None:
        experiment.tags = list(dict.fromkeys(changes.tags))
    db.commit()
    return experiment


def delete(db: Session, caller: Caller, experiment_id: UUID) -> None:
    """A worker that is running it loses its lease, and so stops."""
    db.delete(_get_own(db, caller, experiment_id))
    db.commit()
