"""A case that goes wrong fails alone, and its timings never count."""

import shlex
import sys

import pytest

from pkbench import paths
from tests.instance import Instance
from tests.worker import faulty_binary as faults

SPEC = {"algorithm": "ec-elgamal", "key_bits": 32, "message_length": 50, "threads": [2, 3], "keygen": False}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")
    binary = folder / "pkbench-native"
    binary.write_text(
        f"#!/bin/sh\nexec {shlex.join([sys.executable, '-S', faults.__file__, str(paths.NATIVE_BINARY)])}"
    )
    binary.chmod(0o755)
    with Instance(folder, native_binary=binary) as started:
        yield started


@pytest.mark.parametrize(
    ("fault", "cause", "stderr"),
    [
        (faults.WRONG_ITEM, "wrong output", ""),
        (faults.WRONG_DIGEST, "its digest differs", ""),
        (faults.WRONG_MESSAGE, "wrong output", ""),
        (faults.CRASH, "killed by signal 6", "the last words\n"),
        (faults.HANG, "timed out after 3 s", "still here\n"),
        (faults.CUT_SHORT, "last line is missing", ""),
        (faults.TWO_RANKS, "2 ranks ran, not 1", ""),
    ],
)
def test_a_faulty_case_fails_alone(faulty, fault, cause, stderr):
    timeout = {"timeout_seconds": 3} if fault == faults.HANG else {}
    experiment = faulty.measure(SPEC | {"seed": fault, "rounds": 1} | timeout)
    assert experiment["status"] == "failed"
    assert "1 of 3 cases failed" in experiment["error"]
    for row in faulty.results(experiment):
        if row["threads"] == 3:
            assert (row["verified"], row["median_ns"], row["speedup"]) == (False, None, None)
            assert cause in row["error"]
        else:
            assert (row["verified"], row["error"]) == (True, None)
            assert row["speedup"] > 0
    detail = faulty.get(f"/experiments/{experiment['id']}/cases/3")
    assert detail["launch"]["stderr"] == stderr
    assert not any(sample["verified"] for sample in detail["samples"])


def test_measure_prints_the_other_cases_and_exits_1(faulty):
    flags = "--algorithm ec-elgamal --key-bits 32 --message-length 9 --threads 3 --keygen false --rounds 2"
    run = faulty.cli("measure", *flags.split(), "--seed", faults.CRASH)
    assert run.returncode == 1
    assert "baseline" in run.stdout
    assert "Failed: 3 threads: was killed by signal 6" in run.stdout


def test_the_binary_gets_no_credentials(faulty):
    experiment = faulty.measure(SPEC | {"seed": faults.SHOW_ENVIRONMENT, "threads": 3, "rounds": 1})
    variables = faulty.get(f"/experiments/{experiment['id']}/cases/2")["launch"]["stderr"].split()
    assert "OMP_PROC_BIND" in variables
    assert not {"PKBENCH_DATABASE_URL", "PKBENCH_BROKER_URL"} & set(variables)
