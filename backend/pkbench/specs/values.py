"""Which of a spec's values an algorithm takes, and how its entry in the catalogue spells them."""

from collections.abc import Iterator, Sequence

from pkbench.catalogue.schema import COMMON_AXES, Algorithm, Value
from pkbench.errors import BadInputError
from pkbench.specs.schema import LATER_FIELDS, Spec, shown, split_thousands, unknown, with_ranges

type NamedAxes = dict[str, list[Value]]

# Among a spec's implementations: every one that can run the case, and the prefix of one that is not wanted.
ALL, WITHOUT = "all", "-"


def is_all(value: Value) -> bool:
    return str(value).casefold() == ALL


def is_unwanted(value: Value) -> bool:
    return str(value).startswith(WITHOUT)


def takes(algorithm: Algorithm, name: str) -> bool:
    return algorithm.axis(name) is not None or (name == "key_bits" and algorithm.axis("curve") is not None)


def accept(algorithm: Algorithm, name: str, value: Value) -> tuple[str, Value] | None:
    """The axis and value in the catalogue's terms, where a size stands for its usual curve."""
    axis = algorithm.axis(name)
    name, accepted = (name, axis.accept(value)) if axis else ("curve", _curves_by_size(algorithm).get(value))
    return None if accepted is None else (name, accepted)


def allowed(algorithm: Algorithm, name: str) -> str:
    axis = algorithm.axis(name)
    values = axis.allowed() if axis else "one of " + ", ".join(map(str, sorted(_curves_by_size(algorithm))))
    return f"{algorithm.name} takes {values}"


def with_option_ranges(named: NamedAxes, algorithms: Sequence[Algorithm]) -> NamedAxes:
    """Spells out the ranges of options. For a revision, or an option that has such a choice, 1..8 is a name."""

    def takes_names(name: str, values: list[Value]) -> bool:
        axes = filter(None, (algorithm.axis(name) for algorithm in algorithms))
        return any(axis.pattern or any(".." in str(v) and axis.choice(v) for v in values) for axis in axes)

    return {
        name: values if takes_names(name, values) else list(dict.fromkeys(with_ranges(values, f"options.{name}")))
        for name, values in named.items()
    }


def never_valid(named: NamedAxes, algorithms: Sequence[Algorithm]) -> Iterator[BadInputError]:
    """An error for each axis with a value that none of these algorithms takes."""
    for name, values in named.items():
        takers = [algorithm for algorithm in algorithms if takes(algorithm, name)]
        if not takers and name in LATER_FIELDS:
            yield _misplaced(name, values)
        elif problem := _wrong_value(name, values, takers) if takers else _wrong_name(name, algorithms):
            yield BadInputError(problem, name if name in COMMON_AXES else f"options.{name}")


def _misplaced(name: str, values: list[Value]) -> BadInputError:
    """The error for a later field among the options.

    A flag's value that is wrong for its field arrives as an option, in case a program has one of that name.
    """
    try:
        Spec.parse({name: values if len(values) > 1 else values[0]})
    except BadInputError as wrong:
        return wrong
    return BadInputError(f"is not an option; write {name} beside options", f"options.{name}")


def _wrong_name(name: str, algorithms: Sequence[Algorithm]) -> str:
    if name in COMMON_AXES:
        axes = ", ".join(axis.name for axis in algorithms[0].axes)
        return f"does not apply to {algorithms[0].name}, whose axes are {axes}"
    return unknown("option", name, dict.fromkeys(axis.name for algorithm in algorithms for axis in algorithm.options))


def _wrong_value(name: str, values: list[Value], takers: list[Algorithm]) -> str | None:
    if name == "implementation":
        if not any(map(is_all, values)) and (unwanted := next((v for v in values if is_unwanted(v)), None)):
            return f"{shown(unwanted)} takes an implementation out of {ALL}, so give that too"
        values = [str(value).removeprefix(WITHOUT) for value in values if not is_all(value)]
    for value in values:
        if not any(accept(algorithm, name, value) for algorithm in takers):
            return f"{shown(value)} is not allowed: {'; '.join(allowed(algorithm, name) for algorithm in takers)}"
    axis = takers[0].axis(name)
    return split_thousands(values) if axis and axis.choices is None and axis.pattern is None else None


def _curves_by_size(algorithm: Algorithm) -> dict[Value, Value]:
    curve = algorithm.axis("curve")
    choices = curve.choices or [] if curve else []
    return {choice.key_bits: choice.value for choice in reversed(choices) if choice.key_bits}
