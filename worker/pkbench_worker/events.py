"""What the binary answers; docs/protocol.md explains each field."""

import json
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, PositiveInt

from pkbench.experiments.schemas import Rank


class Start(BaseModel):
    kernel: str
    library: str | None = None
    work: str | None = None
    startup_ns: NonNegativeFloat
    ranks: list[Rank]


class Timed(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    phase: str
    repetitions: PositiveInt
    wall_ns: PositiveFloat
    cpu_ns: NonNegativeFloat
    slowest_thread_ns: NonNegativeFloat
    rank_imbalance: NonNegativeFloat
    digest: str | None = None


def read_events(stdout: str) -> list[dict[str, Any]]:
    """Without the last one, which only says that nothing is missing. Raises ValueError."""
    # MPI's launcher may print lines of its own.
    events = [json.loads(line) for line in stdout.splitlines() if line.startswith("{")]
    if not events or events[-1] != {"event": "done"}:
        raise ValueError("its last line is missing")
    return events[:-1]
