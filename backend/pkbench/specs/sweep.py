"""Expands a spec into cases. Pure: it needs only the spec and a catalogue."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from pkbench import limits
from pkbench.catalogue.phases import KEYGEN, OVERALL
from pkbench.catalogue.schema import SCALING, Algorithm, Catalogue, Value, holds
from pkbench.errors import BadInputError
from pkbench.schema import Schema
from pkbench.specs.identity import identify
from pkbench.specs.parameters import Parameters, label
from pkbench.specs.rules import broken_rule
from pkbench.specs.schema import Spec, unknown
from pkbench.specs.values import NamedAxes, accept, allowed, never_valid, takes

type Combination = dict[str, Value]


class LeftOut(Schema):
    """Valid values that do not combine."""

    reason: str
    count: int
    example: str


@dataclass
class PlannedCase:
    number: int
    parameters: Parameters
    key: str
    work_key: str
    baseline_number: int
    # A baseline that the spec did not ask for.
    added: bool
    phases: list[str]
    latency_pass: bool
    warnings: list[str]
    # In weak scaling, how many times its baseline's work it does.
    work_scale: int
    timeout_s: float | None


@dataclass
class Plan:
    cases: dict[str, PlannedCase] = field(default_factory=dict)
    left_out: dict[str, LeftOut] = field(default_factory=dict)


def expand(spec: Spec, catalogue: Catalogue) -> Plan:
    sweeps = spec.all_axes()
    size = sum(math.prod(map(len, named.values())) for named in sweeps)
    if size > limits.CASES:
        raise BadInputError(f"the spec has {size} combinations, and the limit is {limits.CASES}", "cases")

    plan = Plan()
    for named in sweeps:
        algorithms = _find_algorithms(named.pop("algorithm", []), catalogue)
        if refusal := next(never_valid(named, algorithms), None):
            raise refusal
        for algorithm in algorithms:
            for combination in _combinations(named, algorithm):
                outcome = _complete(combination, algorithm, catalogue)
                if isinstance(outcome, str):
                    example = label({"algorithm": algorithm.name} | combination, ["algorithm", *combination])
                    plan.left_out.setdefault(outcome, LeftOut(reason=outcome, count=0, example=example)).count += 1
                else:
                    _add(plan, outcome, algorithm, spec, asked=True)
    if not plan.cases:
        raise BadInputError("no combination of these values can run: " + "; ".join(plan.left_out))
    return plan


def _find_algorithms(names: list[Value], catalogue: Catalogue) -> list[Algorithm]:
    known = [algorithm.name for algorithm in catalogue.algorithms]
    if not names:
        raise BadInputError(f"is required; allowed: {', '.join(known)}", "algorithm")
    algorithms = []
    for name in map(str, names):
        algorithm = catalogue.algorithm(name)
        if algorithm is None:
            broken = "".join(f". A manifest is broken: {one}" for one in catalogue.broken_manifests[:3])
            raise BadInputError(unknown("algorithm", name, known) + broken, "algorithm")
        algorithms.append(algorithm)
    return algorithms


def _combinations(named: NamedAxes, algorithm: Algorithm) -> Iterator[Combination]:
    own = {name: values for name, values in named.items() if takes(algorithm, name)}
    # Workers vary fastest, so that a table lists each baseline with its parallel forms.
    order = sorted(own, key=lambda name: {"split": 1, "processes": 2, "threads": 3}.get(name, 0))
    implementation = algorithm.axis("implementation")
    implied = [
        axis.implies
        for axis in algorithm.axes
        if axis.implies and any(axis.accept(value) != axis.default for value in own.get(axis.name, []))
    ]
    defaults: Combination = {"implementation": implied[0]} if implementation and implied else {}
    for values in itertools.product(*(own[name] for name in order)):
        yield defaults | dict(zip(order, values, strict=True))


def _complete(combination: Combination, algorithm: Algorithm, catalogue: Catalogue) -> Combination | str:
    """The case with every axis filled in, or the reason why it cannot run."""
    axes: Combination = {"algorithm": algorithm.name} | {axis.name: axis.default for axis in algorithm.axes}
    for name, value in combination.items():
        accepted = accept(algorithm, name, value)
        if accepted is None:
            return f"{name}: {allowed(algorithm, name)}"
        axes[accepted[0]] = accepted[1]
    for axis in algorithm.axes:
        choice = axis.choice(axes[axis.name])
        if choice and choice.unavailable:
            return f"{choice.value} is not available: {choice.unavailable}"
        if choice and choice.key_bits:
            axes["key_bits"] = choice.key_bits
    if axes.get("processes", 1) != 1 and not algorithm.registered and "mpi" not in catalogue.build.libraries:
        return "more than one process needs MPI, which this build lacks"
    return broken_rule(axes, algorithm) or axes


def _add(plan: Plan, axes: Combination, algorithm: Algorithm, spec: Spec, *, asked: bool) -> PlannedCase:
    """Adds a case, after its baseline, unless the plan has it."""
    identity = identify(axes, algorithm)
    if known := plan.cases.get(identity.key):
        known.added &= not asked
        return known

    baseline = None if identity.baseline == axes else _add(plan, identity.baseline, algorithm, spec, asked=False)
    choices = (axis.choice(axes[axis.name]) for axis in algorithm.axes)
    number = len(plan.cases) + 1
    plan.cases[identity.key] = PlannedCase(
        number=number,
        parameters=(parameters := Parameters.from_axes(axes)),
        key=identity.key,
        work_key=identity.work_key,
        baseline_number=baseline.number if baseline else number,
        added=not asked,
        phases=_phases(axes, algorithm, spec),
        latency_pass=algorithm.latency_pass if spec.latency_pass is None else spec.latency_pass,
        warnings=[choice.warning for choice in choices if choice and choice.warning],
        work_scale=parameters.workers if axes.get(SCALING) == "weak" else 1,
        timeout_s=spec.timeout_seconds or algorithm.timeout_s,
    )
    return plan.cases[identity.key]


def _phases(axes: Combination, algorithm: Algorithm, spec: Spec) -> list[str]:
    if algorithm.keygen_when is None or any(rule.is_broken_by(axes) for rule in algorithm.keygen_rules):
        return algorithm.phases
    keygen = holds(algorithm.keygen_when, axes) if spec.keygen is None else spec.keygen
    return [KEYGEN.name, *algorithm.phases, OVERALL.name] if keygen else algorithm.phases
