"""Layouts of real machines, written out as the files that Linux has for them."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from pkbench_worker.topology import Cpu, read_cpus, survey


class Layout(NamedTuple):
    """Each of the first three lists groups of CPUs."""

    cores: list[list[int]]
    sockets: list[list[int]]
    nodes: list[list[int]]
    atoms: str | None = None
    capacities: tuple[int, ...] = ()


def _span(first: int, end: int, step: int = 1) -> list[int]:
    return list(range(first, end, step))


def _halves(count: int, parts: int) -> list[list[int]]:
    """So many equal runs of cores, each with its SMT siblings, which are numbered after all the cores."""
    size = count // parts
    return [_span(at, at + size) + _span(count + at, count + at + size) for at in range(0, count, size)]


# Two Xeon Silver 4108.
TWO_SOCKETS = Layout(_halves(16, 16), _halves(16, 2), _halves(16, 2))
# Two Xeon Gold 6230 with two nodes each. The numbers go round the nodes.
ALTERNATING = Layout(_halves(40, 40), [_span(at, 80, 2) for at in (0, 1)], [_span(at, 80, 4) for at in range(4)])
# Core i7-1370P.
INTEL_HYBRID = Layout(
    [[at, at + 1] for at in _span(0, 12, 2)] + [[at] for at in _span(12, 20)], [_span(0, 20)], [_span(0, 20)], "12-19"
)
# RK3588 on Linux 5.10, where each cluster is a package and there are no nodes. The little cores come first.
BIG_LITTLE = Layout([[at] for at in range(8)], [[0, 1, 2, 3], [4, 5], [6, 7]], [], None, (414,) * 4 + (1024,) * 4)
# Two sockets with some CPUs offline, among them the first and one sibling.
GAPS = Layout([[2, 10], [3], [5, 13], [7, 15]], [[2, 3, 10], [5, 7, 13, 15]], [[2, 3, 10], [5, 7, 13, 15]])
# Sixteen sockets of 60 cores.
HUGE = Layout(_halves(960, 960), _halves(960, 16), _halves(960, 16))


def write(layout: Layout, root: Path) -> None:
    files = {f"system/node/node{number}/cpulist": node for number, node in enumerate(layout.nodes)}
    for name, groups in (("thread_siblings_list", layout.cores), ("core_siblings_list", layout.sockets)):
        files |= {f"system/cpu/cpu{cpu}/topology/{name}": group for group in groups for cpu in group}
    files |= {f"system/cpu/cpu{cpu}/cpu_capacity": [value] for cpu, value in enumerate(layout.capacities)}
    texts = {name: ",".join(map(str, numbers)) for name, numbers in files.items()}
    for name, text in (texts | ({"cpu_atom/cpus": layout.atoms} if layout.atoms else {})).items():
        (file := root / "devices" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{text}\n")


def surveyed(layout: Layout, root: Path, allowed: set[int] | None = None) -> list[Cpu]:
    write(layout, root)
    answer = subprocess.run(["sh", "-c", f"echo {survey(str(root))}"], capture_output=True, text=True, check=True)
    return read_cpus(answer.stdout, allowed or {cpu for core in layout.cores for cpu in core})
