import enum
from datetime import datetime
from uuid import UUID

from pydantic import Field

from pkbench.catalogue.schema import BuildFacts
from pkbench.schema import Schema
from pkbench.units import counted


class BuildOut(BuildFacts):
    id: str


class MpiHost(Schema):
    name: str
    slots: int = Field(ge=1)


class Topology(Schema):
    """Of the CPUs that the worker may use."""

    sockets: int
    numa_nodes: int
    cores: int = Field(description="Physical, of any kind")
    efficiency_cores: int
    cpus: int = Field(description="Logical; with SMT there are more of them than cores")
    quota: float | None = Field(description="The CPU time that its cgroup allows, in cores, if that is less")

    def describe(self) -> str:
        slow = f", {self.efficiency_cores} of them for efficiency," * bool(self.efficiency_cores)
        smt = f"{self.cpus} hardware threads" if self.cpus > self.cores else "no SMT"
        places = f"{counted(self.sockets, 'socket')} and {counted(self.numa_nodes, 'NUMA node')}"
        quota = f", under a quota of {self.quota:g} cores" if self.quota else ""
        return f"{counted(self.cores, 'core')}{slow} with {smt}, on {places}{quota}"


class Hardware(Schema):
    id: str
    name: str
    cpu_model: str
    usable_cores: int = Field(description="Logical CPUs within the worker's affinity and cgroup quota")
    physical_cores: int | None
    topology: Topology | None = Field(None, description="Null if no worker has recorded it")
    memory_mib: int | None
    system: str
    cpu_extensions: list[str]
    mpi_hosts: list[MpiHost] = Field(
        [], description="From the worker's host file or Slurm job; empty if ranks stay on its host"
    )


class MachineState(enum.StrEnum):
    IDLE = "idle"
    RUNNING = "running"
    BLOCKED = "blocked"
    OFFLINE = "offline"
    IMPORTED = "imported"


class MachineOut(Hardware):
    state: MachineState = Field(description="Blocked: another installation is measuring on its host")
    running: UUID | None = Field(description="The experiment that it is running")
    waiting: int = Field(description="Experiments that wait for it, or for any machine")
    online: bool
    seen_at: datetime | None
    build: BuildOut | None
