"""Which stored cases are the same as a given one, for its history."""

from sqlalchemy import ColumnElement, Text, cast, func, literal, select
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Session

from pkbench.catalogue.schema import COMMON_AXES, REVISION, SIDE
from pkbench.experiments.models import Case, Experiment
from pkbench.machines.service import known_catalogues


def same_case(db: Session, case: Case) -> ColumnElement[bool]:
    """The SQL condition for the same case. A program's cases go by value, as keys depend on its defaults of the time.

    A parameter that was added later counts as having had its default.
    """
    if case.version is None:
        return Case.key == case.key
    known = (catalogue.algorithm(case.algorithm) for _, catalogue in known_catalogues(db))
    algorithm = next(filter(None, known), None)
    is_gate = db.get_one(Experiment, case.experiment_id).is_gate
    defaults = {axis.name: axis.default for axis in (algorithm.options if algorithm else [])}
    usual = defaults.pop(REVISION, "HEAD")
    wanted = {name: value for name, value in (defaults | case.options).items() if name not in (REVISION, SIDE)}
    values = literal(defaults, JSONB).concat(Case.options - cast(REVISION, Text) - cast(SIDE, Text))

    # Every gated revision is a point on the line of the default one.
    own = usual if is_gate else case.options.get(REVISION, usual)
    gated = select(Experiment.id).where(Experiment.id == Case.experiment_id, Experiment.gate.is_not(None))
    in_gate = gated.correlate(Case).exists()
    at_revision = func.coalesce(Case.options[REVISION].astext, usual) == own

    same = Case.version.is_not(None) & (Case.algorithm == case.algorithm) & (values == literal(wanted, JSONB))
    for name in COMMON_AXES:
        same &= getattr(Case, name) == getattr(case, name)
    return same & (at_revision | in_gate if own == usual else at_revision & ~in_gate)
