"""What machine this worker is. Timings are pooled only within one id, so stored history depends on it."""

import hashlib
import platform
import re
import socket
from pathlib import Path

import psutil

from pkbench.machines.schemas import Hardware, MpiHost
from pkbench.settings import Settings
from pkbench_worker import hardware
from pkbench_worker.allocation import Allocation
from pkbench_worker.hostfile import read_hostfile


def identify(settings: Settings, cpu_extensions: list[str], allocation: Allocation | None = None) -> Hardware:
    """A given name stands for the host, so that a container stays the same machine when it is made anew.

    An allocation is known by its cluster, hardware and shape, whichever nodes it has.
    """
    model = re.search(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    cpu_model, cores = model[1] if model else platform.machine(), hardware.usable_cores()
    layout: tuple[object, ...]
    if allocation:
        host = name = settings.machine_name or allocation.name
        mpi_hosts = [MpiHost(name=f"node {n}", slots=each.slots) for n, each in enumerate(allocation.hosts, start=1)]
        layout = allocation.shape
    else:
        name = settings.machine_name or socket.gethostname()
        host = settings.machine_name or f"{name} {_system_id()}"
        mpi_hosts = list(read_hostfile(settings.mpi_hostfile))
        layout = tuple((each.name, each.slots) for each in mpi_hosts)
    identity = (host, cpu_model, cores, sorted(cpu_extensions), *layout)
    return Hardware(
        id=hashlib.sha256(repr(identity).encode()).hexdigest()[:16],
        name=name,
        cpu_model=cpu_model if model else hardware.processor_name(),
        usable_cores=cores,
        physical_cores=psutil.cpu_count(logical=False),
        topology=hardware.topology_of(hardware.own_cpus(), hardware.cpu_time()),
        memory_mib=psutil.virtual_memory().total // 2**20,
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        cpu_extensions=cpu_extensions,
        mpi_hosts=mpi_hosts,
    )


def _system_id() -> str:
    try:
        return Path("/etc/machine-id").read_text().strip()
    except OSError:
        return ""
