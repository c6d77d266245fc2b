"""Which method of interleaving an experiment gets."""

from pkbench.catalogue.schema import Catalogue
from pkbench.errors import BadInputError
from pkbench.specs.programs import why_not_together
from pkbench.specs.schema import INTERLEAVE, Interleave, Spec
from pkbench.specs.sweep import Plan


def choose_interleave(spec: Spec, plan: Plan, catalogue: Catalogue) -> Interleave:
    """The spec's method of interleaving if it applies, or else the finest one that is safe by default."""
    names = dict.fromkeys(case.parameters.algorithm for case in plan.cases.values())
    algorithms = [algorithm for name in names if (algorithm := catalogue.algorithm(name))]
    only_programs = all(algorithm.registered for algorithm in algorithms)
    if spec.interleave is Interleave.PASSES and only_programs:
        raise BadInputError("passes is for built-in algorithms, since a registered program runs whole", INTERLEAVE)
    cases = (case.parameters for case in plan.cases.values())
    if spec.interleave is Interleave.TOGETHER and (reason := why_not_together(cases, catalogue)):
        raise BadInputError(f"together is for serial programs that are timed from outside, but {reason}", INTERLEAVE)
    return spec.interleave or (Interleave.RUNS if only_programs else Interleave.PASSES)
