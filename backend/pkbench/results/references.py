"""What a speedup is measured against."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pkbench.catalogue.schema import Value, as_text
from pkbench.errors import BadInputError
from pkbench.results.across_algorithms import across_algorithms
from pkbench.results.baselines import Baseline, Baselines, NoBaseline
from pkbench.results.counterparts import WORKER_AXES, counterparts
from pkbench.results.schemas import ReferenceChoice
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import Axes, label, varying
from pkbench.specs.schema import unknown

OWN = "own"
FASTEST = "fastest"

_SYNONYMS = {"yes": "true", "no": "false"}


class AxisValue(NamedTuple):
    axis: str
    value: Value

    def __str__(self) -> str:
        return f"{self.axis}={as_text(self.value)}"

    @property
    def words(self) -> str:
        return label({self.axis: self.value}, [self.axis])


def values_by_axis(cases: Iterable[Axes]) -> dict[str, list[Value]]:
    """Each axis's distinct values, in the order of the cases."""
    values: dict[str, dict[str, Value]] = {}
    for axes in cases:
        for name, value in axes.items():
            if value is not None:
                values.setdefault(name, {}).setdefault(as_text(value), value)
    return {name: list(own.values()) for name, own in values.items()}


def read_reference(reference: str, cases: Collection[Axes]) -> AxisValue | None:
    """The axis and value that a reference names, or None for a serial run. One that no case has is refused."""
    values = values_by_axis(cases)
    serial_runs = [OWN, FASTEST, *map(str, values.get("implementation", []))]
    if reference in serial_runs:
        return None
    if "=" not in reference:
        swept = [str(AxisValue(name, own[0])) for name, own in values.items() if len(own) > 1]
        raise BadInputError(unknown("reference", reference, [*serial_runs, *swept]), "reference")
    name, _, text = reference.partition("=")
    axis = name if name in values else re.sub(r"[ -]", "_", name.strip().lower())
    if axis not in values:
        raise BadInputError(unknown("axis", name, values), "reference")
    spelled = {as_text(value): value for value in values[axis]}
    plain = text.strip().casefold()
    loosely = [own for own in spelled if own.casefold() in (plain, _SYNONYMS.get(plain))]
    if text not in spelled and len(loosely) != 1:
        raise BadInputError(unknown(axis, text, spelled), "reference")
    return AxisValue(axis, spelled[text if text in spelled else loosely[0]])


def describe_reference(reference: str) -> str:
    """A reference in words that can follow "against"."""
    if reference == OWN:
        return "each case's own serial run"
    if reference == FASTEST:
        return "the fastest serial run of the same work"
    axis, equals, value = reference.partition("=")
    if not equals:
        return f"the serial run of {reference}"
    if axis == "algorithm":
        return f"the matching operation of {value}"
    return f"the case that has {reference} and is otherwise the same"


def reference_choices(cases: Collection[Axes]) -> list[ReferenceChoice]:
    """The references worth offering: serial runs, each algorithm, and each value of an axis that varies within one."""
    values = values_by_axis(cases)
    serial_runs = {OWN: "own serial run", FASTEST: "fastest serial run"}
    for name in map(str, values.get("implementation", [])):
        serial_runs.setdefault(name, f"{name}, serial")
    # A size that only differs between algorithms gives no case a counterpart.
    by_algorithm = ([one for one in cases if one["algorithm"] == name] for name in values.get("algorithm", []))
    swept = {"algorithm"}.union(*map(varying, by_algorithm))
    named = (AxisValue(axis, value) for axis in varying(cases) if axis in swept for value in values[axis])
    return [
        *(ReferenceChoice(reference=name, axis=None, title=title) for name, title in serial_runs.items()),
        *(ReferenceChoice(reference=str(one), axis=one.axis, title=one.words) for one in named),
    ]


def is_about_workers(named: AxisValue | None) -> bool:
    """Whether speedups against this reference show what more workers gain."""
    return named is None or named.axis in WORKER_AXES


def choose_baselines(measured: Measured, reference: str) -> Baselines:
    if reference == OWN:
        return {one: _or_else(measured.baseline(one), "it has no serial run") for one in measured.series}
    named = read_reference(reference, measured.case_axes)
    if named is None:
        return _serial_runs(measured, reference)
    if named.axis == "algorithm":
        return across_algorithms(measured, str(named.value))
    return counterparts(measured, *named)


def choose_references(measured: Measured, reference: str) -> dict[Series, Series | None]:
    """The baselines without their terms or reasons, as release 0.1.0 offered them."""
    baselines = choose_baselines(measured, reference)
    return {one: found.series if isinstance(found, Baseline) else None for one, found in baselines.items()}


def _serial_runs(measured: Measured, reference: str) -> Baselines:
    """For each series, the fastest serial run of the same work: of any implementation, or of the one named."""
    fastest_first = {
        group: sorted(
            (one for one in members if one.serial and reference in (FASTEST, one.case.implementation)),
            key=lambda one: one.time.value,
        )
        for group, members in measured.groups.items()
    }
    lacking = f"no serial run of the same work {'' if reference == FASTEST else f'in {reference} '}has a time"
    baselines: Baselines = {}
    for series in measured.series:
        candidates = fastest_first.get((series.case.work_key, series.phase), [])
        if reference != FASTEST:
            # Like against like where the implementation has it: RSA without CRT against its own without CRT.
            options = (measured.baseline(series) or series).parameters.options
            candidates = [one for one in candidates if one.parameters.options == options] or candidates
        baselines[series] = _or_else(candidates[0] if candidates else None, lacking)
    return baselines


def _or_else(series: Series | None, reason: str) -> Baseline | NoBaseline:
    return Baseline(series) if series else NoBaseline(reason)
