"""A host's CPUs by core, socket, NUMA node and speed, and the order in which workers take them."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass

from pkbench.results.flags import Flag

# The kernel rates each core, and favoured cores of one kind differ by a few percent.
_EFFICIENCY_BELOW = 0.8


@dataclass(frozen=True)
class Cpu:
    """A logical CPU. Its core, socket and node are each named by their lowest CPU."""

    number: int
    core: int
    socket: int
    node: int
    # The kernel's rating of its speed, or 0 where all are alike.
    capacity: int
    is_efficiency_core: bool


def survey(sysfs: str = "/sys") -> str:
    """Words for sh's `echo` that describe the host in one line. Another host need not have Python."""
    lists = ("cpu/cpu*/topology/thread_siblings_list", "cpu/cpu*/topology/core_siblings_list", "node/node*/cpulist")
    parts = [f"sort -u system/{files}" for files in lists]
    parts += ["cat cpu_atom/cpus", "grep -H . system/cpu/cpu*/cpu_capacity"]
    return f"$(cd {shlex.quote(sysfs)}/devices 2>/dev/null && {{ {'; echo @; '.join(parts)}; }} 2>/dev/null)"


def read_cpus(answer: str, allowed: Collection[int]) -> list[Cpu]:
    """The allowed CPUs, from a host's answer to `survey`. Where a sandbox hides the topology, each is its own core."""
    cores, sockets, nodes, atoms, ratings = answer.split("@") if answer.strip() else [""] * 5
    core_of, socket_of, node_of = map(_lowest_of_each, (cores, sockets, nodes))
    capacities = {int(cpu): int(value) for cpu, value in re.findall(r"cpu(\d+)/cpu_capacity:(\d+)", ratings)}
    fastest = max(capacities.values(), default=0)
    efficient = cpu_list(atoms) | {cpu for cpu, value in capacities.items() if value < _EFFICIENCY_BELOW * fastest}
    # Hybrid processors come alone, but before Linux 6.0 each of an Arm chip's clusters passed for a socket.
    socket_of = {} if efficient else socket_of
    return [
        Cpu(cpu, core_of.get(cpu, cpu), socket_of.get(cpu, 0), node_of.get(cpu, 0), capacities.get(cpu, 0), slow)
        for cpu, slow in ((cpu, cpu in efficient) for cpu in sorted(allowed))
    ]


def cpu_list(text: str) -> set[int]:
    """Reads Linux's notation, as in 0-3,8."""
    spans = re.findall(r"(\d+)(?:-(\d+))?", text)
    return {cpu for first, last in spans for cpu in range(int(first), int(last or first) + 1)}


def _lowest_of_each(lists: str) -> dict[int, int]:
    return {cpu: lowest for group in map(cpu_list, lists.split()) for lowest in [min(group)] for cpu in group}


def in_order(cpus: Iterable[Cpu], *, spread: bool = False) -> list[Cpu]:
    """CPUs in the order in which workers take them: fast cores, then efficiency cores, then SMT siblings.

    NUMA nodes fill one by one or, with `spread`, in turn.
    """
    near = sorted(cpus, key=_locality)
    sibling = _index_in_group(near, [cpu.core for cpu in near])
    ordered = sorted(near, key=lambda cpu: (sibling[cpu], cpu.is_efficiency_core))
    if not spread:
        return ordered
    in_node = _index_in_group(
        ordered, [(sibling[cpu], cpu.is_efficiency_core, cpu.socket, cpu.node) for cpu in ordered]
    )
    ordered.sort(key=lambda cpu: in_node[cpu])
    in_socket = _index_in_group(ordered, [(sibling[cpu], cpu.is_efficiency_core, cpu.socket) for cpu in ordered])
    return sorted(ordered, key=lambda cpu: (sibling[cpu], cpu.is_efficiency_core, in_socket[cpu]))


def side_by_side(cpus: Iterable[Cpu]) -> list[int]:
    """CPU numbers with neighbours together and the fastest first, to keep a rank's threads on one socket."""
    return [cpu.number for cpu in sorted(cpus, key=_locality)]


def spills_of(used: Sequence[Cpu]) -> set[Flag]:
    """Flags for each way in which these CPUs are not equal, independent cores of one socket."""
    applies = {
        Flag.SECOND_SOCKET: len({cpu.socket for cpu in used}) > 1,
        Flag.EFFICIENCY_CORES: len({cpu.is_efficiency_core for cpu in used}) > 1,
        Flag.SMT_SIBLINGS: len({cpu.core for cpu in used}) < len(used),
    }
    return {flag for flag, found in applies.items() if found}


def _locality(cpu: Cpu) -> tuple[int, ...]:
    return cpu.is_efficiency_core, cpu.socket, cpu.node, -cpu.capacity, cpu.core, cpu.number


def _index_in_group(cpus: Sequence[Cpu], groups: Sequence[Hashable]) -> dict[Cpu, int]:
    """For each CPU, how many of its group come before it."""
    seen: Counter[Hashable] = Counter()
    places = {}
    for cpu, group in zip(cpus, groups, strict=True):
        places[cpu] = seen[group]
        seen[group] += 1
    return places
