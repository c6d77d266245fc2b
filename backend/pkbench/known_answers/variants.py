"""Which cases a suite runs through. All of it follows from the catalogue, so a new implementation is covered too."""

from collections.abc import Iterator, Mapping

from pkbench.catalogue.schema import Algorithm, Axis, Bounds, Value

type Variant = dict[str, Value]


def variants_of(algorithm: Algorithm, suite_axes: Mapping[str, Value]) -> list[Variant]:
    """Every value of every option in each implementation, and the pairs of values that run code of their own.

    The options are layers that meet at narrow interfaces. Their full product is thousands of cases, some of which take
    a second for one vector.
    """
    variants: list[Variant] = []
    for wanted in _wanted(algorithm):
        variant = _completed(algorithm, {**suite_axes, **wanted})
        if variant is not None and variant not in variants:
            variants.append(variant)
    return variants


def default_variants(algorithm: Algorithm, suite_axes: Mapping[str, Value]) -> list[Variant]:
    """Each implementation once, with its defaults.

    How threads share keys and items has no bearing on a known answer.
    """
    wanted = ({**suite_axes, "implementation": name} for name in _values(algorithm.axis("implementation")))
    return [variant for axes in wanted if (variant := _completed(algorithm, axes)) is not None]


def _values(axis: Axis | None) -> list[Value]:
    if axis is None:
        return []
    if axis.choices is None:
        return [bound for bound in (axis.min, axis.max) if bound is not None]
    return [choice.value for choice in axis.choices if choice.unavailable is None]


def _wanted(algorithm: Algorithm) -> Iterator[Variant]:
    # A file brings its own inputs, so the options that choose inputs do not apply; but a fixed base is other code.
    options = [axis for axis in algorithm.options if not axis.changes_output or axis.name == "base"]
    for implementation in _values(algorithm.axis("implementation")):
        for axis in options:
            yield from ({"implementation": implementation, axis.name: value} for value in _values(axis))
    for coordinates in _values(algorithm.axis("coordinates")):
        yield {"implementation": "portable", "coordinates": coordinates, "split": "field-levels"}
    for method in _values(algorithm.axis("method")):
        yield {"implementation": "portable", "method": method, "split": "pipeline"}
        for coordinates in _values(algorithm.axis("coordinates")):
            yield {"implementation": "portable", "method": method, "coordinates": coordinates}


def _completed(algorithm: Algorithm, wanted: Variant) -> Variant | None:
    """The defaults for the other axes, changed where a rule needs it; None if the wanted values do not combine."""
    variant = {axis.name: axis.default for axis in algorithm.axes} | wanted
    if variant.get("split", "message") != "message":
        variant["threads"] = 2
    settled = set(wanted)
    while broken := [rule for rule in algorithm.rules if rule.is_broken_by(variant)]:
        for name, allowed in broken[0].require.items():
            if variant[name] in allowed:
                continue
            if name in settled:
                return None
            variant[name] = (allowed.min or 0) if isinstance(allowed, Bounds) else allowed[0]
            settled.add(name)
    return variant
