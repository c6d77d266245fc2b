"""Where a case's workers run, and how they wait."""

import os
from dataclasses import dataclass, field

from pkbench_worker import hardware


@dataclass(frozen=True)
class Cores:
    # Best first.
    cpus: list[int] = field(default_factory=hardware.allowed_cpus)
    usable: int = field(default_factory=hardware.usable_cores)

    def openmp(self, workers: int) -> dict[str, str]:
        # A worker that waits may spin only if it has a core to itself.
        return {"OMP_DYNAMIC": "false"} | ({"OMP_WAIT_POLICY": "passive"} if workers > self.usable else {})

    def mpirun(self, processes: int, workers: int, mapping: list[str] | None = None) -> list[str]:
        """Without a mapping, ranks are left unbound: Open MPI would give each one core for all of its threads."""
        # Naming the transports makes it start two to three times faster.
        settings = {"pml": "ob1", "btl": "self,vader", "mpi_yield_when_idle": str(int(workers > self.usable))}
        return [
            "mpirun",
            *(mapping or ["--oversubscribe", "--bind-to", "none"]),
            *(word for name, value in settings.items() for word in ("--mca", name, value)),
            *(["--allow-run-as-root"] if os.geteuid() == 0 else []),
            *["-n", str(processes)],
        ]

    def pinned(self, workers: int) -> str:
        return f"each thread pinned to a CPU of its own: {', '.join(map(str, self.cpus[:workers]))}"

    def shared(self, workers: int) -> str:
        return f"{workers} threads sharing CPUs {', '.join(map(str, sorted(self.cpus)))}"
