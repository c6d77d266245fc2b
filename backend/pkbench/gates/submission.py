"""A gate is an experiment whose cases are there twice, once for each side, or once beside a stored experiment."""

import dataclasses
import functools
from typing import Any

from sqlalchemy.orm import Session

from pkbench import limits
from pkbench.access.callers import Caller
from pkbench.catalogue.schema import REVISION, SIDE
from pkbench.errors import BadInputError, NotFoundError
from pkbench.experiments import service, submission
from pkbench.experiments.models import Experiment
from pkbench.gates.decision import LOOKS
from pkbench.gates.evidence import counted_by, either_side, shared_axes
from pkbench.gates.schemas import GateSettings
from pkbench.queue import Queue
from pkbench.results.series import Measured
from pkbench.specs.parameters import label
from pkbench.specs.schema import COUNT_INSTRUCTIONS, INTERLEAVE, PRECISION, Interleave, Spec
from pkbench.specs.sweep import Plan, PlannedCase


def submit_gate(
    db: Session, queue: Queue, caller: Caller, spec: Spec, settings: GateSettings, key: str | None
) -> Experiment:
    spec, gate = plan_gate(db, spec, settings)
    return submission.submit(db, queue, caller, spec, key, gate)


def plan_gate(db: Session, spec: Spec, settings: GateSettings) -> tuple[Spec, submission.GatePlan]:
    """The spec as a gate runs it, and what makes it one."""
    if any(REVISION in axes for axes in spec.all_axes()):
        raise BadInputError("a gate takes its revisions from base and head", f"options.{REVISION}")
    # Finding a key is no part of a change, and too erratic to gate on.
    changes: dict[str, Any] = {"rounds": LOOKS[-1], "keygen": False, "commit": spec.commit or settings.head}
    # A gate has its own rule for stopping.
    changes[PRECISION] = None
    method = None
    if settings.base_experiment:
        stored = _stored_base(db, settings)
        method = Interleave(stored.experiment.interleave)
        if spec.interleave not in (None, method):
            raise BadInputError(f"the stored experiment was measured by {method}, so the gate must be too", INTERLEAVE)
        if spec.count_instructions and not any(map(counted_by, stored.series)):
            raise BadInputError("the stored experiment has no counts of instructions", COUNT_INSTRUCTIONS)
        machine = stored.experiment.machine
        changes["machine"] = spec.machine or (machine.id if machine and machine.seen_at else None)
        arrange = functools.partial(_beside_stored, settings=settings, stored=stored)
    else:
        arrange = functools.partial(
            both_sides, base=settings.base or settings.head, head=settings.head or settings.base
        )

    def checked(plan: Plan) -> Plan:
        if settings.on == "scaling" and all(case.number == case.baseline_number for case in plan.cases.values()):
            raise BadInputError("scaling needs a case with several threads or processes", "on")
        return arrange(plan)

    fewest_rounds = LOOKS[-1] if settings.calibrate else LOOKS[0]
    gate = submission.GatePlan(settings.model_dump(mode="json"), checked, method, fewest_rounds)
    return spec.model_copy(update=changes), gate


def _stored_base(db: Session, settings: GateSettings) -> Measured:
    assert settings.base_experiment
    try:
        stored = service.get(db, settings.base_experiment)
    except NotFoundError as error:
        raise BadInputError(str(error), "base_experiment") from None
    if not stored.status.ended:
        raise BadInputError(f"is still {stored.status}", "base_experiment")
    return Measured.load(db, stored)


def _at(case: PlannedCase, revision: str | None, side: str | None = None, offset: int = 0) -> PlannedCase:
    options = dict(case.parameters.options)
    if revision:
        if REVISION not in options:
            ways = "register a program with `source`, or gate against a stored experiment"
            raise BadInputError(f"{case.parameters.algorithm} has no revisions; {ways}", "head")
        options[REVISION] = revision
    parameters = case.parameters.model_copy(update={"options": options | ({SIDE: side} if side else {})})
    # It keeps its key, so that a case's history runs through all the revisions that were gated.
    return dataclasses.replace(
        case, parameters=parameters, number=case.number + offset, baseline_number=case.baseline_number + offset
    )


def both_sides(plan: Plan, base: str | None, head: str | None) -> Plan:
    """Each case twice: at the base revision, and at the head."""
    count = len(plan.cases)
    if 2 * count > limits.CASES:
        raise BadInputError(f"both sides together have {2 * count}, and the limit is {limits.CASES}", "cases")
    cases = {
        f"{side} {key}": _at(case, revision, side, offset)
        for side, revision, offset in (("base", base, 0), ("head", head, count))
        for key, case in plan.cases.items()
    }
    return Plan(cases, plan.left_out)


def _beside_stored(plan: Plan, settings: GateSettings, stored: Measured) -> Plan:
    cases = {key: _at(case, settings.head) for key, case in plan.cases.items()}
    names = shared_axes([case.parameters.axes() for case in cases.values()], [one.axes for one in stored.series])
    measured = {(either_side(one.axes, names), one.phase) for one in stored.series if one.wall_ns}
    for case in cases.values():
        axes = case.parameters.axes()
        if any((either_side(axes, names), phase) not in measured for phase in case.phases):
            raise BadInputError(f"has no timings of {label(axes, axes)}", "base_experiment")
    return Plan(cases, plan.left_out)
