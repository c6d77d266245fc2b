"""The nodes and CPUs that Slurm has given to this worker."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any

from pkbench import slurm
from pkbench.errors import BadInputError, UnavailableError
from pkbench.experiments.schemas import SlurmJob
from pkbench.machines.schemas import Hardware, MpiHost
from pkbench.settings import Settings
from pkbench_worker import hardware, topology

# In sh and on one line, like the survey before each run. ARM and POWER name their processor in other fields.
_SURVEY = (
    'echo "node|$SLURMD_NODENAME|$SLURM_CPUS_ON_NODE|$(grep Cpus_allowed_list /proc/self/status)|"'
    f'{topology.survey()}"|"'
    "$(sed -En 's/^(model name|CPU part|cpu)\\s*: //p' /proc/cpuinfo | sort -u)"
    '", $(grep -c ^processor /proc/cpuinfo) CPUs"'
)
_ANSWER = re.compile(r"^node\|(.+)\|(\d+)\|\w+:\s*([\d,-]+)\|(.*)\|(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Node:
    name: str
    # The job's share of it: logical CPUs, and the physical cores that those are on.
    cpus: int
    cores: int
    # Its processor, and how many CPUs it has in all.
    kind: str


@dataclass(frozen=True)
class Allocation:
    job_id: str
    cluster: str
    # The worker's own comes first, and then the largest, so that their names have no say in the placement.
    nodes: tuple[Node, ...]

    @property
    def hosts(self) -> tuple[MpiHost, ...]:
        """As a host file would list them. Ranks stay on a single node without one."""
        return tuple(MpiHost(name=node.name, slots=node.cpus) for node in self.nodes if len(self.nodes) > 1)

    @property
    def shape(self) -> tuple[tuple[str, int, int], ...]:
        """What two allocations must have in common to count as one machine."""
        return tuple((node.kind, node.cpus, node.cores) for node in self.nodes)

    @property
    def name(self) -> str:
        """Such as lab-2x64 for two nodes with 64 CPUs each, or lab-1x8+3x4."""
        alike = groupby(node.cpus for node in self.nodes)
        return f"{self.cluster}-{'+'.join(f'{len(list(nodes))}x{cpus}' for cpus, nodes in alike)}"

    def as_machine(self, host: Hardware, given_name: str | None) -> Hardware:
        """The worker's host, but known by the cluster, hardware and shape, whichever nodes the job has."""
        name = given_name or self.name
        hosts = [MpiHost(name=f"node {n}", slots=each.slots) for n, each in enumerate(self.hosts, start=1)]
        id_ = hardware.machine_id(name, sorted(host.cpu_extensions), *self.shape)
        return host.model_copy(update={"id": id_, "name": name, "mpi_hosts": hosts})

    def added_to(self, earlier: Sequence[dict[str, Any]], rounds_done: int) -> list[dict[str, Any]]:
        """An experiment's `slurm_jobs` once it goes on here. One that did not finish a round has left no sample."""
        kept = [job for job in earlier if job["first_round"] <= rounds_done]
        own = SlurmJob(id=self.job_id, nodes=[node.name for node in self.nodes], first_round=rounds_done + 1)
        return kept if kept and kept[-1]["id"] == own.id else [*kept, own.model_dump()]


def allocation_for(settings: Settings) -> Allocation | None:
    """None outside Slurm, and with a host file, which says itself where ranks go. Call it before counting CPUs."""
    return _enter(job_id) if (job_id := slurm.job_id()) and not settings.mpi_hostfile else None


# Once in a worker's life, since its nodes are part of what machine it is.
@cache
def _enter(job_id: str) -> Allocation:
    if not (own := slurm.own_node()):
        raise BadInputError(f"this host is not a node of Slurm job {job_id}; put `srun -N1 -n1` before the command")
    if os.environ.get("SLURM_PROCID", "0") != "0":
        raise BadInputError("srun has started several copies; start one, which then uses all the nodes")
    nodes = read_nodes(slurm.ask(slurm.srun(slurm.nodes(), "sh", "-c", _SURVEY)), slurm.nodes())
    here = nodes.pop(own)
    # Not every cluster confines a job to its CPUs, and a step or taskset may leave this process fewer.
    os.sched_setaffinity(0, hardware.allowed_cpus()[: here.cpus])
    usable = hardware.usable_cores()
    here = replace(here, cpus=usable, cores=min(here.cores, usable))
    others = sorted(nodes.values(), key=lambda node: (-node.cpus, -node.cores))
    return Allocation(job_id, os.environ.get("SLURM_CLUSTER_NAME", "slurm"), (here, *others))


def read_nodes(answers: str, names: Sequence[str]) -> dict[str, Node]:
    """From their answers to the survey. Refuses nodes of several kinds, since the baseline runs on only one."""
    found = {}
    for name, given, allowed_list, layout, kind in _ANSWER.findall(answers):
        allowed = topology.cpu_list(allowed_list)
        cpus = min(int(given), len(allowed))
        cores = len({cpu.core for cpu in topology.read_cpus(layout, allowed)})
        found[name] = Node(name, cpus, min(cores, cpus), kind)
    if silent := [name for name in names if name not in found]:
        raise UnavailableError(f"the node {silent[0]} did not say what CPUs it has")
    first, *others = (found[name] for name in names)
    if other := next((node for node in others if node.kind != first.kind), None):
        raise BadInputError(
            f"the job's nodes differ, so a speedup would mean nothing: {first.name} has {first.kind}, and "
            f"{other.name} has {other.kind}; ask for one kind with --constraint or --partition"
        )
    return {name: found[name] for name in names}
