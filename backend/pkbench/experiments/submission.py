"""From a spec to experiments that wait in line."""

from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import func, select, true, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pkbench.access.callers import LOCAL_USER, Caller
from pkbench.access.models import Token
from pkbench.errors import BadInputError, ConflictError, TooManyError
from pkbench.experiments import cautions, time_limit
from pkbench.experiments.line import call_free_machines
from pkbench.experiments.models import Case, Experiment, Status
from pkbench.experiments.naming import default_name
from pkbench.experiments.planning import Placement, estimate_round, fitted, place
from pkbench.experiments.schemas import Preview
from pkbench.machines.schemas import Hardware
from pkbench.machines.service import list_machines
from pkbench.queue import Queue
from pkbench.specs.interleave import choose_interleave
from pkbench.specs.schema import Interleave, Spec
from pkbench.specs.sweep import Plan, PlannedCase

_LEAST_TIMEOUT_S = 600
_TIMEOUT_IN_ESTIMATES = 20


class GatePlan(NamedTuple):
    """How an experiment with two sides rearranges the spec's cases and, if it is a gate, its settings."""

    settings: dict[str, Any] | None
    arrange: Callable[[Plan], Plan]
    # That of a stored experiment which it is compared with.
    interleave: Interleave | None = None
    # Before which a gate cannot stop.
    fewest_rounds: int | None = None


def preview(db: Session, spec: Spec, caller: Caller = LOCAL_USER) -> Preview:
    first, *others = placements = place(db, spec)
    choose_interleave(spec, first.plan, first.catalogue)
    cases, limit_s = first.plan.cases.values(), caller.time_limit_s
    estimates = [estimate_round(db, placement) for placement in placements]
    # The machine that takes longest decides for a whole group.
    longest, slowest = max(zip(estimates, placements, strict=True), key=lambda pair: pair[0].total_s(spec.rounds))
    refusal = time_limit.refusal(spec, longest, limit_s, slowest.machine.name)
    about_time = None if refusal else cautions.about_time(spec, slowest, longest.total_s(spec.rounds), limit_s)
    to_confirm = list(filter(None, [about_time, *map(cautions.about_load, placements)]))
    return Preview(
        case_count=len(cases),
        added_baselines=sum(case.added for case in cases),
        runs_total=len(cases) * spec.rounds,
        left_out=list(first.plan.left_out.values()),
        warnings=to_confirm + list(dict.fromkeys(warning for case in cases for warning in case.warnings)),
        ask_first=bool(to_confirm),
        estimate_s=estimates[0].total_s(spec.rounds),
        is_guess=estimates[0].is_blind,
        may_stop_early=spec.precision is not None,
        time_limit_s=limit_s,
        refusal=refusal,
        machine=Hardware.model_validate(first.machine),
        pinned=first.pinned,
        also_on=[other.machine.name for other in others],
        worker_online=first.machine.online,
    )


def submit(
    db: Session, queue: Queue, caller: Caller, spec: Spec, key: str | None = None, gate: GatePlan | None = None
) -> Experiment:
    """Returns the first of the group, if the spec asks for several machines."""
    settings = gate.settings if gate else None
    if earlier := _submitted_before(db, caller, spec, settings, key):
        return earlier
    experiments = plan_experiments(db, spec, caller.name, caller.time_limit_s, gate)
    experiments[0].idempotency_key = key
    try:
        _store(db, caller, experiments)
    except IntegrityError:
        db.rollback()
        if earlier := _submitted_before(db, caller, spec, settings, key):
            return earlier
        raise
    call_free_machines(db, queue)
    return experiments[0]


def plan_experiments(
    db: Session, spec: Spec, submitted_by: str | None, time_limit_s: float | None, gate: GatePlan | None
) -> list[Experiment]:
    """One for each machine that the spec asks for, not stored yet. Everything that runs is planned here."""
    placements = place(db, spec)
    if gate:
        if len(placements) > 1:
            raise BadInputError("a gate runs on one machine", "machine")
        placements[0].plan = gate.arrange(placements[0].plan)
    shared = {"submitted_by": submitted_by, "group_id": uuid4() if len(placements) > 1 else None}
    return [_plan_experiment(db, placement, time_limit_s, gate, **shared) for placement in placements]


def _submitted_before(
    db: Session, caller: Caller, spec: Spec, gate: dict[str, Any] | None, key: str | None
) -> Experiment | None:
    own = select(Experiment).where(Experiment.submitted_by.is_not_distinct_from(caller.name))
    earlier = db.scalar(own.where(Experiment.idempotency_key == key)) if key else None
    if earlier is None:
        return None
    # It was stored as it was fitted to a machine, which need not be the one that takes it.
    if earlier.gate != gate or earlier.spec not in [fitted(spec, one).model_dump() for one in list_machines(db)]:
        raise ConflictError(f"this Idempotency-Key belongs to experiment {earlier.id}, which has another spec")
    return earlier


def _store(db: Session, caller: Caller, experiments: list[Experiment]) -> None:
    if caller.name:
        # One token's submissions take turns, so that they cannot all pass its limit at once.
        db.execute(select(Token.id).where(Token.name == caller.name).with_for_update())
    _supersede(db, experiments[0])
    db.add_all(experiments)
    db.flush()
    if limit := caller.waiting_limit:
        own = (Experiment.submitted_by == caller.name) & (Experiment.status == Status.QUEUED)
        if db.execute(select(func.count()).where(own)).scalar_one() > limit:
            raise TooManyError(f"a token may have {limit} experiments waiting; wait for one to start, or cancel one")
    db.commit()


def _supersede(db: Session, newer: Experiment) -> None:
    """Nobody wants the verdict on an older push. A run that has begun is left to finish."""
    if newer.branch is None:
        return
    waiting = (Experiment.status == Status.QUEUED) & Experiment.started_at.is_(None)
    same_job = (Experiment.branch == newer.branch) & (Experiment.name == newer.name)
    own = Experiment.submitted_by.is_not_distinct_from(newer.submitted_by)
    older = Experiment.commit.is_distinct_from(newer.commit) if newer.commit else true()
    reason = f"superseded by experiment {newer.id}, a newer push to {newer.branch}"
    ended = {"status": Status.CANCELLED, "error": reason, "finished_at": func.now()}
    db.execute(update(Experiment).where(waiting, same_job, own, older).values(ended))


def _plan_experiment(
    db: Session, placement: Placement, limit_s: float | None, gate: GatePlan | None, **columns: Any
) -> Experiment:
    settings, method, gate_rounds = (gate.settings, gate.interleave, gate.fewest_rounds) if gate else (None,) * 3
    spec, estimate = placement.spec, estimate_round(db, placement)
    if refusal := time_limit.refusal(spec, estimate, limit_s, placement.machine.name, gate_rounds):
        raise BadInputError(refusal)
    cases = [new_case(case, estimate.runs_s[key]) for key, case in placement.plan.cases.items()]
    algorithms = list(dict.fromkeys(case.algorithm for case in cases))
    option_names = [*placement.catalogue.option_names(algorithms), *(name for case in cases for name in case.options)]
    is_gate = settings is not None
    return Experiment(
        id=uuid4(),
        name=spec.name if spec.name and spec.name.strip() else default_name(spec, algorithms, is_gate=is_gate),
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
        interleave=method or choose_interleave(spec, placement.plan, placement.catalogue),
        gate=settings,
        estimate_s=estimate.total_s(spec.rounds),
        expected_s=None if estimate.is_blind else estimate.total_s(spec.rounds),
        time_limit_s=limit_s,
        machine_id=placement.machine.id if placement.pinned else None,
        cases=cases,
        **columns,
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
