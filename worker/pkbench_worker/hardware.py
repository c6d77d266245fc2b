"""What this machine is, and how much of it this process may use."""

import hashlib
import math
import os
import platform
import re
import socket
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psutil

from pkbench.machines.schemas import Hardware
from pkbench.settings import Settings


def allowed_cpus() -> list[int]:
    """The affinity mask, with one CPU of every physical core before any second one."""
    seen: Counter[str] = Counter()
    place_in_core = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        core = _read(Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")) or str(cpu)
        place_in_core[cpu] = seen[core]
        seen[core] += 1
    return sorted(place_in_core, key=lambda cpu: place_in_core[cpu])


def usable_cores() -> int:
    quota = min(cgroup_quotas(Path("/sys/fs/cgroup"), _read(Path("/proc/self/cgroup"))), default=math.inf)
    return math.ceil(min(len(os.sched_getaffinity(0)), quota))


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
    cpu_model, cores = model[1] if model else platform.machine(), usable_cores()
    host = name or f"{socket.gethostname()} {_read(Path('/etc/machine-id'))}"
    return Hardware(
        id=hashlib.sha256(repr((host, cpu_model, cores, sorted(cpu_extensions))).encode()).hexdigest()[:16],
        name=name or socket.gethostname(),
        cpu_model=cpu_model,
        usable_cores=cores,
        physical_cores=psutil.cpu_count(logical=False),
        memory_mib=psutil.virtual_memory().total // 2**20,
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        cpu_extensions=cpu_extensions,
    )


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
