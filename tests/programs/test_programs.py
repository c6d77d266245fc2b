import json

import psutil
import pytest

from pkbench_worker import hardware
from tests.gated_program import git
from tests.instance import wait_for


def case(lab, experiment, number=1):
    return lab.get(f"/experiments/{experiment['id']}/cases/{number}")


def script(lab, body, **fields):
    return lab.measure({"algorithm": "script", "options": {"body": body}, "rounds": 1} | fields)


def test_the_catalogue_lists_programs_without_their_commands(lab, programs):
    catalogue = lab.api.get("/catalogue")
    assert {"rsa", "stencil", "pi", "worker"} <= {algorithm["name"] for algorithm in catalogue.json()["algorithms"]}
    assert [(one["file"], one["line"]) for one in catalogue.json()["broken_manifests"]] == [("broken.yaml", 3)]
    assert str(programs) not in catalogue.text
    assert "./stencil" not in catalogue.text
    assert "broken.yaml, line 3" in lab.api.post("/experiments", json={"algorithm": "broken"}).json()["detail"]


def test_a_parameter_with_the_name_of_a_metric_keeps_its_column(lab):
    spec = "{algorithm: shadowing, options: {security_bits: [low, high]}, rounds: 1}"
    rows = json.loads(lab.cli("measure", "-", "--format", "json", input=spec).stdout)
    assert [(row["security_bits"], row["operations"]) for row in rows] == [("low", 7), ("high", 7)]


def test_the_openmp_example_scales_strongly_and_weakly(lab):
    options = {"size": 1000, "steps": 10, "scaling": ["strong", "weak"]}
    experiment = lab.measure(
        {"algorithm": "stencil", "threads": 2, "processes": [1, 2], "options": options, "rounds": 1}
    )
    assert (experiment["status"], experiment["build"]) == ("finished", None)
    assert experiment["left_out"][0]["reason"] == "stencil is not an MPI program"
    launches = [case(lab, experiment, number)["launch"] for number in (1, 2, 3, 4)]
    assert [launch["command"][1] for launch in launches] == ["1000", "1000", "1000", "2000"]
    assert launches[1]["environment"]["OMP_NUM_THREADS"] == "2"
    assert launches[0]["environment"]["OMP_PLACES"] == f"{{{hardware.allowed_cpus()[0]}}}"
    rows = lab.results(experiment)
    assert {(row["phase"], row["verified"], row["size"]) for row in rows} == {("run", True, 1000)}
    assert f"took {rows[0]['median_ns'] / 1e9:.9f} s" in launches[0]["stdout"]
    assert rows[1]["speedup"] == pytest.approx(rows[0]["median_ns"] / rows[1]["median_ns"])
    assert rows[3]["speedup"] == pytest.approx(2 * rows[2]["median_ns"] / rows[3]["median_ns"])
    assert lab.api.get(f"/experiments/{experiment['id']}/report.zip").is_success


def test_the_mpi_example_has_named_phases(lab):
    experiment = lab.measure({"algorithm": "pi", "processes": 2, "options": {"radius": 100}, "rounds": 1})
    assert experiment["status"] == "finished", experiment["error"]
    assert [(row["processes"], row["phase"]) for row in lab.results(experiment)] == [
        (processes, phase) for processes in (1, 2) for phase in ("count", "total")
    ]
    launch = case(lab, experiment, 2)["launch"]
    assert (launch["command"][0], launch["command"][-2:]) == ("mpirun", ["./pi", "100"])
    assert {cpu for rank in launch["ranks"] for cpu in rank["cpus"]} == set(hardware.allowed_cpus()[:2])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("echo nothing", "nothing matches"),
        ("echo result rejected", "grep exited with status 1"),
        ("echo result $OMP_NUM_THREADS", "digest differs"),
    ],
)
def test_a_wrong_output_gets_no_speedup(lab, body, cause):
    rows = lab.results(script(lab, body, threads=2))
    assert [(row["speedup"], cause in row["error"]) for row in rows] == [(None, True)] * 2


def test_a_tolerance_forgives_last_digits_and_nothing_more(lab):
    spec = {"algorithm": "summing", "threads": 2, "options": {"step": [0.25, "1.50", 3]}, "rounds": 2}
    experiment = lab.measure(spec)
    rows = lab.results(experiment)
    assert [(row["step"], row["verified"]) for row in rows[:4]] == [("0.25", True)] * 2 + [("1.5", True)] * 2
    assert [row["error"] for row in rows] == [None] * 6
    assert lab.api.get(f"/experiments/{experiment['id']}/report.zip").is_success
    wrong = lab.results(lab.measure(spec | {"options": {"step": 0}}))
    assert ["digest differs" in row["error"] for row in wrong] == [True] * 2


def test_cases_that_run_at_once_each_have_their_own_set_up(lab):
    spec = {"algorithm": "consuming", "options": {"size": [1, 2]}, "interleave": "together", "rounds": 1}
    assert [row["error"] for row in lab.results(lab.measure(spec))] == [None] * 2


def test_a_program_gets_no_credentials(lab):
    environment = case(lab, script(lab, "echo result 1; env >&2"))["launch"]["stderr"]
    assert "OMP_NUM_THREADS=1" in environment
    assert not any(secret in environment for secret in ("postgresql:", "redis+socket", "PKBENCH_TOKEN"))


def test_captured_output_is_bounded_and_keeps_its_start(lab):
    experiment = script(lab, "echo result 1; yes | head -c 30000000; yes | head -c 30000000 >&2", timeout_seconds=60)
    assert experiment["status"] == "finished", experiment["error"]
    launch = case(lab, experiment)["launch"]
    assert len(launch["stdout"]) + len(launch["stderr"]) < 25_000
    assert "bytes left out" in launch["stderr"]


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("setsid sleep 987.6 & echo result 1", None),
        ("trap '' TERM; setsid sleep 987.6 & sleep 987.6", "timed out after 2 s"),
    ],
)
def test_no_descendant_outlives_a_run(lab, body, error):
    assert lab.results(script(lab, body))[0]["error"] == error
    assert not [found for found in psutil.process_iter(["cmdline"]) if found.info["cmdline"] == ["sleep", "987.6"]]


def test_a_new_manifest_needs_no_restart_and_is_unverified_without_a_check(lab, programs):
    (programs / "nap.yaml").write_text("name: nap\ncommand: [sleep, 0.05]")
    (programs / "missing.yaml").write_text("name: missing\ncommand: [./nowhere]")
    wait_for(lambda: lab.api.post("/experiments/preview", json={"algorithm": ["nap", "missing"]}).is_success)
    nap, missing = lab.results(lab.measure({"algorithm": ["nap", "missing"], "rounds": 3}))
    assert (nap["rounds"], nap["verified"], "unverified" in nap["flags"]) == (3, False, True)
    assert nap["min_ns"] >= 50e6
    assert missing["error"] == "cannot start ./nowhere: No such file or directory"


def test_each_revision_is_built_once_and_a_failed_build_shows_its_log(lab, programs):
    repository = programs / "repository"
    spec = {
        "algorithm": "worker",
        "options": {"revision": ["base", "broken", "absent"], "ms": 1},
        "threads": 2,
        "rounds": 1,
    }
    experiment = lab.measure(spec)
    [log] = (lab.folder / "data/checkouts").glob("*/builds.log")
    builds = log.read_text()
    good, _, broken, _, absent, _ = lab.results(experiment)
    assert (good["build"], good["error"]) == (git(repository, "rev-parse", "base"), None)
    assert "failed" in broken["error"]
    assert "worker.c" in case(lab, experiment, 3)["launch"]["stderr"]
    assert "there is no revision absent" in absent["error"]
    assert lab.measure(spec | {"options": {"revision": good["build"][:10], "ms": 1}})["status"] == "finished"
    assert log.read_text() == builds


def test_a_remote_repository_is_fetched_for_each_experiment(lab, programs, tmp_path):
    git(tmp_path, "init", "--quiet")
    (programs / "remote.yaml").write_text(f"name: remote\ncommand: [cat, text]\nsource: {{git: 'file://{tmp_path}'}}")
    wait_for(lambda: lab.api.post("/experiments/preview", json={"algorithm": "remote"}).is_success)
    for text in ("first", "second"):
        (tmp_path / "text").write_text(text)
        git(tmp_path, "add", "text")
        git(tmp_path, "commit", "--quiet", "--message", text)
        assert case(lab, lab.measure({"algorithm": "remote", "rounds": 1}))["launch"]["stdout"] == text


def test_a_dry_run_shows_the_command_and_the_parsed_time(lab):
    run = lab.cli("dry-run", "--algorithm", "stencil", "--size", "7", "--steps", "3")
    assert run.returncode == 0, run.stderr
    assert all(part in run.stdout for part in ("OMP_NUM_THREADS=1", "./stencil 7 3", "run: ", "checked: it printed"))
    listing = lab.cli("programs")
    assert (listing.returncode, "broken.yaml, line 3: mpi" in listing.stderr, "--size" in listing.stdout) == (
        2,
        True,
        True,
    )


def test_a_dry_run_fails_where_a_result_depends_on_the_threads(lab):
    run = lab.cli("dry-run", "--algorithm", "script", "--threads", "2", "--body", "echo result $OMP_NUM_THREADS")
    assert (run.returncode, run.stdout.count("give its check a tolerance")) == (1, 2)
    assert lab.cli("dry-run", "--algorithm", "script", "--threads", "2").returncode == 0


def test_a_flag_reaches_a_parameter_that_has_the_name_of_a_field(lab):
    flags = ["--algorithm", "namesake", "--precision", "1e-2", "--interleave", "passes"]
    [row] = json.loads(lab.cli("measure", *flags, "--format", "json").stdout)
    assert (row["precision"], row["interleave"], row["rounds"]) == ("1e-2", "passes", 10)
    assert "echo 1e-2 passes" in lab.cli("dry-run", *flags).stdout
    assert lab.cli("dry-run", "--algorithm", "shadowing", "--precision", "1%").returncode == 0


def test_a_program_has_the_sizes_operations_and_security_of_a_built_in_algorithm(lab):
    experiment = lab.measure({"algorithm": "signer", "security_bits": 128, "message_length": 40, "rounds": 1})
    columns = "phase", "key_bits", "message_length", "median_ns", "operations", "operations_per_s", "security_bits"
    assert [tuple(row[name] for name in columns) for row in lab.results(experiment)] == [
        ("sign", 3072, 40, pytest.approx(16e6), 40, pytest.approx(2500), 128),
        ("verify", 3072, 40, pytest.approx(8e6), 40, pytest.approx(5000), 128),
    ]
    assert case(lab, experiment)["launch"]["stdout"].startswith("3072 bits: 2.5 signatures, and 40 checks")
