"""One catalogue for the form, from those of several machines."""

from collections.abc import Iterable

from pkbench.catalogue.schema import Algorithm, Catalogue


def merge_algorithms(catalogues: Iterable[Catalogue]) -> list[Algorithm]:
    """Every algorithm that some machine has. A choice is available if it is on any of them."""
    merged: dict[str, Algorithm] = {}
    for catalogue in catalogues:
        for algorithm in catalogue.algorithms:
            if algorithm.name in merged:
                _add_choices(merged[algorithm.name], algorithm)
            else:
                merged[algorithm.name] = algorithm.model_copy(deep=True)
    return list(merged.values())


def _add_choices(known: Algorithm, other: Algorithm) -> None:
    for axis in other.axes:
        known_axis = known.axis(axis.name)
        if known_axis is None or known_axis.choices is None:
            continue
        for choice in axis.choices or []:
            known_choice = known_axis.choice(choice.value)
            if known_choice is None:
                known_axis.choices.append(choice)
            elif choice.unavailable is None:
                known_choice.unavailable = None
