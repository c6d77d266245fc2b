"""Which method of interleaving an experiment gets."""

from pkbench.catalogue.schema import Catalogue
from pkbench.specs.schema import Interleave, Spec
from pkbench.specs.sweep import Plan


def choose_interleave(spec: Spec, plan: Plan, catalogue: Catalogue) -> Interleave:
    return Interleave.RUNS
