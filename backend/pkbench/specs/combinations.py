"""The combinations that one sweep asks of one algorithm: each a whole case, or the reason why it cannot run."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pkbench.catalogue.schema import Algorithm, Catalogue, Choice, Value
from pkbench.specs.levels import level_of, size_axes, usual_size
from pkbench.specs.rules import broken_rule
from pkbench.specs.values import WITHOUT, NamedAxes, accept, allowed, is_all, is_unwanted, takes

type Combination = dict[str, Value]

_IMPLEMENTATION = "implementation"


class Outcome(NamedTuple):
    asked: Combination
    # Every axis filled in, or the reason why it cannot run.
    result: Combination | str


def outcomes(named: NamedAxes, levels: list[int], algorithm: Algorithm, catalogue: Catalogue) -> Iterator[Outcome]:
    own = _own_values(named, algorithm)
    if not levels:
        yield from _at_level(own, None, algorithm, catalogue)
    # A size that this algorithm never takes was meant for another, and leaves this one's to the level.
    sizes = size_axes(algorithm)
    foreign = {name for name in sizes & own.keys() if not any(accept(algorithm, name, value) for value in own[name])}
    own = {name: values for name, values in own.items() if name not in foreign}
    for level in levels:
        usual = usual_size(algorithm, level) if sizes.isdisjoint(own) else {}
        if usual is None:
            yield Outcome({}, f"{algorithm.name} has no usual size that reaches {level} bits of security")
        else:
            yield from _at_level({name: [value] for name, value in usual.items()} | own, level, algorithm, catalogue)


def _at_level(own: NamedAxes, level: int | None, algorithm: Algorithm, catalogue: Catalogue) -> Iterator[Outcome]:
    in_all: dict[Value, list[Outcome]] = defaultdict(list)
    for asked in _combinations(own, algorithm):
        if is_all(asked.get(_IMPLEMENTATION, "")):
            for outcome in _for_each_implementation(asked, level, algorithm, catalogue, own[_IMPLEMENTATION]):
                in_all[outcome.asked[_IMPLEMENTATION]].append(outcome)
        elif not is_unwanted(asked.get(_IMPLEMENTATION, "")):
            yield Outcome(asked, _complete(asked, level, algorithm, catalogue))
    # One implementation after another, as if they had been listed.
    yield from itertools.chain.from_iterable(in_all.values())


def _own_values(named: NamedAxes, algorithm: Algorithm) -> NamedAxes:
    """An algorithm's axes and values, without those clearly meant for the sweep's other algorithms."""
    own = {name: values for name, values in named.items() if takes(algorithm, name)}
    if "curve" in own and not algorithm.axis("key_bits"):
        own.pop("key_bits", None)
    for axis in algorithm.options:
        # Each algorithm has its own parameter sets, so a list of them is no grid.
        if axis.changes_key and axis.name in own:
            own[axis.name] = [value for value in own[axis.name] if axis.accept(value) is not None] or own[axis.name]
    return own


def _combinations(own: NamedAxes, algorithm: Algorithm) -> Iterator[Combination]:
    # Workers vary fastest, so that a table lists each baseline with its parallel forms.
    order = sorted(own, key=lambda name: {"split": 1, "processes": 2, "threads": 3}.get(name, 0))
    implied = [
        axis.implies
        for axis in algorithm.axes
        if axis.implies and any(axis.accept(value) != axis.default for value in own.get(axis.name, []))
    ]
    defaults: Combination = {_IMPLEMENTATION: implied[0]} if algorithm.axis(_IMPLEMENTATION) and implied else {}
    for values in itertools.product(*(own[name] for name in order)):
        yield defaults | dict(zip(order, values, strict=True))


def _for_each_implementation(
    asked: Combination, level: int | None, algorithm: Algorithm, catalogue: Catalogue, listed: list[Value]
) -> Iterator[Outcome]:
    """The case in every implementation that has it. Those that lack it are only reported if all do."""
    axes = _filled(asked, level, algorithm)
    if isinstance(axes, str):
        yield Outcome(asked, axes)
        return
    axis = algorithm.axis(_IMPLEMENTATION)
    unwanted = {str(value).removeprefix(WITHOUT).casefold() for value in listed if is_unwanted(value)}
    choices = [one for one in algorithm.implementations if str(one.value).casefold() not in unwanted]
    present = [one for one in choices if not one.absent]
    able = [one for one in present if not broken_rule(axes | {_IMPLEMENTATION: one.value}, algorithm)]
    if not present:
        yield Outcome(asked, f"no implementation of {algorithm.name} is left")
    # Where none is able, one reason is enough, and the default implementation's is about the case itself.
    for choice in _without_aliases(able) or sorted(present, key=lambda one: one.value != (axis and axis.default))[:1]:
        one = asked | {_IMPLEMENTATION: choice.value}
        yield Outcome(one, _complete(one, level, algorithm, catalogue))


def _without_aliases(choices: list[Choice]) -> list[Choice]:
    """The choices without those that run the same code as another of them."""
    running = {choice.value for choice in choices if not choice.unavailable}
    return [choice for choice in choices if choice.same_as not in running]


def _filled(asked: Combination, level: int | None, algorithm: Algorithm) -> Combination | str:
    """Every axis in the catalogue's spelling, with the implementation left as it was asked for if that is `all`."""
    axes: Combination = {"algorithm": algorithm.name} | {axis.name: axis.default for axis in algorithm.axes}
    for name, value in asked.items():
        accepted = (name, value) if name == _IMPLEMENTATION and is_all(value) else accept(algorithm, name, value)
        if accepted is None:
            return f"{name}: {allowed(algorithm, name)}"
        axes[accepted[0]] = accepted[1]
    for axis in algorithm.axes:
        if (choice := axis.choice(axes[axis.name])) and choice.key_bits:
            axes["key_bits"] = choice.key_bits
    if level is not None and (level_of(axes, algorithm) or 0) < level:
        return f"this size of {algorithm.name} does not reach {level} bits of security"
    return axes


def _complete(asked: Combination, level: int | None, algorithm: Algorithm, catalogue: Catalogue) -> Combination | str:
    axes = _filled(asked, level, algorithm)
    if isinstance(axes, str):
        return axes
    for axis in algorithm.axes:
        if (choice := axis.choice(axes[axis.name])) and choice.unavailable:
            return f"{choice.value} is not available: {choice.unavailable}"
    if axes.get("processes", 1) != 1 and not algorithm.registered and "mpi" not in catalogue.build.libraries:
        return "more than one process needs MPI, which this build lacks"
    return broken_rule(axes, algorithm) or axes
