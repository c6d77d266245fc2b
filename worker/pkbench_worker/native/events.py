"""What the binary answers; docs/protocol.md explains each field."""

import json
from typing import Any

from pydantic import BaseModel, NonNegativeFloat

from pkbench.experiments.schemas import Rank


class Start(BaseModel):
    kernel: str
    library: str | None = None
    work: str | None = None
    startup_ns: NonNegativeFloat
    ranks: list[Rank]

    @property
    def cores_allowed(self) -> int:
        """Threads that never started, or that share a CPU, do not count."""
        cpus = {(rank.host, cpu) for rank in self.ranks for cpu in rank.cpus}
        return min(sum(rank.threads for rank in self.ranks), len(cpus))


def read_events(stdout: str) -> list[dict[str, Any]]:
    """Without the last one, which only says that nothing is missing. Raises ValueError."""
    # MPI's launcher may print lines of its own.
    events = [json.loads(line) for line in stdout.splitlines() if line.startswith("{")]
    if not events or events[-1] != {"event": "done"}:
        raise ValueError("its last line is missing")
    return events[:-1]
