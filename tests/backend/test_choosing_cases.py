"""`security_bits`, `implementation: all`, and specs whose algorithms or machines differ in what they take."""

from types import SimpleNamespace

import pytest

from pkbench import limits
from pkbench.catalogue.merge import merge_algorithms, with_foreign_plugins
from pkbench.catalogue.schema import Algorithm, Axis, Choice, Rule
from pkbench.cli.spec_flags import GivenSpec
from pkbench.errors import BadInputError
from pkbench.experiments.planning import can_run
from pkbench.experiments.submission import new_case
from pkbench.specs.parameters import SIZE_AXES
from pkbench.specs.rules import broken_rule
from pkbench.specs.schema import Spec
from pkbench.specs.sweep import expand
from tests.backend.test_specs import CATALOGUE

SIX = ["ecdsa", "ed25519", "rsa-pss", "ml-dsa", "ecdh", "ml-kem"]


def planned(axis, catalogue=CATALOGUE, **spec):
    """Each case's value on an axis, or its size; and the reasons for what is left out."""
    plan = expand(Spec.parse(spec), catalogue)
    names = SIZE_AXES if axis == "size" else [axis]
    cases = [case.parameters.axes() for case in plan.cases.values()]
    return [next((axes[name] for name in names if axes.get(name)), None) for axes in cases], list(plan.left_out)


@pytest.mark.parametrize(
    ("level", "sizes"),
    [
        (112, ["P-256", None, 2048, 44, "P-256", 512]),
        (128, ["P-256", None, 3072, 44, "P-256", 512]),
        (192, ["P-384", 7680, 65, "P-384", 768]),
        (256, ["P-521", 15360, 87, "P-521", 1024]),
    ],
)
def test_a_level_picks_the_smallest_usual_size_that_reaches_it(level, sizes):
    beyond_ed25519 = [f"ed25519 has no usual size that reaches {level} bits of security"] * (level > 128)
    assert planned("size", algorithm=SIX, implementation="openssl", security_bits=level) == (sizes, beyond_ed25519)


def test_a_size_wins_over_a_level_only_if_it_reaches_it():
    sizes, [reason] = planned("size", algorithm="ecdsa", curve=["P-256", "P-521"], security_bits=192)
    assert (sizes, "does not reach 192" in reason) == (["P-521"], True)


def test_a_sweep_has_its_own_level_and_a_size_for_one_algorithm_leaves_the_others_theirs():
    sweeps = [{"algorithm": ["ml-dsa", "ml-kem"], "options": {"parameter_set": 1024}}, {"security_bits": [192, 256]}]
    assert planned("size", algorithm="ecdsa", security_bits=128, sweeps=sweeps) == ([44, 1024, "P-384", "P-521"], [])


def test_each_algorithm_takes_its_own_of_several_sizes():
    assert planned("size", algorithm=["ml-dsa", "ml-kem"], options={"parameter_set": [65, 768]}) == ([65, 768], [])
    assert planned("size", algorithm=SIX[:3], curve="P-384", key_bits=3072) == (["P-384", None, 3072], [])
    sizes, [reason] = planned("size", algorithm=["ml-dsa", "ml-kem"], options={"parameter_set": 768})
    assert (sizes, "ml-dsa takes one of 44" in reason) == ([768], True)
    with pytest.raises(BadInputError, match="not both"):
        planned("size", algorithm=["ecdsa", "ecdh"], curve="P-384", key_bits=256)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("security_bits", "128", 128),
        ("security_bits", "high", "high"),
        ("latency_pass", "true", True),
        ("latency_pass", "1", 1),
        ("precision", "double", "double"),
        ("precision", "64", 64),
        ("interleave", "4", 4),
    ],
)
def test_a_programs_parameter_with_the_name_of_a_later_field_still_gets_its_value(name, text, value):
    axis = Axis(name=name, title="Own", default="low", choices=[Choice(value="low"), Choice(value=value)])
    workers = [CATALOGUE.algorithm("rsa").axis(one) for one in ("processes", "threads")]
    program = Algorithm(name="own", title="Own", registered=True, phases=["run"], axes=[*workers, axis])
    catalogue = CATALOGUE.model_copy(update={"algorithms": [program]})
    by_flag = GivenSpec(["--algorithm", "own", f"--{name.replace('_', '-')}", text]).spec()
    assert planned(name, catalogue, **by_flag.model_dump()) == ([value], [])
    assert planned(name, catalogue, algorithm="own", options={name: text}) == ([value], [])


def test_a_wrong_level_names_the_right_ones_as_a_field_and_as_a_flag():
    by_flag = GivenSpec(["--algorithm", "ecdsa", "--security-bits", "100"]).spec()
    for spec in (by_flag.model_dump(), {"algorithm": "ecdsa", "security_bits": 100}):
        with pytest.raises(BadInputError, match="security_bits: must be one of 112, 128, 192, 256, not 100"):
            planned("size", **spec)


def offering(*choices, rules=()):
    """A catalogue in which ECDSA has just these implementations, the first of them by default."""
    catalogue = CATALOGUE.model_copy(deep=True)
    ecdsa = catalogue.algorithm("ecdsa")
    ecdsa.axis("implementation").choices = list(choices)
    ecdsa.axis("implementation").default = choices[0].value
    ecdsa.rules = list(rules)
    return catalogue


def only_p256(*names):
    return Rule(when={"implementation": list(names)}, require={"curve": ["P-256"]}, reason="only P-256")


def test_all_is_quiet_about_what_cannot_apply_and_reports_what_is_broken():
    catalogue = offering(
        Choice(value="fast"),
        Choice(value="twin", same_as="fast"),
        Choice(value="peer"),
        Choice(value="other", absent=True, unavailable="it has no ECDSA"),
        Choice(value="broken", unavailable="it crashed"),
        rules=[only_p256("fast", "broken")],
    )

    def of(implementation, **spec):
        return planned("implementation", catalogue, algorithm="ecdsa", implementation=implementation, **spec)

    assert of("all", threads=[1, 2]) == (["fast", "fast", "peer", "peer"], ["broken is not available: it crashed"])
    # Where its twin lacks the size, it is the only way to run that code.
    assert of("ALL", curve="P-384") == (["twin", "peer"], [])
    assert of(["all", "-peer", "-broken"]) == (["fast"], [])
    assert sorted(of(["all", "twin"])[0]) == ["fast", "peer", "twin"]
    with pytest.raises(BadInputError, match="only P-256"):
        of(["all", "-twin", "-peer"], curve="P-384")
    with pytest.raises(BadInputError, match="out of all"):
        of("-peer")
    with pytest.raises(BadInputError, match="limit"):
        of("all", message_length=list(range(1, limits.CASES)))


def test_a_plugin_that_only_some_machines_have():
    plain = offering(Choice(value="peer"), Choice(value="late", absent=True, unavailable="it has no ECDSA"))
    richer = offering(
        Choice(value="peer"), Choice(value="late", library="Late 2"), Choice(value="mine"), rules=[only_p256("mine")]
    )
    [ecdsa] = [one for one in merge_algorithms([plain, richer]) if one.name == "ecdsa"]
    assert ecdsa.axis("implementation").choices == richer.algorithm("ecdsa").axis("implementation").choices
    reasons = [broken_rule({"implementation": name, "curve": "P-384"}, ecdsa) for name in ("mine", "peer")]
    assert reasons == ["only P-256", None]

    named = planned(
        "implementation", with_foreign_plugins(plain, [richer]), algorithm="ecdsa", implementation=["peer", "mine"]
    )
    assert named == (["peer"], ["mine is not available: this machine does not have that plug-in"])

    spec = {"algorithm": "ecdsa", "implementation": "all"}
    cases = [new_case(case) for case in expand(Spec.parse(spec), richer).cases.values()]
    waiting = SimpleNamespace(spec=spec, cases=cases, left_out=[])
    assert (can_run(richer, waiting), can_run(plain, waiting)) == (True, False)
