"""How much of this machine this process may use."""

import math
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

# For each CPU, those that share its physical core.
SIBLING_LISTS = "/sys/devices/system/cpu/cpu*/topology/thread_siblings_list"


def allowed_cpus() -> list[int]:
    """The affinity mask, best first."""
    return best_first(os.sched_getaffinity(0), map(_read, Path("/").glob(SIBLING_LISTS.removeprefix("/"))))


def best_first(cpus: Collection[int], sibling_lists: Iterable[str]) -> list[int]:
    """One CPU of every physical core comes before any second one."""
    place_in_core: dict[int, int] = {}
    for siblings in sibling_lists:
        place_in_core |= {cpu: place for place, cpu in enumerate(sorted(cpu_list(siblings) & set(cpus)))}
    return sorted(cpus, key=lambda cpu: (place_in_core.get(cpu, 0), cpu))


def cpu_list(text: str) -> set[int]:
    """Reads Linux's notation, as in 0-3,8."""
    spans = re.findall(r"(\d+)(?:-(\d+))?", text)
    return {cpu for first, last in spans for cpu in range(int(first), int(last or first) + 1)}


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


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
