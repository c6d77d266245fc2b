"""The command line, environment and binding with which the binary runs."""

import json
import os
from pathlib import Path
from typing import Any

from pkbench.experiments.schemas import Launch

# The binary pins each thread itself, to CPUs from the worker's own affinity: Open MPI would give a rank one core for
# all of its threads, and ignores taskset. Naming the transports makes it start two to three times faster.
_MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]


def plan_launch(binary: Path, request: dict[str, Any], cpus: list[int], usable_cores: int) -> Launch:
    processes, threads = request.get("processes", 1), request.get("threads", 1)
    workers = processes * threads
    # A worker that waits may spin only if it has a core to itself.
    crowded = workers > usable_cores
    command = [str(binary)]
    if processes > 1:
        as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        waiting = ["--mca", "mpi_yield_when_idle", "1" if crowded else "0"]
        command = [*_MPIRUN, *waiting, *as_root, "-n", str(processes), *command, "--mpi"]
    environment = {"OMP_PROC_BIND": "false", "OMP_DYNAMIC": "false"} | (
        {"OMP_WAIT_POLICY": "passive"} if crowded else {}
    )
    if workers <= len(cpus):
        binding = f"each thread pinned to a CPU of its own: {_listed(cpus[:workers])}"
    else:
        binding = f"{workers} threads sharing CPUs {_listed(sorted(cpus))}"
    placed = request | {"cpus": cpus} if request["command"] == "run" else request
    return Launch(command=command, environment=environment, input=json.dumps(placed), binding=binding)


def _listed(cpus: list[int]) -> str:
    return ", ".join(map(str, cpus))
