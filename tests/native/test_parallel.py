"""Threads and real MPI ranks: the output never depends on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from pkbench.paths import NATIVE_BINARY
from tests.native.binary import catalogue, command_for, digests, full_request, run_checked, send

CPUS = sorted(os.sched_getaffinity(0))
needs_mpi = pytest.mark.skipif("mpi" not in catalogue()["build"]["libraries"], reason="this build has no MPI")
needs_two_cpus = pytest.mark.skipif(len(CPUS) < 2, reason="needs two CPUs")

ELGAMAL = {"name": "ec-elgamal", "curve": "toy-64", "message_length": 101}
OAEP = {"name": "rsa", "key_bits": 640, "message_length": 60, "options": {"encoding": "block"}}
TWO_PRODUCTS = {"name": "ec-multiply", "curve": "P-192", "message_length": 2}


@pytest.mark.parametrize("case", [ELGAMAL, OAEP, TWO_PRODUCTS], ids=lambda case: case["name"])
@pytest.mark.parametrize(("processes", "threads"), [(1, 3), (1, 1000), pytest.param(3, 2, marks=needs_mpi)])
def test_any_workers_give_the_serial_output(case, processes, threads):
    events = run_checked(**case, processes=processes, threads=threads)
    assert [rank["threads"] for rank in events["start"]["ranks"]] == [threads] * processes
    assert digests(events) == digests(run_checked(**case))


@needs_mpi
@needs_two_cpus
def test_ranks_are_pinned_and_agree_on_their_repetitions():
    events = run_checked(**ELGAMAL, processes=2, hosts=[{"ranks": 2, "cpus": [CPUS[1], CPUS[0]]}], repetitions={})
    assert [rank["cpus"] for rank in events["start"]["ranks"]] == [[CPUS[1]], [CPUS[0]]]
    decrypt = events["decrypt"]
    assert 0 < decrypt["slowest_thread_ns"] <= decrypt["wall_ns"]
    assert 1 <= decrypt["rank_imbalance"] <= 2


@needs_two_cpus
@pytest.mark.parametrize(
    ("threads", "given", "allowed"),
    [(1, CPUS[::-1], CPUS[-1:]), (2, CPUS, CPUS[:2]), (3, CPUS[:1], CPUS[:1]), (1, [], CPUS)],
)
def test_threads_stay_on_the_cpus_given(threads, given, allowed):
    events = run_checked(**TWO_PRODUCTS, threads=threads, hosts=[{"ranks": 1, "cpus": given}])
    assert events["start"]["ranks"][0]["cpus"] == allowed


def test_four_threads_in_lockstep_finish_on_one_cpu():
    options = {"split": "field-levels", "coordinates": "homogeneous"}
    events = run_checked(
        "ec-multiply", curve="toy-32", threads=4, hosts=[{"ranks": 1, "cpus": CPUS[:1]}], options=options
    )
    (rank,) = events["start"]["ranks"]
    assert (rank["threads"], rank["cpus"]) == (4, CPUS[:1])


@needs_mpi
def test_a_launcher_that_starts_the_wrong_number_of_ranks_is_noticed():
    request = json.dumps(full_request(**TWO_PRODUCTS, processes=3)).encode()
    result = send(request, processes=2)
    assert result.returncode == 2
    assert b"processes: must be the 2" in result.stderr


def test_too_few_openmp_threads_are_noticed(monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "2")
    result = send(json.dumps(full_request(**TWO_PRODUCTS, threads=3)).encode())
    assert result.returncode == 1
    assert b"2 of 3 threads" in result.stderr


def test_the_binary_dies_with_its_parent():
    endless = json.dumps(full_request(**TWO_PRODUCTS, repetitions={"multiply": 10**8}))
    script = f"import subprocess; subprocess.run([{str(NATIVE_BINARY)!r}], input={endless!r}, text=True)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert json.loads(parent.stdout.readline())["event"] == "start"
        (binary,) = psutil.Process(parent.pid).children()
        parent.kill()
        try:
            assert parent.stdout.read() == b""  # Ends only once the binary, which shares the pipe, has.
        finally:
            if binary.is_running():
                binary.kill()


def peak_bytes(request):
    """Read while the binary still runs: it blocks on its last lines, which overflow the pipe."""
    with subprocess.Popen(command_for(1), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as binary:
        binary.stdin.write(json.dumps(request).encode())
        binary.stdin.close()
        binary.stdout.readline()
        binary.stdout.readline()
        binary.stdout.read(1)
        with Path(f"/proc/{binary.pid}/status").open() as status:
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        binary.stdout.read()
    return peak * 1024


@pytest.mark.parametrize("implementation", ["tuned", "portable"])
def test_memory_beyond_input_and_output_is_flat(implementation):
    shared = {
        "curve": "toy-32",
        "implementation": implementation,
        "keygen_seed": None,
        "show_items": list(range(8000)),
    }
    short, long = (peak_bytes(full_request("ec-elgamal", message_length=n, **shared)) for n in (8000, 48_000))
    per_item = 1 + 4 + 16 + 1  # Message, nonce, ciphertext, and the message again.
    assert long - short < 40_000 * per_item + 2**19
