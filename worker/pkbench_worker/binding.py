"""Where a case's workers run, and how they wait."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from pkbench.experiments.schemas import Rank
from pkbench.results.flags import Flag
from pkbench.units import counted
from pkbench_worker.topology import Cpu, side_by_side, spills_of


@dataclass(frozen=True)
class Host:
    """One host's part in a case."""

    # The host's own name for itself.
    name: str
    # Its name in the host file, if it comes from there.
    address: str | None
    ranks: int
    # Its usable CPUs. Those that the case's workers take come first, rank by rank.
    cpus: list[int]
    # The number of its CPUs, or less under a cgroup's quota.
    usable_cores: float
    spills: frozenset[Flag] = frozenset()

    @classmethod
    def placing(cls, name: str, address: str | None, ranks: int, threads: int, cpus: list[Cpu], usable: float) -> Self:
        """A host with its workers placed on the first of `cpus`, which are in the order that workers take them."""
        used, spare = cpus[: ranks * threads], cpus[ranks * threads :]
        spills = spills_of(used) | ({Flag.OVER_QUOTA} if len(used) > usable else set())
        return cls(name, address, ranks, side_by_side(used) + [cpu.number for cpu in spare], usable, frozenset(spills))


@dataclass(frozen=True)
class Binding:
    """The CPUs of each of a case's ranks, which are numbered host by host.

    On a host with a CPU for each thread, threads are pinned; otherwise they share all of its CPUs.
    """

    hosts: list[Host]
    threads: int
    # False if a manifest turns binding off.
    wanted: bool = True

    @property
    def crowded(self) -> bool:
        """Whether a host has more workers than cores, so that a worker that waits must not spin."""
        return any(host.ranks * self.threads > host.usable_cores for host in self.hosts)

    @property
    def spills(self) -> list[Flag]:
        """Flags for workers beyond one socket's fast cores, or the quota. Without binding, only the quota is known."""
        found = frozenset().union(*(host.spills for host in self.hosts))
        return [flag for flag in Flag if flag in found and (self.wanted or flag is Flag.OVER_QUOTA)]

    def pins(self, host: Host) -> bool:
        return self.wanted and host.ranks * self.threads <= len(host.cpus)

    def ranks(self) -> Iterator[tuple[Host, Rank]]:
        for host in self.hosts:
            for first in range(0, host.ranks * self.threads, self.threads):
                cpus = host.cpus[first : first + self.threads] if self.pins(host) else sorted(host.cpus)
                yield host, Rank(host=host.name, threads=self.threads, cpus=cpus)

    def openmp(self) -> dict[str, str]:
        return {"OMP_DYNAMIC": "false"} | ({"OMP_WAIT_POLICY": "passive"} if self.crowded else {})

    def describe(self) -> str:
        return "\n".join(f"on {host.name}, " * bool(host.address) + self._describe(host) for host in self.hosts)

    def _describe(self, host: Host) -> str:
        workers = host.ranks * self.threads
        if self.pins(host):
            return f"each thread pinned to a CPU of its own: {', '.join(map(str, host.cpus[:workers]))}"
        return f"{counted(workers, 'thread')} sharing CPUs {', '.join(map(str, sorted(host.cpus)))}"


def cores_allowed(ranks: list[Rank]) -> int:
    """How many cores these ranks could use at once. Threads that never started, or that share a CPU, add none."""
    hosts = [[rank for rank in ranks if rank.host == name] for name in {rank.host for rank in ranks}]
    return sum(min(sum(rank.threads for rank in own), len({cpu for rank in own for cpu in rank.cpus})) for own in hosts)
