"""Counts that fit the machine, and what results say of sockets, SMT and efficiency cores."""

import zipfile
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench import paths
from pkbench.catalogue.describe import describe
from pkbench.errors import BadInputError
from pkbench.machines.models import Machine
from pkbench.papers.fitting import fitted_preset
from pkbench.papers.presets import all_presets
from pkbench.specs.counts import Cores
from pkbench.specs.reading import read_draft
from pkbench.specs.schema import Spec
from pkbench.specs.sweep import expand
from tests.synthetic import case, experiment, export_file, noisy, two_sockets

CATALOGUE = describe(paths.NATIVE_BINARY)


@pytest.mark.parametrize(
    ("field", "given", "numbers"),
    [
        ("threads", "1..4", [1, 2, 3, 4]),
        ("threads", " 1 .. 64 * 4 ", [1, 4, 16, 64]),
        ("threads", ["3..20*2", 20, "5..6"], [3, 6, 12, 20, 5]),
        ("threads", "Auto", [1, 2, 4, 8, 12]),
        ("threads", [1, "cores", "2*cores", 12], [1, 12, 24]),
        ("threads", "9 .. Cores", [9, 10, 11, 12]),
        ("threads", "16..cores", [12]),
        ("processes", "auto", [1, 2, 4, 8, 16, 32, 64, 128, 256]),
        ("message_length", "128*cores", [1536]),
        ("key_bits", "1024..4096*2", [1024, 2048, 4096]),
    ],
)
def test_counts_take_ranges_and_fit_the_machine(field, given, numbers):
    assert Spec.parse({field: given}).fitted_to(Cores(12, 1200)).axes()[field] == numbers


@given(st.integers(1, 5000))
def test_auto_is_the_powers_of_two_and_the_cores(cores):
    top = min(cores, 4096)
    expected = sorted({top, *(2**power for power in range(13) if 2**power <= top)})
    assert Spec.parse({"threads": "auto"}).fitted_to(Cores(cores, cores)).axes()["threads"] == expected


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"threads": "8..1"}, "must go upwards"),
        ({"threads": "1..8*1"}, "a factor from 2"),
        ({"threads": "0..4"}, "from 1 to 4096, not 0"),
        ({"threads": "1-8"}, "a range reads 1..8 or 1..64\\*2, and auto scales"),
        ({"threads": "0..cores"}, "whole number"),
        ({"message_length": "1..cores"}, "whole number"),
        ({"threads": "0*cores"}, "whole number"),
        ({"message_length": "auto"}, "whole number"),
        ({"message_length": "1..9999999999"}, "more than 5000 values"),
        ({"message_length": ["1..5000"] * 5000}, "more than 5000 values"),
        ({"options": {"method": "wnaf", "window": "2..9"}}, "9 is not allowed"),
        ({"rounds": "1..8"}, "whole number"),
    ],
)
def test_a_wrong_count_says_why(spec, cause):
    with pytest.raises(BadInputError, match=cause):
        expand(Spec.parse({"algorithm": "ec-multiply"} | spec), CATALOGUE)


def test_an_option_takes_a_range_and_a_draft_keeps_what_depends_on_the_machine():
    spec = {"algorithm": "ec-multiply", "threads": ["AUTO"], "options": {"method": "wnaf", "window": "3..5"}}
    planned = expand(Spec.parse(spec), CATALOGUE).cases.values()
    assert {one.parameters.options["window"] for one in planned} == {3, 4, 5}
    draft = read_draft(spec, CATALOGUE.algorithms)
    assert (draft.problems, draft.spec["threads"], draft.spec["options"]["window"]) == ([], ["auto"], "3..5")


@pytest.mark.parametrize("name", ["quickstart", "tls", "saxena-kapoor", "suwanda-munir"])
def test_a_short_form_uses_every_core_with_as_much_work_for_each_as_on_two(name):
    def least_shares(cores):
        cases = expand(all_presets()[name].spec.fitted_to(Cores(cores, cores)), CATALOGUE).cases.values()
        return {(one.algorithm, one.message_length / cores) for c in cases if (one := c.parameters).workers == cores}

    assert set() < least_shares(48) <= least_shares(2)


def test_a_preset_names_the_largest_machine_only_if_they_differ():
    big, twin, small = (Machine(name=name, usable_cores=n, mpi_hosts=[]) for name, n in (("a", 6), ("b", 6), ("c", 2)))
    alike, mixed = (fitted_preset(all_presets()["quickstart"], known).spec for known in ([big, twin], [small, big]))
    assert (alike.threads, alike.message_length, alike.machine, mixed.machine) == ([1, 2, 4, 6], 768, None, "a")


def test_a_spec_is_stored_as_it_was_fitted_and_both_placements_share_a_baseline(instance):
    spec = {"algorithm": "rsa", "key_bits": 128, "message_length": "8*cores", "threads": ["auto", 2], "rounds": 1}
    spec |= {"options": {"placement": ["compact", "spread"]}}
    first, again = (instance.api.post("/experiments", json=spec, headers={"Idempotency-Key": "fit"}) for _ in range(2))
    done = instance.wait(first.json())
    cores = done["machine"]["usable_cores"]
    assert (again.json()["id"], done["status"], done["spec"]["message_length"]) == (done["id"], "finished", 8 * cores)
    assert {1, cores} <= set(done["spec"]["threads"])
    assert done["machine"]["topology"]["cpus"] >= cores
    rows = instance.results(done, phase="encrypt")
    assert {(row["placement"], row["baseline_case"]) for row in rows if row["threads"] == 2} == {
        ("compact", 1),
        ("spread", 1),
    }


def stored(instance, made):
    assert instance.api.post("/import", json=export_file(made)).status_code == 200
    return made


def test_the_chart_marks_and_the_sentence_explains_where_workers_spill(instance):
    made = stored(instance, two_sockets())
    rows = instance.results(made)
    assert {row["threads"]: row["first_spill"] for row in rows if row["first_spill"]} == {
        16: "second socket",
        32: "SMT siblings",
    }
    assert rows[-1]["flags"] == ["second-socket", "smt-siblings"]
    [gain] = instance.get(f"/experiments/{made['id']}/answer")["gains"]
    assert "most of the loss comes with the SMT siblings" in gain["sentence"]
    assert gain["sentence"].endswith("onto a second socket has 16 workers and the first onto SMT siblings has 32.")
    [finding] = instance.get(f"/experiments/{made['id']}/findings")
    assert [len(fit["cases"]) for fit in finding["fits"]] == [5]
    report = zipfile.ZipFile(BytesIO(instance.api.get(f"/experiments/{made['id']}/report.zip").content))
    assert "{SMT siblings};" in "".join(report.read(name).decode() for name in report.namelist() if ".tex" in name)
    assert ">second socket<" in instance.api.get(f"/experiments/{made['id']}/report.html").text


def test_a_spill_is_not_blamed_for_a_curve_that_was_flat_before(instance):
    cases = [case(noisy(1000 / min(n, 2)), threads=n, facts={"spills": ["second-socket"] * (n > 4)}) for n in (1, 4, 8)]
    [finding] = instance.get(f"/experiments/{stored(instance, experiment(cases))['id']}/findings")
    assert "most of the loss" not in finding["sentence"]
    assert finding["sentence"].endswith("spill onto a second socket has 8 workers.")


def test_a_papers_verdict_counts_the_cores_of_every_host(instance):
    made = experiment([case([1])], cores=1)
    made["machine"] |= {"id": "two-hosts", "mpi_hosts": [{"name": name, "slots": 1} for name in "ab"]}
    found = instance.get("/presets/suwanda-munir/reproduction", experiment=stored(instance, made)["id"])
    assert (found["usable_cores"], found["figures"][0]["verdict"]) == (2, "not-run")
    assert 0 < found["verdict_counts"]["needs-more-cores"] < 201
