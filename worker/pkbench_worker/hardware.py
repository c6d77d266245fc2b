"""What this machine is, and how much of it this process may use."""

import hashlib
import math
import os
import platform
import re
import socket
import subprocess
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

import psutil

from pkbench.machines.schemas import Hardware, Topology
from pkbench.settings import Settings
from pkbench_worker.hostfile import read_hostfile
from pkbench_worker.topology import Cpu, in_order, read_cpus, survey
from pkbench_worker.topology import cpu_list as cpu_list  # Release 0.1.0 had it here.


def own_cpus() -> list[Cpu]:
    """Those of the affinity mask."""
    return read_cpus(_own_survey(), os.sched_getaffinity(0))


@cache
def _own_survey() -> str:
    return _output_of(f"echo {survey()}")


def allowed_cpus() -> list[int]:
    """The affinity mask, best first."""
    return [cpu.number for cpu in in_order(own_cpus())]


def cpu_time() -> float:
    """In cores: the affinity mask's, or less under a cgroup's quota."""
    quotas = cgroup_quotas(Path("/sys/fs/cgroup"), _read(Path("/proc/self/cgroup")))
    return min([len(os.sched_getaffinity(0)), *quotas])


def usable_cores() -> int:
    return math.ceil(cpu_time())


def cgroup_quotas(root: Path, memberships: str) -> Iterator[float]:
    """In cores: the CPU quota of this process's cgroup and of each above it, in either version of cgroups."""
    for line in memberships.splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        own = Path(path.lstrip("/"))
        for folder in (root / controllers / level for level in (own, *own.parents)):
            limit = (
                _read(folder / "cpu.max")
                or f"{_read(folder / 'cpu.cfs_quota_us')} {_read(folder / 'cpu.cfs_period_us')}"
            )
            if quota := re.fullmatch(r"(\d+) (\d+)", limit):
                yield int(quota[1]) / int(quota[2])


def identify(settings: Settings, cpu_extensions: list[str]) -> Hardware:
    """A given name stands for the host, so that a container stays the same machine when it is made anew."""
    name = settings.machine_name
    model = re.search(r"^model name\s*: (.+)$", _read(Path("/proc/cpuinfo")), re.MULTILINE)
    host = name or f"{socket.gethostname()} {_read(Path('/etc/machine-id'))}"
    mpi_hosts = read_hostfile(settings.mpi_hostfile)
    layout = ((each.name, each.slots) for each in mpi_hosts)
    return Hardware(
        id=machine_id(host, model[1] if model else platform.machine(), usable_cores(), sorted(cpu_extensions), *layout),
        name=name or socket.gethostname(),
        cpu_model=model[1] if model else processor_name(),
        usable_cores=usable_cores(),
        physical_cores=psutil.cpu_count(logical=False),
        topology=topology_of(own_cpus(), cpu_time()),
        memory_mib=psutil.virtual_memory().total // 2**20,
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        cpu_extensions=cpu_extensions,
        mpi_hosts=list(mpi_hosts),
    )


def machine_id(*facts: object) -> str:
    """A stored history goes on only under the same id, so the facts that go into one must never change."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def topology_of(cpus: Collection[Cpu], time_in_cores: float) -> Topology:
    return Topology(
        sockets=len({cpu.socket for cpu in cpus}),
        numa_nodes=len({cpu.node for cpu in cpus}),
        cores=len({cpu.core for cpu in cpus}),
        efficiency_cores=len({cpu.core for cpu in cpus if cpu.is_efficiency_core}),
        cpus=len(cpus),
        quota=time_in_cores if time_in_cores < len(cpus) else None,
    )


def processor_name(root: str = "/") -> str:
    """Arm's kernel gives only part numbers, and lscpu knows their names. A hybrid chip has several."""
    listing = _output_of('LC_ALL=C lscpu --sysroot "$0"', root)
    names = re.findall(r"^\s*Model name:\s*(\w.*)$", listing, re.MULTILINE)
    return " + ".join(dict.fromkeys(names)) or platform.machine()


def _output_of(script: str, *arguments: str) -> str:
    return subprocess.run(["sh", "-c", script, *arguments], capture_output=True, text=True, check=False).stdout.strip()


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
