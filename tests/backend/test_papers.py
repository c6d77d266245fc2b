from collections import Counter

import pytest

from pkbench import paths
from pkbench.catalogue.describe import describe
from pkbench.catalogue.schema import as_text
from pkbench.papers.figures import published_figures
from pkbench.papers.presets import all_presets
from pkbench.specs.sweep import expand
from tests.synthetic import case, store

CATALOGUE = describe(paths.NATIVE_BINARY)
PRINTED = {"suwanda-munir": 220, "kanniah-samsudin": 30, "saxena-kapoor": 216, "al-khatib-saif": 47, "anagreh": 48}


def spelled_cases(spec):
    planned = expand(spec, CATALOGUE).cases.values()
    return [{name: as_text(value) for name, value in one.parameters.axes().items()}.items() for one in planned]


@pytest.mark.parametrize("name", all_presets())
def test_a_preset_runs_enough_rounds_for_intervals(name):
    preset = all_presets()[name]
    for spec in filter(None, (preset.spec, preset.full_spec)):
        assert (spec.preset, spec.rounds >= 6) == (name, True)
        assert name in ("libraries", "tls") or not expand(spec, CATALOGUE).left_out


@pytest.mark.parametrize("name", PRINTED)
def test_the_full_form_covers_every_figure_and_the_short_form_is_part_of_it(name):
    preset, figures = all_presets()[name], published_figures(name)
    full = spelled_cases(preset.full_spec)
    assert sum(figure.printed is not None for figure in figures) == PRINTED[name]
    for axes in filter(None, (axes for figure in figures for axes in (figure.case, figure.baseline))):
        assert any(axes.items() <= planned for planned in full), axes
    assert all(planned in full for planned in spelled_cases(preset.spec))


def elgamal(ns, **axes):
    shared = all_presets()["suwanda-munir"].paper.case | {"key_bits": 64, "message_length": 1024}
    return case([ns] * 6, phases=["encrypt"], sample={"slowest_thread_ns": 100}, **shared, **axes)


def test_each_ratio_gets_the_first_verdict_that_applies(instance):
    cases = [elgamal(1000), elgamal(1000 / 1.55, processes=2), elgamal(1000, threads=2)]
    found = instance.get("/presets/suwanda-munir/reproduction", experiment=store(instance, cases, cores=2)["id"])
    expected = {"misprinted": 2, "above-hardware": 17, "not-run": 199, "consistent": 1, "differs": 1}
    assert found["verdict_counts"] == expected | {"needs-more-cores": 0, "inconclusive": 0}
    first = found["figures"][0]
    assert (first["printed"], first["verdict"], first["case"]) == ("1.6752", "consistent", 2)
    assert (first["ours"]["value"], first["ours_by_slowest_thread"]["value"]) == pytest.approx((1.55, 10))
    assert {f["verdict"] for f in found["figures"] if f["printed"] == "18.254"} == {"above-hardware"}

    on_one_core = instance.get("/presets/suwanda-munir/reproduction", experiment=store(instance, cases, cores=1)["id"])
    assert on_one_core["verdict_counts"]["needs-more-cores"] == 201


def test_times_are_not_judged_and_a_ratio_of_a_misprint_is_one_too(instance):
    other = store(instance, [case([1])], cores=2)["id"]
    figures = instance.get("/presets/saxena-kapoor/reproduction", experiment=other)["figures"]
    assert {figure["verdict"] for figure in figures if figure["metric"] == "time"} == {None}
    assert [f["misprinted"] for f in figures if f["printed"] == "4028718 s"] == [True]
    # One misprinted time on 2 cores, two on 4, and a serial time with the four ratios that rest on it.
    verdicts = Counter(figure["verdict"] for figure in figures if figure["metric"] == "speedup")
    assert verdicts == {"misprinted": 7, "not-run": 34, "needs-more-cores": 103}


def test_a_time_is_per_multiplication_and_efficiency_per_thread(instance):
    shared = all_presets()["anagreh"].paper.case | {"key_bits": 160, "scalars": "random", "message_length": 10}
    serial = case([3200] * 6, phases=["multiply"], split="message", **shared)
    pipeline = case([2000] * 6, phases=["multiply"], split="pipeline", threads=2, **shared)
    for one in (serial, pipeline):
        one["work_key"] = "same"
    figures = instance.get("/presets/anagreh/reproduction", experiment=store(instance, [serial, pipeline])["id"])
    ours = {figure["printed"]: figure["ours"]["value"] for figure in figures["figures"] if figure["ours"]}
    assert ours == pytest.approx({"0.0135 ms": 320, "0.0082 ms": 200, "1.64": 1.6, "82%": 0.8})


def pipeline_beside_the_published(instance, speedups, **serial_fields):
    """The paper has a speedup of 1.90 for this case, and an efficiency of 95%."""
    shared = all_presets()["anagreh"].paper.case | {"key_bits": 160, "scalars": "alternating", "phases": ["multiply"]}
    serial = case([1000] * 6, split="message", **serial_fields, **shared)
    pipeline = case([1000 / speedup for speedup in speedups], split="pipeline", threads=2, **shared)
    made = store(instance, [one | {"work_key": "same"} for one in (serial, pipeline)])
    found = instance.get("/presets/anagreh/reproduction", experiment=made["id"])
    return found, [figure for figure in found["figures"] if figure["ours"]]


@pytest.mark.parametrize(
    ("low", "middle", "high", "verdict"),
    [
        (0.67, 0.94, 2.79, "inconclusive"),
        (1.2, 1.9, 2.0, "inconclusive"),
        (1.8, 1.9, 2.6, "inconclusive"),
        (1.7, 1.8, 2.0, "consistent"),
        (0.5, 0.94, 1.6, "differs"),
    ],
)
def test_a_wide_interval_confirms_nothing_and_a_measurement_counts_once(instance, low, middle, high, verdict):
    found, ours = pipeline_beside_the_published(instance, [low, *[middle] * 4, high])
    assert [figure["verdict"] for figure in ours if figure["metric"] != "time"] == [verdict] * 2
    assert {name: count for name, count in found["verdict_counts"].items() if count} == {verdict: 1, "not-run": 11}


def test_a_ratio_has_the_flags_of_both_its_cases(instance):
    _, ours = pipeline_beside_the_published(instance, [1, 1.3, 1.6, 1.9, 2, 2], sample={"other_load": 0.9})
    assert {figure["printed"]: figure["flags"] for figure in ours} == {
        "0.0240 ms": ["other-load"],
        "0.0126 ms": ["noisy"],
        "1.90": ["noisy", "other-load"],
        "95%": ["noisy", "other-load"],
    }
