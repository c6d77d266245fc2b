"""Moves a commit job on: reads the step that has ended, and queues the next as an ordinary experiment."""

import functools
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pkbench import limits
from pkbench.catalogue.schema import REVISION, SIDE
from pkbench.commits.bisection import Pairing, bisect
from pkbench.commits.models import Commit, CommitJob, JobKind, Outcome, Step
from pkbench.commits.schemas import BisectSettings, CommitRange, Conclusion
from pkbench.commits.tracking import track
from pkbench.errors import BadInputError
from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.submission import GatePlan, plan_experiments
from pkbench.gates.judgement import judge
from pkbench.gates.schemas import CheckOut, GateSettings
from pkbench.gates.submission import both_sides, plan_gate
from pkbench.specs.schema import Spec

_MERGE = " It is a merge; to look inside it, bisect again with --bad {0:.12}^2."


def advance(db: Session, job: CommitJob) -> None:
    """For a locked job whose range has been read. Does nothing while its step waits or runs."""
    steps = db.scalars(select(Step).where(Step.job_id == job.id).order_by(Step.created_at)).all()
    try:
        if steps and steps[-1].outcome is None:
            experiment = steps[-1].experiment
            if not experiment.status.ended:
                return
            if experiment.status is Status.CANCELLED:
                job.end(Status.CANCELLED, "one of its experiments was cancelled")
                return
            _settle(db, steps)
        _go_on(db, job, steps)
    except BadInputError as error:
        job.end(Status.FAILED, str(error))


def _go_on(db: Session, job: CommitJob, steps: Sequence[Step]) -> None:
    within = CommitRange.model_validate(job.range)
    if job.kind is JobKind.TRACK:
        wanted = track(db, job, within, steps)
    else:
        wanted = bisect(within, BisectSettings.model_validate(job.settings), steps)
    if isinstance(wanted, Conclusion):
        if wanted.found and db.get_one(Commit, (job.program, wanted.found)).is_merge:
            wanted.sentence += _MERGE.format(wanted.found)
        job.conclusion = wanted.model_dump()
        job.end(Status.FINISHED)
        return
    experiment = plan_step(db, job, wanted)
    head = db.get_one(Commit, (job.program, wanted.head))
    experiment.commit, experiment.commit_subject, experiment.committed_at = head.hash, head.subject, head.committed_at
    experiment.branch = within.branch
    db.add(Step(job_id=job.id, experiment=experiment, **wanted._asdict()))


def plan_step(db: Session, job: CommitJob, pairing: Pairing) -> Experiment:
    """Not stored yet. Raises BadInputError if the job's machine cannot run it, or not within the time limit."""
    base, head, margin = pairing
    spec = Spec.parse(job.spec)
    # A name of its own, so that no push to the branch supersedes it.
    ending = f": {head:.8} against {base:.8}"
    name = (spec.name or job.program)[: limits.NAME_CHARACTERS - len(ending)] + ending
    spec = spec.model_copy(update={"name": name, "machine": job.machine_id, "commit": None, "branch": None})
    if margin is None:
        sides = GatePlan(None, functools.partial(both_sides, base=base, head=head))
    else:
        spec, sides = plan_gate(db, spec, GateSettings(base=base, head=head, margin=margin, on=job.settings["on"]))
    [experiment] = plan_experiments(db, spec, job.submitted_by, job.time_limit_s, sides)
    experiment.is_step = True
    if margin is None:
        # Whoever runs it again gets the same two commits.
        experiment.spec = spec.model_dump() | {"options": (spec.options or {}) | {REVISION: [base, head]}}
    return experiment


def _settle(db: Session, steps: Sequence[Step]) -> None:
    step = steps[-1]
    experiment = step.experiment
    errors = {case.options[SIDE]: case.error for case in reversed(experiment.cases) if case.error}
    if errors:
        step.outcome = Outcome.BASE_BROKEN if "base" in errors else Outcome.BROKEN
        step.error = errors.get("base") or errors["head"]
    elif experiment.status is Status.FAILED:
        raise BadInputError(f"experiment {experiment.id} failed: {experiment.error}")
    elif experiment.gate is None:
        step.outcome = Outcome.MEASURED
    else:
        judgement = judge(db, experiment)
        if not judgement.checks:
            raise BadInputError(f"experiment {experiment.id} has nothing to compare")
        step.outcome = Outcome(str(judgement.ending))
        step.check = _deciding(judgement.checks, step.outcome, steps[0]).model_dump(mode="json")


def _deciding(checks: list[CheckOut], outcome: Outcome, first: Step) -> CheckOut:
    """The worst of many noisy checks would look slow by chance, so in doubt it is the one that the ends differ in."""
    if outcome is Outcome.REGRESSION or first.check is None:
        return checks[0]
    ends = CheckOut.model_validate(first.check)
    return next((one for one in checks if (one.case, one.phase) == (ends.case, ends.phase)), checks[0])
