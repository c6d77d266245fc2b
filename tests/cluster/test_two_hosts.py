"""One worker with a host file. This proves function, not speed."""

import io
import shutil
import zipfile

import pytest

from pkbench import paths
from pkbench.settings import Settings
from pkbench_worker import hardware
from pkbench_worker.hardware import identify
from tests.cluster.two_hosts import two_hosts
from tests.instance import Instance, alive, wait_for

CPUS = hardware.allowed_cpus()
NEAR_CPU, FAR_CPU = CPUS[0], CPUS[-1]
ELGAMAL = {"algorithm": "ec-elgamal", "curve": "toy-64", "keygen": False, "rounds": 1}
MANIFEST = """
name: where
command: [./where, "{seconds}"]
mpi: true
warm_up: false
environment: {GREETING: "two words"}
stdin: {text: "it's fed"}
parameters: {seconds: {type: integer, default: 0}}
"""
WHERE = """#!/bin/sh
echo "$OMPI_COMM_WORLD_RANK $(uname -n) $(taskset -pc $$ | sed 's/.* //') $OMP_PLACES $OMP_NUM_THREADS $GREETING"
cat
[ "$(uname -n)" = near ] && [ "$OMPI_COMM_WORLD_SIZE" = 1 ] || exec sleep "$1"
"""


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    with two_hosts(tmp_path_factory.mktemp("hosts"), FAR_CPU) as made:
        yield made


@pytest.fixture(scope="module")
def lab(hosts, tmp_path_factory):
    """Only a third rank is sent to the host that is down."""
    folder = tmp_path_factory.mktemp("lab")
    (folder / "hosts").write_text("near slots=1\nfar slots=1\ndown slots=1\n")
    (programs := folder / "programs").mkdir()
    (programs / "where.yaml").write_text(MANIFEST)
    (programs / "where").write_text(WHERE)
    (programs / "where").chmod(0o755)
    options = f"--mca plm_rsh_agent {hosts.agent}"
    with Instance(folder, mpi_hostfile=folder / "hosts", mpi_options=options, programs_dir=programs) as started:
        yield started


def last_case(lab, experiment):
    return lab.get(f"/experiments/{experiment['id']}/cases/{experiment['case_count']}")


def test_ranks_and_their_threads_span_the_hosts(hosts, lab):
    before, length = hosts.bytes_from_far(), 20_000
    experiment = lab.measure(ELGAMAL | {"message_length": length, "processes": 2, "threads": [1, 2]})
    assert experiment["status"] == "finished", experiment["error"]
    # In each of two cases, far's half of the ciphertext: two points of 16 bytes for each byte.
    assert hosts.bytes_from_far() - before > 2 * (length // 2) * 32

    rows = lab.results(experiment, phase="encrypt")
    assert [(row["workers"], row["ideal_speedup"], row["verified"]) for row in rows] == [
        (1, 1, True),
        (2, 2, True),
        (4, 2, True),
    ]
    assert ["oversubscribed" in row["flags"] for row in rows] == [False, False, True]
    for row in rows[1:]:
        assert lab.get(f"/experiments/{experiment['id']}/cases/{row['case']}")["launch"]["ranks"] == [
            {"host": "near", "threads": row["threads"], "cpus": [NEAR_CPU]},
            {"host": "far", "threads": row["threads"], "cpus": [FAR_CPU]},
        ]
    machine = experiment["machine"]
    assert [host["name"] for host in machine["mpi_hosts"]] == ["near", "far", "down"]
    assert machine["id"] != identify(Settings(mpi_hostfile=None), machine["cpu_extensions"]).id
    with zipfile.ZipFile(io.BytesIO(lab.api.get(f"/experiments/{experiment['id']}/report.zip").content)) as report:
        assert "near (1), far (1)" in report.read("report.tex").decode()


def test_a_program_is_bound_and_gets_its_variables_on_each_host(lab):
    launch = last_case(lab, lab.measure({"algorithm": "where", "processes": 2, "rounds": 1}))["launch"]
    assert launch["stdout"].splitlines() == [
        f"0 near {NEAR_CPU} {{{NEAR_CPU}}} 1 two words",
        "it's fed",
        f"1 far {FAR_CPU} {{{FAR_CPU}}} 1 two words",
    ]
    assert [(rank["host"], rank["cpus"]) for rank in launch["ranks"]] == [("near", [NEAR_CPU]), ("far", [FAR_CPU])]


@pytest.mark.parametrize("spec", [ELGAMAL, {"algorithm": "where", "rounds": 1}], ids=["binary", "program"])
def test_another_build_on_a_host_fails_the_case(hosts, lab, tmp_path, spec):
    ours = paths.NATIVE_BINARY if spec is ELGAMAL else lab.folder / "programs/where"
    with shutil.copy(ours, tmp_path / "other").open("ab") as other:
        other.write(b"\n")
    hosts.on_far("mount", "--bind", other.name, ours)
    try:
        experiment = lab.measure(spec | {"processes": 2})
    finally:
        hosts.on_far("umount", ours)
    assert "1 of 2 cases failed" in experiment["error"]
    assert f"far has another {ours}" in last_case(lab, experiment)["error"]


def test_a_host_that_is_down_fails_its_cases_with_the_reason(lab):
    experiment = lab.measure(ELGAMAL | {"processes": 3})
    assert "1 of 2 cases failed" in experiment["error"]
    assert "connect to host down: No route to host" in last_case(lab, experiment)["error"]


def test_cancelling_leaves_no_rank_on_another_host(hosts, lab):
    experiment = lab.submit({"algorithm": "where", "processes": 2, "options": {"seconds": 100}})
    wait_for(lambda: alive(hosts.far_processes(), "sleep"))
    lab.api.post(f"/experiments/{experiment['id']}/cancel")
    assert lab.wait(experiment)["status"] == "cancelled"
    wait_for(lambda: not alive(hosts.far_processes()), timeout_s=20)
