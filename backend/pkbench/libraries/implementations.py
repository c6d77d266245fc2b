"""What the catalogue says of the implementations that an experiment did and did not measure."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from pkbench.catalogue.merge import merge_algorithms
from pkbench.catalogue.schema import Algorithm
from pkbench.experiments.models import Experiment
from pkbench.libraries.schemas import Missing
from pkbench.machines.service import known_catalogues
from pkbench.results.series import Series
from pkbench.specs.rules import broken_rule


def algorithms_for(db: Session, experiment: Experiment) -> dict[str, Algorithm]:
    """Those of the experiment's machine, or of all machines if it was measured elsewhere."""
    known = known_catalogues(db)
    own = [catalogue for machine, catalogue in known if machine.id == experiment.machine_id]
    return {one.name: one for one in merge_algorithms(own or (catalogue for _, catalogue in known))}


def missing_from(rivals: Sequence[Series], algorithm: Algorithm | None) -> list[Missing]:
    """Why each implementation has no time among these series, which do the same work."""
    axis = algorithm.axis("implementation") if algorithm else None
    if algorithm is None or axis is None:
        return []
    planned = {one.case.implementation: one for one in rivals}
    # An experiment from before an option existed ran at its default.
    axes = {axis.name: axis.default for axis in algorithm.axes} | rivals[0].axes
    missing = []
    for choice in axis.choices or []:
        series = planned.get(str(choice.value))
        if series is None:
            reason = broken_rule(axes | {"implementation": choice.value}, algorithm) or choice.unavailable
            missing.append(Missing(name=str(choice.value), reason=reason or "not in this experiment"))
        elif not series.wall_ns:
            missing.append(Missing(name=str(choice.value), reason=series.case.error or "not measured yet"))
    return missing
