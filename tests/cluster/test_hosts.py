"""The host file, and how ranks and CPUs are shared out."""

import subprocess

import pytest

from pkbench.errors import BadInputError
from pkbench.specs.estimate import cores_for, ranks_by_host
from pkbench.specs.parameters import Parameters
from pkbench_worker.binding import Binding, Host, cores_allowed
from pkbench_worker.hostfile import read_hostfile
from pkbench_worker.mpirun import Mpirun
from pkbench_worker.native.events import Start
from tests.instance import PKBENCH, environment_for


def test_a_host_file_as_people_write_it(tmp_path):
    (file := tmp_path / "hosts").write_bytes(
        b"\xef\xbb\xbf# lab\r\na slots=8 max_slots=16\r\n\r\nb.lab\tslots = 2 # old"
    )
    assert [(host.name, host.slots) for host in read_hostfile(file)] == [("a", 8), ("b.lab", 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a slots=2\nb", ", line 2: b needs slots=N"),
        ("a slots=0", ", line 1: 'slots=0' is not slots=N"),
        ("a slot=2", ", line 1: 'slot=2' is not slots=N"),
        ("\na:2", ", line 2: 'a:2' is not a host name"),
        ("me@a slots=2", ", line 1: .* name the user in ~/.ssh/config"),
        ("-a slots=2", ", line 1: '-a' is not a host name"),
        ("a slots=1\na slots=1", ", line 2: a is there twice"),
        ("# none", " names no host"),
        (None, ": No such file"),
    ],
)
def test_a_bad_host_file_is_refused_with_its_line(tmp_path, text, message):
    file = tmp_path / "hosts"
    if text:
        file.write_text(text)
    with pytest.raises(BadInputError, match=f"{file}{message}"):
        read_hostfile(file)


def test_a_worker_with_a_bad_host_file_does_not_start(tmp_path):
    (file := tmp_path / "hosts").write_text("a")
    servers = {"database_url": f"postgresql:///x?host={tmp_path}", "broker_url": f"redis+socket://{tmp_path}/x"}
    environment = environment_for(tmp_path, mpi_hostfile=file, **servers)
    run = subprocess.run([*PKBENCH, "worker"], env=environment, capture_output=True, text=True)
    assert run.returncode == 2
    assert f"{file}, line 1" in run.stderr


@pytest.mark.parametrize(
    ("slots", "processes", "threads", "ranks", "cores"),
    [
        ((8, 8), 2, 1, (1, 1), 2),
        ((8, 2), 5, 2, (4, 1), 10),
        ((2, 8), 2, 4, (0, 2), 8),
        ((2, 2, 2, 2), 2, 4, (1, 1, 0, 0), 4),
        ((4, 2), 12, 1, (8, 4), 6),
    ],
)
def test_ranks_are_spread_and_count_only_the_cores_of_their_hosts(slots, processes, threads, ranks, cores):
    assert ranks_by_host(slots, processes, threads) == ranks
    hosts = [{"slots": count} for count in slots]
    assert cores_for(Parameters(algorithm="x", processes=processes, threads=threads), 3, hosts) == cores
    assert cores_for(Parameters(algorithm="x", threads=64), 3, hosts) == 3


def test_each_host_pins_or_shares_by_itself():
    binding = Binding([Host("a", "a", 2, [0, 2, 1, 3, 4], 5), Host("b", "b", 2, [7, 6, 5], 3)], threads=2)
    ranks = [rank for _, rank in binding.ranks()]
    assert [rank.cpus for rank in ranks] == [[0, 2], [1, 3], [5, 6, 7], [5, 6, 7]]
    assert (binding.crowded, cores_allowed(ranks)) == (True, 7)


def test_the_operators_options_replace_ours():
    command = Mpirun("--mca btl 'self,tcp'").command([(None, ["x"])] * 2)
    assert (command.count("btl"), command[-5:]) == (1, ["btl", "self,tcp", "-n", "2", "x"])
    with pytest.raises(BadInputError, match="PKBENCH_MPI_OPTIONS: no closing quotation"):
        Mpirun("'")


@pytest.mark.parametrize("other", [{"kernel": "IFMA"}, {"library": "OpenSSL 4"}, {"libraries": {"gmp": "7"}}])
def test_a_rank_that_runs_other_code_is_named(other):
    rank = {"host": "a", "threads": 1, "cpus": [0], "kernel": "ADX", "libraries": {"gmp": "6"}}
    assert Start(startup_ns=1, ranks=[rank, rank]).other_code({"gmp": "6"}) is None
    assert "b ran " in Start(startup_ns=1, ranks=[rank, rank | {"host": "b"} | other]).other_code({"gmp": "6"})


def test_the_operators_variables_go_to_every_command():
    command = Mpirun("-x A=1").command([(None, ["first"]), (None, ["second"])])
    assert command[command.index(":") :] == [":", "-x", "A=1", "-n", "1", "second"]
