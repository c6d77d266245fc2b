"""Presets with numbers in place of counts such as `auto`, for a form to show and a client to submit."""

from collections.abc import Sequence

from pkbench.experiments.planning import fitted
from pkbench.machines.models import Machine
from pkbench.papers.presets import Preset
from pkbench.specs.schema import Spec


def fitted_preset(preset: Preset, machines: Sequence[Machine]) -> Preset:
    forms = {"spec": preset.spec, "full_spec": preset.full_spec}
    return preset.model_copy(update={name: _for_largest(spec, machines) for name, spec in forms.items() if spec})


def _for_largest(spec: Spec, machines: Sequence[Machine]) -> Spec:
    """The spec fitted to the machine with the most cores.

    It names that machine if another would have other cases, since the first that is free would take it.
    """
    largest = max(machines, key=lambda machine: machine.usable_cores, default=None)
    own = fitted(spec, largest)
    if largest is None or all(fitted(spec, other) == own for other in machines):
        return own
    is_unique = [machine.name for machine in machines].count(largest.name) == 1
    return own.model_copy(update={"machine": largest.name if is_unique else largest.id})
