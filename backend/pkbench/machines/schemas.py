import enum
from datetime import datetime
from uuid import UUID

from pydantic import Field

from pkbench.catalogue.schema import BuildFacts
from pkbench.schema import Schema


class BuildOut(BuildFacts):
    id: str


class MpiHost(Schema):
    name: str
    slots: int = Field(ge=1)


class Hardware(Schema):
    id: str
    name: str
    cpu_model: str
    usable_cores: int = Field(description="Logical CPUs within the worker's affinity and cgroup quota")
    physical_cores: int | None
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
