"""What the catalogue says of the implementations that an experiment did and did not measure."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from pkbench.catalogue.merge import merge_algorithms
from pkbench.catalogue.schema import Algorithm, Choice
from pkbench.experiments.models import Case, Experiment
from pkbench.libraries.schemas import Missing
from pkbench.machines.service import known_catalogues
from pkbench.results.series import Series
from pkbench.specs.rules import broken_rule


def algorithms_for(db: Session, experiment: Experiment) -> dict[str, Algorithm]:
    """The algorithms of the experiment's machine, or of all machines if it was measured elsewhere."""
    known = known_catalogues(db)
    own = [(machine, catalogue) for machine, catalogue in known if machine.id == experiment.machine_id]
    algorithms = merge_algorithms(catalogue for _, catalogue in own or known)
    if not any(machine.build_id == experiment.build_id for machine, _ in own):
        # Which implementations are the same code depends on the CPU and the build.
        for choice in (choice for algorithm in algorithms for choice in _choices(algorithm)):
            choice.same_as = None
    return {algorithm.name: algorithm for algorithm in algorithms}


def without_aliases(rivals: Sequence[Series], algorithm: Algorithm | None) -> dict[Series, list[str]]:
    """The first timed series of each piece of code, with the other names under which that code runs."""
    kept: dict[Series, list[str]] = {}
    for series in (one for one in rivals if one.wall_ns):
        if twin := next((one for one in kept if _same_code(one.case, series.case)), None):
            kept[twin].append(str(series.case.implementation))
        else:
            kept[series] = []
    planned = {one.case.implementation for one in rivals}
    for series, names in kept.items():
        aliases = (
            one.value for one in _choices(algorithm) if one.same_as and one.same_as == series.case.implementation
        )
        names += [str(name) for name in aliases if name not in planned]
    return kept


def missing_from(rivals: Sequence[Series], algorithm: Algorithm | None) -> list[Missing]:
    """Why each implementation of the algorithm has no time among these series, which do the same work."""
    missing = [
        Missing(
            name=str(one.case.implementation), reason=one.case.error or "not measured yet", failed=bool(one.case.error)
        )
        for one in rivals
        if not one.wall_ns
    ]
    if algorithm is None:
        return missing
    planned = {one.case.implementation for one in rivals}
    # An experiment from before an option existed ran at its default.
    axes = {axis.name: axis.default for axis in algorithm.axes} | rivals[0].axes
    for choice in _choices(algorithm):
        if not (choice.absent or choice.value in planned or (choice.same_as and choice.same_as in planned)):
            reason = broken_rule(axes | {"implementation": choice.value}, algorithm) or choice.unavailable
            missing.append(Missing(name=str(choice.value), reason=reason or "not in this experiment"))
    return missing


def _choices(algorithm: Algorithm | None) -> list[Choice]:
    return algorithm.implementations if algorithm else []


def _same_code(one: Case, other: Case) -> bool:
    """Whether two cases ran the same kernel. One that stands in for a faster kernel adds the reason in parentheses."""
    if one.library or other.library or not (one.kernel and other.kernel):
        return False
    shorter, longer = sorted((one.kernel, other.kernel), key=len)
    return longer == shorter or longer.startswith(f"{shorter} (")
