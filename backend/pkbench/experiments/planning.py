"""Chooses the machines for a spec, and estimates its cases there."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Text, func, literal, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session

from pkbench.catalogue.merge import with_foreign_plugins
from pkbench.catalogue.schema import Catalogue
from pkbench.errors import BadInputError
from pkbench.experiments.models import Case, Experiment
from pkbench.machines.models import Machine
from pkbench.machines.service import require_catalogues
from pkbench.specs.counts import Cores
from pkbench.specs.estimate import cores_of, estimate_run_s
from pkbench.specs.schema import Spec, as_list, unknown
from pkbench.specs.sweep import LeftOut, Plan, expand

# How many of a case's latest runs, on any machine, to search for one on this machine.
_RECENT_RUNS = 20
_ALL_MACHINES = "all"

type Known = list[tuple[Machine, Catalogue]]


@dataclass
class Placement:
    # Fitted to the machine's cores.
    spec: Spec
    plan: Plan
    machine: Machine
    catalogue: Catalogue
    # False if every machine that is up can run the same cases, so that the first one free should.
    pinned: bool = True
    # Whether the spec names a plug-in that only other machines have.
    lacks_plugin: bool = False


def place(db: Session, spec: Spec) -> list[Placement]:
    """One for each experiment that the spec makes."""
    known = require_catalogues(db)
    if spec.machine is None:
        return [_best_of(known, known, spec)]
    if spec.machine == _ALL_MACHINES:
        return _on_all(known, spec)
    named = (_on_named(known, name, spec) for name in as_list(spec.machine))
    return list({placement.machine.id: placement for placement in named}.values())


def fitted(spec: Spec, machine: Machine | None) -> Spec:
    return spec.fitted_to(cores_of(machine.usable_cores, machine.mpi_hosts) if machine else Cores())


def can_run(catalogue: Catalogue, experiment: Experiment) -> bool:
    """For a machine that was not asked when the experiment was planned: whether it would plan the same."""
    try:
        plan = expand(Spec.parse(experiment.spec), catalogue)
    except BadInputError:
        return False
    # `implementation: all` leaves nothing out where a plug-in is missing.
    offered = {(case.parameters.algorithm, case.parameters.implementation) for case in plan.cases.values()}
    has_all = all((case.algorithm, case.implementation) in offered for case in experiment.cases)
    return has_all and [entry.model_dump() for entry in plan.left_out.values()] == experiment.left_out


def _on(machine: Machine, catalogue: Catalogue, known: Known, spec: Spec) -> Placement:
    spec = fitted(spec, machine)
    try:
        return Placement(spec, expand(spec, catalogue), machine, catalogue)
    except BadInputError as refusal:
        if refusal.field != "implementation":
            raise
    widened = with_foreign_plugins(catalogue, (other for _, other in known))
    return Placement(spec, expand(spec, widened), machine, catalogue, lacks_plugin=True)


def _best_of(candidates: Known, known: Known, spec: Spec) -> Placement:
    placements: list[Placement] = []
    refusals: list[BadInputError] = []
    for machine, catalogue in candidates:
        if placements and not machine.online:
            break
        try:
            placements.append(_on(machine, catalogue, known, spec))
        except BadInputError as refusal:
            refusals.append(refusal)
    if not placements:
        raise refusals[0]
    best = max(placements, key=lambda placement: len(placement.plan.cases))
    alike = all(placement.plan.cases.keys() == best.plan.cases.keys() for placement in placements)
    best.pinned = spec.machine is not None or bool(refusals) or not alike or best.lacks_plugin
    return best


def _on_named(known: Known, name: str, spec: Spec) -> Placement:
    named = [(machine, catalogue) for machine, catalogue in known if name in (machine.id, machine.name)]
    if not named:
        names = dict.fromkeys([*(machine.name for machine, _ in known), _ALL_MACHINES])
        raise BadInputError(unknown("machine", name, names), "machine")
    return _best_of(named, known, spec)


def _on_all(known: Known, spec: Spec) -> list[Placement]:
    placements: list[Placement] = []
    refusals: dict[str, BadInputError] = {}
    for machine, catalogue in sorted(known, key=lambda entry: (entry[0].name, entry[0].id)):
        try:
            placements += [_on(machine, catalogue, known, spec)] if machine.online else []
        except BadInputError as refusal:
            refusals[machine.name] = refusal
    if not placements:
        raise next(iter(refusals.values()), BadInputError("no worker is up; name a machine to wait for it", "machine"))
    for placement, (name, why) in itertools.product(placements, refusals.items()):
        skipped = LeftOut(reason=f"{name} cannot run it: {why}", count=len(placement.plan.cases), example=name)
        placement.plan.left_out[skipped.reason] = skipped
    return placements


class RoundEstimate(NamedTuple):
    # For each of the plan's cases.
    runs_s: dict[str, float]
    # Whether it has a case of a registered program that has never run on the machine, of which nothing is known.
    is_blind: bool
    # The untimed runs before the first round.
    warm_up_s: float

    def total_s(self, rounds: int) -> float:
        return self.warm_up_s + rounds * sum(self.runs_s.values())

    def rounds_within(self, limit_s: float) -> int:
        return max(0, int((limit_s - self.warm_up_s) / sum(self.runs_s.values())))


def estimate_round(db: Session, placement: Placement) -> RoundEstimate:
    """A case takes what its latest run on this machine took, or else the catalogue's guess."""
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
        # Of two commits the quicker counts, or one slow commit could put every later gate over the time limit.
        .order_by(recent.c.created_at, recent.c.run_s.desc())
    )
    taken = {(key, *phases): run_s for key, run_s, phases in runs}
    runs_s = {
        name: taken.get((case.key, *case.phases))
        or estimate_run_s(case, placement.catalogue, machine.usable_cores, machine.mpi_hosts)
        for name, case in cases.items()
    }
    programs = {algorithm.name: algorithm for algorithm in placement.catalogue.algorithms if algorithm.registered}
    of_programs = {name: case for name, case in cases.items() if case.parameters.algorithm in programs}
    return RoundEstimate(
        runs_s,
        is_blind=any((case.key, *case.phases) not in taken for case in of_programs.values()),
        warm_up_s=sum(
            runs_s[name] for name, case in of_programs.items() if programs[case.parameters.algorithm].warm_up
        ),
    )


def estimate_runs_s(db: Session, placement: Placement) -> dict[str, float]:
    """Each case's time for one round, as release 0.1.0 offered it."""
    return estimate_round(db, placement).runs_s
