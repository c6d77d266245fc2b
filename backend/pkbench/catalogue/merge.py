"""One catalogue for the form, from those of several machines."""

from collections.abc import Iterable

from pkbench.catalogue.schema import Algorithm, Catalogue, Choice, Condition, Value
from pkbench.grouping import grouped


def merge_algorithms(catalogues: Iterable[Catalogue]) -> list[Algorithm]:
    """Every algorithm that some machine has. A choice is available if it is on any of them."""
    by_name = grouped((one for catalogue in catalogues for one in catalogue.algorithms), lambda one: one.name)
    return [_merged(*forms) for forms in by_name.values()]


def _merged(first: Algorithm, *others: Algorithm) -> Algorithm:
    # A copy costs more than reading the catalogue did, and one machine's needs none.
    merged = first.model_copy(deep=True) if others else first
    for other in others:
        _add_choices(merged, other)
    return merged


def with_foreign_plugins(catalogue: Catalogue, others: Iterable[Catalogue]) -> Catalogue:
    """A copy that knows other machines' implementations as unavailable, so that a spec which names one is valid."""
    widened = catalogue.model_copy(deep=True)
    for algorithm in merge_algorithms(others):
        own = widened.algorithm(algorithm.name)
        own_axis, axis = own and own.axis("implementation"), algorithm.axis("implementation")
        if own_axis and own_axis.choices and axis and axis.choices:
            own_axis.choices += [
                Choice(value=choice.value, unavailable="this machine does not have that plug-in", absent=True)
                for choice in axis.choices
                if own_axis.choice(choice.value) is None
            ]
    return widened


def _add_choices(known: Algorithm, other: Algorithm) -> None:
    for axis in other.axes:
        known_axis = known.axis(axis.name)
        if known_axis is None or known_axis.choices is None:
            continue
        for choice in axis.choices or []:
            known_choice = known_axis.choice(choice.value)
            if known_choice is None or _usefulness(choice) > _usefulness(known_choice):
                place = known_axis.choices.index(known_choice) if known_choice else len(known_axis.choices)
                known_axis.choices[place : place + 1] = [choice.model_copy()]
                _take_rules(known, other, axis.name, choice.value)
            elif choice.unavailable is None and choice.same_as != known_choice.same_as:
                known_choice.same_as = None


def _usefulness(choice: Choice) -> tuple[bool, bool]:
    return choice.unavailable is None, not choice.absent


def _take_rules(known: Algorithm, other: Algorithm, axis: str, value: Value) -> None:
    """Replaces the rules about one choice, such as a plug-in's sizes, with those of the machine that offers it."""

    def others(when: Condition) -> Condition:
        named = when.get(axis)
        return when | {axis: [one for one in named if one != value]} if isinstance(named, list) else when

    kept = [rule.model_copy(update={"when": others(rule.when)}) for rule in known.rules]
    taken = [
        rule.model_copy(update={"when": rule.when | {axis: [value]}})
        for rule in other.rules
        if others(rule.when) != rule.when
    ]
    known.rules = [rule for rule in kept if rule.when.get(axis) != []] + taken
