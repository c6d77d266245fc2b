"""Expands a spec into cases. Pure: it needs only the spec and a catalogue."""

import math
from dataclasses import dataclass, field

from pkbench import limits
from pkbench.catalogue.phases import KEYGEN, OVERALL
from pkbench.catalogue.schema import SCALING, Algorithm, Catalogue, Value, holds
from pkbench.errors import BadInputError
from pkbench.schema import Schema
from pkbench.specs.combinations import Combination, Outcome, outcomes
from pkbench.specs.counts import Cores
from pkbench.specs.identity import identify
from pkbench.specs.parameters import Parameters, label
from pkbench.specs.programs import why_not_countable
from pkbench.specs.schema import BOTH_SIZES, COUNT_INSTRUCTIONS, LATENCY_PASS, SECURITY_BITS, Spec, unknown
from pkbench.specs.values import NamedAxes, never_valid, with_option_ranges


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
    """The plan of a spec's cases. Fit the spec to its machine first, if it has counts such as `auto`."""
    spec = spec.fitted_to(Cores())
    all_axes = (with_option_ranges(named, catalogue.algorithms) for named in spec.all_axes())
    sweeps = list(zip(all_axes, spec.all_levels(), strict=True))
    _refuse_too_many(sum(math.prod(map(len, named.values())) * (len(levels) or 1) for named, levels in sweeps))

    found: list[tuple[Algorithm, Outcome]] = []
    for named, levels in sweeps:
        algorithms = _find_algorithms(named.pop("algorithm", []), catalogue)
        if "curve" in named and "key_bits" in named and not any(one.axis("key_bits") for one in algorithms):
            raise BadInputError(BOTH_SIZES, "key_bits")
        if refusal := next(never_valid(named, algorithms), None):
            raise refusal
        for algorithm in algorithms:
            own, own_levels = _with_namesakes(named, levels, algorithm, spec)
            found += ((algorithm, outcome) for outcome in outcomes(own, own_levels, algorithm, catalogue))
    # Only now is it known how many implementations `all` stands for.
    _refuse_too_many(len(found))

    plan = Plan()
    for algorithm, (asked, result) in found:
        if isinstance(result, str):
            example = label({"algorithm": algorithm.name} | asked, ["algorithm", *asked])
            plan.left_out.setdefault(result, LeftOut(reason=result, count=0, example=example)).count += 1
        else:
            _add(plan, result, algorithm, spec, asked=True)
    if not plan.cases:
        raise BadInputError("no combination of these values can run: " + "; ".join(plan.left_out))
    cases = (case.parameters for case in plan.cases.values())
    if spec.count_instructions and (reason := why_not_countable(cases, catalogue)):
        raise BadInputError(f"is for serial programs that do a fixed amount of work, but {reason}", COUNT_INSTRUCTIONS)
    return plan


def _refuse_too_many(size: int) -> None:
    if size > limits.CASES:
        raise BadInputError(f"the spec has {size} combinations, and the limit is {limits.CASES}", "cases")


def _with_namesakes(
    named: NamedAxes, levels: list[int], algorithm: Algorithm, spec: Spec
) -> tuple[NamedAxes, list[int]]:
    """The axes and levels, after a program's parameter with a later field's name has taken that field's values.

    An option that gives it values wins.
    """
    fields: NamedAxes = {
        SECURITY_BITS: list(levels),
        LATENCY_PASS: [] if spec.latency_pass is None else [spec.latency_pass],
    }
    namesakes = {name: values for name, values in fields.items() if values and algorithm.axis(name)}
    return namesakes | named, [] if SECURITY_BITS in namesakes else levels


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
