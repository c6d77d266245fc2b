import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench_worker import hardware
from pkbench_worker.binding import Binding, Host
from pkbench_worker.topology import in_order
from tests.topologies import ALTERNATING, BIG_LITTLE, GAPS, HUGE, INTEL_HYBRID, TWO_SOCKETS, Layout, surveyed


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    layouts = {"two": TWO_SOCKETS, "alternating": ALTERNATING, "intel": INTEL_HYBRID, "arm": BIG_LITTLE, "gaps": GAPS}
    return {name: surveyed(one, tmp_path_factory.mktemp("sys fs")) for name, one in (layouts | {"huge": HUGE}).items()}


def bound(cpus, threads, ranks=1, *, spread=False, quota=None):
    host = Host.placing("a", None, ranks, threads, in_order(cpus, spread=spread), quota or len(cpus))
    return Binding([host], threads)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("two", "16 cores with 32 hardware threads, on 2 sockets and 2 NUMA nodes"),
        ("alternating", "40 cores with 80 hardware threads, on 2 sockets and 4 NUMA nodes"),
        ("intel", "14 cores, 8 of them for efficiency, with 20 hardware threads, on 1 socket and 1 NUMA node"),
        ("arm", "8 cores, 4 of them for efficiency, with no SMT, on 1 socket and 1 NUMA node"),
        ("gaps", "4 cores with 7 hardware threads, on 2 sockets and 2 NUMA nodes"),
        ("huge", "960 cores with 1920 hardware threads, on 16 sockets and 16 NUMA nodes"),
    ],
)
def test_a_hosts_layout_is_recorded(hosts, name, words):
    assert hardware.topology_of(hosts[name], len(hosts[name])).describe() == words


@pytest.mark.parametrize(
    ("name", "threads", "spread", "cpus", "spills"),
    [
        ("two", 8, False, range(8), []),
        ("two", 9, False, range(9), ["second-socket"]),
        ("two", 17, False, [0, 16, *range(1, 16)], ["second-socket", "smt-siblings"]),
        ("two", 4, True, [0, 1, 8, 9], ["second-socket"]),
        ("alternating", 11, False, [*range(0, 40, 4), 2], []),
        ("alternating", 2, True, [0, 1], ["second-socket"]),
        ("alternating", 4, True, [0, 2, 1, 3], ["second-socket"]),
        ("intel", 6, False, range(0, 12, 2), []),
        ("intel", 7, True, [*range(0, 12, 2), 12], ["efficiency-cores"]),
        ("intel", 15, False, [0, 1, *range(2, 12, 2), *range(12, 20)], ["efficiency-cores", "smt-siblings"]),
        ("arm", 1, False, [4], []),
        ("arm", 4, True, [4, 5, 6, 7], []),
        ("arm", 5, False, [4, 5, 6, 7, 0], ["efficiency-cores"]),
        ("gaps", 3, False, [2, 3, 5], ["second-socket"]),
        ("gaps", 5, False, [2, 10, 3, 5, 7], ["second-socket", "smt-siblings"]),
        ("huge", 16, True, range(0, 960, 60), ["second-socket"]),
        ("huge", 60, False, range(60), []),
    ],
)
def test_workers_take_fast_cores_first_and_say_what_they_spill_onto(hosts, name, threads, spread, cpus, spills):
    binding = bound(hosts[name], threads, spread=spread)
    assert ([rank.cpus for _, rank in binding.ranks()], binding.spills) == ([list(cpus)], spills)


def test_a_ranks_threads_stay_on_one_socket(hosts):
    def sockets(binding):
        return [{cpu % 2 for cpu in rank.cpus} for _, rank in binding.ranks()]

    assert sockets(bound(hosts["alternating"], 4, 2, spread=True)) == [{0}, {1}]
    assert sockets(bound(hosts["alternating"], 40, 2)) == [{0}, {1}]


@given(st.data(), st.sampled_from(["two", "alternating", "intel", "arm", "gaps"]), st.booleans())
def test_within_any_affinity_mask_no_core_is_shared_or_slow_while_a_better_one_is_free(hosts, data, name, spread):
    allowed = data.draw(st.lists(st.sampled_from(hosts[name]), min_size=1, unique=True))
    order, cores = in_order(allowed, spread=spread), {cpu.core for cpu in allowed}
    assert sorted(cpu.number for cpu in order) == sorted(cpu.number for cpu in allowed)
    assert {cpu.core for cpu in order[: len(cores)]} == cores
    slow = [cpu.is_efficiency_core for cpu in order[: len(cores)]]
    assert slow == sorted(slow)


def test_under_a_quota_of_one_and_a_half_cores_two_threads_are_flagged_and_do_not_spin(hosts):
    one, two = (bound(hosts["two"], threads, quota=1.5) for threads in (1, 2))
    assert (one.spills, one.crowded, two.spills, two.crowded) == ([], False, ["over-quota"], True)
    assert hardware.topology_of(hosts["two"], 1.5).describe().endswith("under a quota of 1.5 cores")


def test_a_host_that_hides_its_topology_has_plain_cores(tmp_path):
    cpus = surveyed(Layout([], [], []), tmp_path, {0, 1, 5})
    assert (bound(cpus, 3).spills, hardware.topology_of(cpus, 3).cores) == ([], 3)


def test_an_arm_processor_without_a_model_name_is_named_by_its_parts(tmp_path):
    surveyed(BIG_LITTLE, tmp_path / "sys")
    for name in ("possible", "present", "online"):
        (tmp_path / "sys/devices/system/cpu" / name).write_text("0-7\n")
    entry = "processor\t: {}\nBogoMIPS\t: 48.00\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: {}\n\n"
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/cpuinfo").write_text("".join(entry.format(n, "0xd05" if n < 4 else "0xd0b") for n in range(8)))
    for cpu in range(8):
        for name in ("thread_siblings", "core_siblings"):
            (tmp_path / f"sys/devices/system/cpu/cpu{cpu}/topology/{name}").write_text(f"{1 << cpu:x}\n")
    assert hardware.processor_name(str(tmp_path)) == "Cortex-A55 + Cortex-A76"
