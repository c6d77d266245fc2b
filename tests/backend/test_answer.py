"""What an experiment opens on, on made-up timings."""

import itertools
import random

import pytest

from pkbench.experiments.models import Case, Experiment, Status
from pkbench.results.answer import answer
from pkbench.results.findings import findings
from pkbench.results.references import reference_choices
from pkbench.results.rows import result_rows
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import Parameters, label, naming_axes
from tests import tls_timings
from tests.synthetic import case, noisy, store

SIGN = {"phases": ["sign"]}


def answer_to(instance, cases, fields=None, **params):
    return instance.get(f"/experiments/{store(instance, cases, **fields or {})['id']}/answer", **params)


def sentences(statements):
    return [statement["sentence"] for statement in statements]


def test_two_libraries_get_one_sentence_whichever_is_the_baseline(instance):
    cases = [
        case([1000] * 6, implementation="aws-lc", **SIGN),
        case([1330, 1340, 1350, 1350, 1360, 1370], implementation="openssl", **SIGN),
    ]
    found = answer_to(instance, cases)
    assert (found["reference"], found["gains_reference"]) == ("implementation=openssl", None)
    said = ["aws-lc signs 1.35 times as fast as openssl (1.33 to 1.37)."]
    assert sentences(found["contests"]) == said
    assert sentences(answer_to(instance, cases, reference="implementation=aws-lc")["contests"]) == said


def test_ties_share_a_rank_and_a_small_win_gets_more_digits(instance):
    times = {"a": [1000] * 6, "b": [499, 501] * 3, "c": [501, 498] * 3, "d": [997, 998] * 3}
    cases = [case(own, implementation=name) for name, own in times.items()]
    [contest] = answer_to(instance, cases)["contests"]
    standings = [(one["rank"], one["name"], one["tied"]) for one in contest["standings"]]
    assert standings == [(1, "c", True), (1, "b", True), (3, "d", False), (4, "a", False)]
    assert contest["sentence"] == "c runs 2.00 times as fast as a (2.00 to 2.01). It ties with b."
    only_d = answer_to(instance, cases, only="implementation=d")
    assert sentences(only_d["contests"]) == ["d runs 1.003 times as fast as a (1.002 to 1.003)."]
    assert sentences(answer_to(instance, cases[1:3])["contests"]) == [
        "c ties with b: it runs 0.996 to 1.01 times as fast."
    ]


def test_a_tie_has_the_numbers_of_its_bar_whoever_leads(instance):
    cases = [case([1000] * 6, implementation="a"), case([900, *[1020] * 4, 1250], implementation="b")]
    [contest] = answer_to(instance, cases)["contests"]
    assert [contest["standings"][1][f"speedup_{end}"] for end in ("low", "high")] == pytest.approx([0.8, 1 / 0.9])
    assert contest["sentence"] == "a ties with b, which runs 0.800 to 1.11 times as fast."


def test_an_option_is_compared_where_it_costs_and_against_its_default(instance):
    times = {("shared", 1): 800, ("shared", 2): 800, ("per-thread", 1): 800, ("per-thread", 2): 400}
    cases = [case([ns] * 6, algorithm="ed25519", key_use=use, threads=n, **SIGN) for (use, n), ns in times.items()]
    found = answer_to(instance, cases)
    assert found["reference"] == "key_use=per-thread"
    assert [(one["subject"], one["standings"][1]["speedup"]) for one in found["contests"]] == [
        ("2 threads", 0.5),
        ("1 thread", 1),
    ]


def test_instructions_stand_beside_the_times_if_one_counter_counted_them(instance):
    counts = {"a": {"valgrind_instructions": 2000}, "b": {"valgrind_instructions": 2100}}
    cases = [case([1000, 1010] * 3, implementation=name, sample=sample) for name, sample in counts.items()]
    [contest] = answer_to(instance, cases)["contests"]
    assert contest["instructions"] == "b executes 1.05 times as many instructions as a."
    assert [one["instructions"] for one in contest["standings"]] == [None, 1.05]
    assert answer_to(instance, cases[:1])["notes"][0].endswith("and executes 2,000 instructions.")
    cases[1] = case([1000] * 6, implementation="b", sample={"hardware_instructions": 2100})
    assert answer_to(instance, cases)["contests"][0]["instructions"] is None


def test_encapsulating_stands_against_both_of_ecdhs_operations(instance):
    cases = [one for one in tls_timings.cases() if one["axes"].get("parameter_set") == 512]
    cases += [one for one in tls_timings.cases() if one["axes"]["algorithm"] == "ecdh"]
    for sample in (sample for one in cases for sample in one["samples"]):
        sample["operations"] = 100
    made = store(instance, cases)
    [contest] = instance.get(f"/experiments/{made['id']}/answer", phase="encapsulate")["contests"]
    assert contest["standings"][0]["speedup"] == pytest.approx((30 + 40) / 15)
    assert contest["compared"].startswith("encapsulate against keypair + derive, time per operation")
    [row] = instance.results(made, reference="algorithm=ecdh", phase="encapsulate")
    assert (row["speedup"], row["baseline"][-16:]) == (contest["standings"][0]["speedup"], "keypair + derive")
    assert "keypair + derive" in instance.api.get(f"/experiments/{made['id']}/report.html").text


def test_a_length_has_its_unit_and_a_note_on_signing_stays_with_signing(instance):
    facts = {"work": "signs in constant time; converts to DER"}
    fields = {"algorithm": "ed25519", "phases": ["sign", "verify"], "facts": facts}
    cases = [case([9] * 6, implementation=name, message_length=n, **fields) for name in "ab" for n in (1, 128)]
    contests = answer_to(instance, cases)["contests"]
    assert [(one["subject"], one["standings"][0]["work"]) for one in contests[1:3]] == [
        ("1 operation", "converts to DER"),
        ("128 operations", facts["work"]),
    ]


def test_too_few_rounds_rank_nobody(instance):
    [contest] = answer_to(instance, [case([9], crt=False), case([3], crt=True)])["contests"]
    assert [one["rank"] for one in contest["standings"]] == [None, None]
    assert contest["sentence"].endswith("but there are too few rounds to tell them apart.")
    [contest] = answer_to(instance, [case([3], implementation="a"), case([4], implementation="b")])["contests"]
    assert contest["sentence"].startswith("b runs 0.750 times as fast as a, but")


def test_implementations_and_workers_are_both_answered(instance):
    times = {("a", 1): 800, ("a", 2): 400, ("b", 1): 200, ("b", 2): 160}
    cases = [case([ns] * 6, implementation=name, threads=threads) for (name, threads), ns in times.items()]
    found = answer_to(instance, cases)
    assert [(one["subject"], one["sentence"]) for one in found["contests"]] == [
        ("1 thread", "b runs 4.00 times as fast as a (4.00 to 4.00)."),
        ("2 threads", "b runs 2.50 times as fast as a (2.50 to 2.50)."),
    ]
    assert [(gain["subject"], gain["case"]) for gain in found["gains"]] == [("a", 2), ("b", 4)]
    assert found["gains"][1]["sentence"].startswith(
        "With 2 threads it runs 1.25 times as fast as the serial run (1.25 to"
    )

    [contest] = answer_to(instance, cases, only="threads=2")["contests"]
    assert (contest["subject"], contest["standings"][0]["speedup"]) == ("2 threads", 2.5)
    [gain] = answer_to(instance, cases, reference="a", only="implementation=b")["gains"]
    assert gain["sentence"].startswith("With 2 threads it runs 5.00 times as fast as the serial run of a (")
    assert answer_to(instance, cases, reference="own")["contests"] == []


def test_beside_a_program_a_built_in_case_names_its_implementation():
    cases = [{"algorithm": "rsa-pss", "implementation": "tuned"}, {"algorithm": "mine", "implementation": None}]
    assert [label(one, naming_axes(cases)) for one in cases] == ["rsa-pss, tuned", "mine"]


def test_a_size_that_only_differs_between_algorithms_is_not_offered_as_a_baseline():
    cases = [{"algorithm": "rsa-pss", "key_bits": 3072}, {"algorithm": "ecdsa", "key_bits": 256}]
    assert {one.axis for one in reference_choices(cases)} == {None, "algorithm"}
    assert "key_bits" in {one.axis for one in reference_choices([*cases, cases[0] | {"key_bits": 2048}])}


def test_what_cannot_be_compared_is_named_and_a_failed_case_is_no_baseline(instance):
    rsa = case([9] * 6, algorithm="rsa-pss", key_bits=2048, **SIGN)
    found = answer_to(instance, [rsa, case([1] * 6, algorithm="ed25519", **SIGN)])
    assert found["contests"] == []
    assert found["notes"] == ["No ratio for ed25519: there is no case of rsa-pss at 128 bits of security."]
    cases = [case([], implementation="openssl", facts={"error": "crashed"})]
    cases += [case(noisy(ns), implementation=name) for name, ns in (("a", 10), ("b", 20))]
    assert answer_to(instance, cases)["reference"] == "implementation=a"
    crashed = [case([1], implementation=name, facts={"error": "crashed"}) for name in "ab"]
    assert answer_to(instance, crashed)["contests"] == []


@pytest.mark.parametrize(
    ("reached", "said"),
    [
        (0.008, "was reached: after 6 rounds the widest interval is ±0.8%."),
        (0.025, "was not reached: after 6 rounds the widest interval is ±2.5%."),
        (None, "was not reached in 6 rounds."),
    ],
)
def test_it_says_whether_the_precision_was_reached(instance, reached, said):
    fields = {"spec": {"algorithm": "made-up", "precision": 0.01}, "precision_reached": reached}
    assert answer_to(instance, [case([1] * 6)], fields)["precision"] == f"The precision of ±1% {said}"


def drifting_rivals(rng):
    """Close speeds, drift and outliers, on which medians of ratios and ratios of medians often disagree."""
    drift = [rng.lognormvariate(0, 0.3) for _ in range(rng.choice([6, 7, 10, 15]))]
    series = []
    for number in range(1, rng.randint(2, 6) + 1):
        axes = Parameters(algorithm="made-up", implementation=f"i{number}")
        facts = {"number": number, "baseline_number": number, "work_key": "", "work_scale": 1, "warnings": []}
        facts["phases"] = ["run"]
        ns, sigma = rng.uniform(1000, 1100), rng.choice([0.002, 0.02, 0.1])
        times = [ns * slow * rng.lognormvariate(0, sigma) * rng.choice([1] * 9 + [1.5]) for slow in drift]
        series.append(Series(Case(**axes.model_dump(), **facts, spills=[]), "run", axes, True, dict(enumerate(times))))
    fields = {"name": "", "option_names": [], "paired": rng.random() < 0.8, "status": Status.FINISHED}
    return Measured(Experiment(cases=[one.case for one in series], **fields), series)


def test_rank_bar_ratio_sentence_and_finding_never_contradict_each_other():
    rng = random.Random(1)
    reordered = 0
    for _ in range(150):
        measured = drifting_rivals(rng)
        [finding], wins, orders = findings(measured), set(), set()
        for baseline in measured.series:
            reference = f"implementation={baseline.case.implementation}"
            [contest] = answer(measured, reference).contests
            bars = contest.standings
            assert {bar.case: bar.speedup for bar in bars} == {
                row.case: row.speedup for row in result_rows(measured, reference)
            }
            assert contest.sentence.startswith(f"{bars[0].name} ")
            for ahead, behind in itertools.combinations(bars, 2):
                assert ahead.speedup >= behind.speedup
                assert ahead.rank <= behind.rank
                assert ahead.rank < behind.rank or (ahead.tied and behind.tied)
            if "ties with" not in contest.sentence:
                assert (bars[0].case, bars[1].rank, finding.tied_cases) == (finding.best_case, 2, [])
            wins |= {(bars[0].case, bar.case) for bar in bars[1:] if not bar.tied}
            orders.add(tuple(bar.case for bar in bars))
        assert not any((loser, winner) in wins or loser == finding.best_case for winner, loser in wins)
        reordered += len(orders) > 1
    assert reordered > 20
