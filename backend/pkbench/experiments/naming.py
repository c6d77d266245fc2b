"""The name of an experiment whose spec gives none."""

from collections import defaultdict
from collections.abc import Sequence

from pkbench.catalogue.schema import Value, as_text
from pkbench.specs.parameters import label
from pkbench.specs.schema import SECURITY_BITS, Spec

_MOST_CHARACTERS = 100
_PLURALS = {"curve": "curves", "implementation": "implementations"}


def default_name(spec: Spec, algorithms: Sequence[str], *, is_gate: bool = False) -> str:
    """The algorithms, and as many of the spec's axes as fit: "rsa, 1024 and 2048 bits, 1 to 8 threads"."""
    name = ", ".join(algorithms)
    # JUnit's readers and a newer push know a CI job by its name, which must therefore outlast a change to its axes.
    if is_gate or spec.branch:
        return name
    asked: dict[str, list[Value]] = defaultdict(list)
    for axes, levels in zip(spec.all_axes(), spec.all_levels(), strict=True):
        asked[SECURITY_BITS] += levels
        for axis, values in axes.items():
            asked[axis] += values
    asked.pop("algorithm", None)
    for part in (_words(axis, list(dict.fromkeys(values))) for axis, values in asked.items() if values):
        if len(longer := f"{name}, {part}") <= _MOST_CHARACTERS:
            name = longer
    return name


def is_default_name(name: str, spec: Spec, algorithms: Sequence[str]) -> bool:
    """A gate, or an experiment of release 0.1.0, is named by its algorithms alone."""
    return name in (default_name(spec, algorithms), ", ".join(algorithms))


def _words(axis: str, values: list[Value]) -> str:
    numbers = [value for value in values if isinstance(value, int)]
    if axis == "implementation" and "all" in values:
        return "all implementations" if len(values) == 1 else "several implementations"
    if len(values) <= 2:
        return label({axis: values[0] if len(values) == 1 else " and ".join(map(as_text, values))}, [axis])
    if numbers == values:
        return label({axis: f"{min(numbers)} to {max(numbers)}"}, [axis])
    return f"{len(values)} {_PLURALS.get(axis, f'values of {axis}')}"
