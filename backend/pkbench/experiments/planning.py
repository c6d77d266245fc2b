"""Chooses the machine for a spec, and estimates its cases there."""

from dataclasses import dataclass

from sqlalchemy import Text, func, literal, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session

from pkbench.catalogue.schema import Catalogue
from pkbench.errors import BadInputError
from pkbench.experiments.models import Case, Experiment
from pkbench.machines.models import Machine
from pkbench.machines.service import require_catalogues
from pkbench.specs.estimate import estimate_run_s
from pkbench.specs.schema import Spec, unknown
from pkbench.specs.sweep import Plan, expand

# How many of a case's latest runs, on any machine, to search for one on this machine.
_RECENT_RUNS = 20


@dataclass
class Placement:
    plan: Plan
    machine: Machine
    catalogue: Catalogue
    # False if every machine that is up can run the same cases, so that the first one free should.
    pinned: bool


def place(db: Session, spec: Spec) -> Placement:
    candidates = _candidates(db, spec)
    placements: list[Placement] = []
    refusals: list[BadInputError] = []
    for machine, catalogue in candidates:
        if placements and not machine.online:
            break
        try:
            placements.append(Placement(expand(spec, catalogue), machine, catalogue, pinned=True))
        except BadInputError as refusal:
            refusals.append(refusal)
    if not placements:
        raise refusals[0]
    best = max(placements, key=lambda placement: len(placement.plan.cases))
    alike = all(placement.plan.cases.keys() == best.plan.cases.keys() for placement in placements)
    best.pinned = spec.machine is not None or bool(refusals) or not alike
    return best


def _candidates(db: Session, spec: Spec) -> list[tuple[Machine, Catalogue]]:
    known = require_catalogues(db)
    if spec.machine is None:
        return known
    named = [(machine, catalogue) for machine, catalogue in known if spec.machine in (machine.id, machine.name)]
    if not named:
        raise BadInputError(unknown("machine", spec.machine, [machine.name for machine, _ in known]), "machine")
    return named


def estimate_runs_s(db: Session, placement: Placement) -> dict[str, float]:
    """For each of the plan's cases: what its latest run on this machine took, or else the catalogue's guess."""
    cases, machine = placement.plan.cases, placement.machine
    keys = (
        func.unnest(literal(list({case.key for case in cases.values()}), ARRAY(Text)))
        .table_valued("key")
        .render_derived()
    )
    recent = (
        select(Case.experiment_id, Case.run_s, Case.phases, Case.created_at)
        .where(Case.key == keys.c.key, Case.run_s.is_not(None))
        .order_by(Case.created_at.desc())
        .limit(_RECENT_RUNS)
        .lateral()
    )
    runs = db.execute(
        select(keys.c.key, recent.c.run_s, recent.c.phases)
        .select_from(keys.join(recent, literal(True)).join(Experiment, Experiment.id == recent.c.experiment_id))
        .where(Experiment.machine_id == machine.id)
        .order_by(recent.c.created_at)
    )
    taken = {(key, *phases): run_s for key, run_s, phases in runs}
    return {
        name: taken.get((case.key, *case.phases)) or estimate_run_s(case, placement.catalogue, machine.usable_cores)
        for name, case in cases.items()
    }
