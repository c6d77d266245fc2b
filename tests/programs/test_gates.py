"""Real gates use margins so wide that no machine's noise can change their verdict; the error rates are simulated."""

import json
from xml.etree import ElementTree

import pytest

from tests import synthetic
from tests.gated_program import git

SPEC = {"algorithm": "worker", "options": {"ms": 40}}
TINY = {"algorithm": "rsa", "key_bits": 128, "message_length": 1, "keygen": False}


def gate(lab, spec, **query):
    response = lab.api.post("/gates", json=spec, params=query)
    assert response.status_code == 202, response.text
    lab.wait(response.json())
    return lab.get(f"/gates/{response.json()['id']}")


def made_up_gate(lab, base_ns, head_ns, **fields):
    """Times by round, of one thread and of two, on each side."""
    cases = [
        synthetic.case(times, threads=threads, side=side)
        for side, by_threads in (("base", base_ns), ("head", head_ns))
        for threads, times in enumerate(by_threads, start=1)
    ]
    return synthetic.store(lab, cases, gate={"base": "a", "head": "b"}, **fields)["id"]


def test_a_slower_revision_fails_with_every_output(lab, programs, tmp_path):
    files = {kind: tmp_path / kind for kind in ("junit", "json")}
    flags = (
        "--algorithm worker --ms 40 --base base --head doubled --margin 20% --branch fix --ci-url http://ci.example/1"
    )
    run = lab.cli("gate", *flags.split(), "--junit", files["junit"], "--json", files["json"])
    assert (run.returncode, run.stdout.splitlines()[0]) == (1, "## Regression: worker")
    outcome = json.loads(files["json"].read_text())
    assert outcome["head_version"] == git(programs / "repository", "rev-parse", "doubled")
    experiment = outcome["experiment"]
    assert (experiment["commit"], experiment["branch"], experiment["ci_url"]) == (
        "doubled",
        "fix",
        "http://ci.example/1",
    )
    assert experiment["rounds"] == outcome["rounds"] < 48
    assert ElementTree.parse(files["junit"]).find("testsuite").get("failures") == "1"
    assert ElementTree.parse(files["junit"]).find(".//failure").text.startswith("regression: head / base is")


def test_unchanged_code_passes(lab):
    outcome = gate(lab, SPEC | {"precision": 0.0001}, base="base", head="same", margin=0.5)
    assert (outcome["verdict"], outcome["exit_code"], outcome["paired"]) == ("pass", 0, True)
    assert "precision" not in outcome["experiment"]["spec"]
    assert outcome["cautions"][0].startswith("Unverified")


def test_a_failed_build_is_an_error_with_its_log(lab):
    outcome = gate(lab, SPEC, base="base", head="broken")
    assert (outcome["verdict"], outcome["exit_code"]) == ("error", 2)
    assert "\n    worker.c" in lab.api.get(f"/gates/{outcome['id']}/summary.md").text
    assert ElementTree.fromstring(lab.api.get(f"/gates/{outcome['id']}/junit.xml").text).find(".//error") is not None


def test_calibration_runs_every_round_and_recommends_a_margin(lab):
    outcome = gate(lab, SPEC | {"options": {"ms": 1}}, calibrate=True, head="base")
    assert (outcome["verdict"], outcome["exit_code"], outcome["rounds"]) == ("calibrated", 0, 48)
    assert outcome["base_version"] == outcome["head_version"]
    assert outcome["recommended_margin"] >= 0.01


def test_a_built_in_algorithm_is_gated_against_a_stored_experiment(lab):
    exported = lab.get("/export", experiment=lab.measure(TINY | {"rounds": 4, "interleave": "runs"})["id"])
    [stored] = exported["experiments"]
    lab.api.delete(f"/experiments/{stored['id']}")
    for sample in stored["cases"][0]["samples"]:
        sample["wall_ns"] /= 1000
    lab.api.post("/import", json=exported)
    outcome = gate(lab, TINY, base_experiment=stored["id"])
    assert (outcome["verdict"], outcome["paired"], outcome["rounds"]) == ("regression", False, 12)
    assert "unpaired" in lab.api.get(f"/gates/{outcome['id']}/summary.md").text
    other = lab.api.post("/gates", json=TINY | {"threads": 2}, params={"base_experiment": stored["id"]})
    assert "has no timings of" in other.json()["detail"]
    assert outcome["experiment"]["interleave"] == stored["interleave"]
    [method] = {"runs", "passes"} - {stored["interleave"]}
    other = lab.api.post("/gates", json=TINY | {"interleave": method}, params={"base_experiment": stored["id"]})
    assert f"was measured by {stored['interleave']}" in other.json()["detail"]


def test_worse_scaling_is_a_regression_even_when_no_time_is(lab):
    gate_id = made_up_gate(lab, ([100] * 12, [50] * 12), ([60] * 12, [50] * 12), name="@team | <b>*x*\x01")
    outcome = lab.get(f"/gates/{gate_id}")
    assert [(check["kind"], check["verdict"]) for check in outcome["checks"]] == [
        ("scaling", "regression"),
        ("time", "pass"),
        ("time", "pass"),
    ]
    assert outcome["checks"][0]["ratio"] == pytest.approx(100 / 60)
    summary = lab.api.get(f"/gates/{gate_id}/summary.md").text
    assert summary.startswith("## Regression: @&#8203;team \\| &lt;b&gt;\\*x\\*\n")
    assert ElementTree.fromstring(lab.api.get(f"/gates/{gate_id}/junit.xml").text)[0].get("name") == "@team | <b>*x*"


def test_a_gate_on_cpu_time_says_so(lab):
    gate_id = made_up_gate(lab, ([1000] * 12,), ([1054] * 12,), interleave="together")
    assert "head takes 5.4% more CPU time" in lab.get(f"/gates/{gate_id}")["sentence"]
    assert "| run | CPU time | 1.054 |" in lab.api.get(f"/gates/{gate_id}/summary.md").text


def test_a_gate_that_counts_decides_on_instructions_of_one_kind(lab):
    def counted_gate(base_metric):
        cases = [
            synthetic.case([ns] * 12, side=side, sample={metric: count})
            for side, ns, metric, count in (
                ("base", 200, base_metric, 1000),
                ("head", 100, "valgrind_instructions", 1200),
            )
        ]
        spec = {"algorithm": "made-up", "count_instructions": True}
        return synthetic.store(lab, cases, gate={"base": "a", "head": "b"}, spec=spec)["id"]

    summary = lab.api.get(f"/gates/{counted_gate('valgrind_instructions')}/summary.md").text
    assert "head executes 20% more instructions" in summary
    assert "counted by valgrind" in summary
    assert "| 1,000 | 1,200 |" in summary
    assert lab.get(f"/gates/{counted_gate('hardware_instructions')}")["verdict"] == "error"


def test_timings_that_cannot_tell_are_inconclusive(lab):
    outcome = lab.get(f"/gates/{made_up_gate(lab, ([100] * 48,), ([90, 120] * 24,))}")
    assert (outcome["verdict"], outcome["exit_code"]) == ("inconclusive", 3)


@pytest.mark.parametrize(
    ("spec", "query", "cause"),
    [
        (SPEC, {"head": "base"}, "give base and head"),
        (SPEC, {"base": "--all", "head": "base"}, "base"),
        (SPEC, {"base": "a", "head": "b", "margin": 5}, "margin"),
        (SPEC | {"interleave": "passes"}, {"base": "a", "head": "b"}, "a registered program runs whole"),
        (TINY, {"base": "a", "head": "b"}, "rsa has no revisions"),
        (SPEC | {"options": {"revision": "a"}}, {"base": "a", "head": "b"}, "from base and head"),
    ],
)
def test_a_bad_gate_is_refused(lab, spec, query, cause):
    response = lab.api.post("/gates", json=spec, params=query)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


def test_a_newer_push_supersedes_the_waiting_run_of_its_branch(lab):
    running = lab.submit(TINY | {"rounds": 1000, "branch": "fix", "commit": "0"})
    lab.wait(running, rounds_done=1)
    pushes = [
        ("fix", "1", "rsa"),
        ("main", "1", "rsa"),
        ("fix", "1", "other job"),
        ("fix", "2", "rsa"),
        ("fix", "2", "rsa"),
    ]
    queued = [lab.submit(TINY | {"branch": branch, "commit": commit, "name": name}) for branch, commit, name in pushes]
    found = [lab.get(f"/experiments/{experiment['id']}") for experiment in (running, *queued)]
    for experiment in reversed(found):
        lab.api.post(f"/experiments/{experiment['id']}/cancel")
    assert [experiment["status"] for experiment in found] == ["running", "cancelled", *["queued"] * 4]
    assert queued[3]["id"] in found[1]["error"]
