"""What the binary answers; docs/protocol.md explains each field."""

import json
from typing import Any

from pydantic import BaseModel, NonNegativeFloat

from pkbench.experiments.schemas import Rank


class RankReport(Rank):
    kernel: str
    library: str | None = None
    libraries: dict[str, str]


class Start(BaseModel):
    work: str | None = None
    startup_ns: NonNegativeFloat
    ranks: list[RankReport]

    def other_code(self, libraries: dict[str, str], library_before: str | None = None) -> str | None:
        """Says which rank ran other code than expected, or None if none did.

        The same binary runs other code on a host with other shared libraries or another kind of CPU, and after the
        library behind a plug-in is upgraded.
        """
        first = self.ranks[0]
        library = library_before or first.library
        for rank in self.ranks:
            pairs = (rank.libraries, libraries), (rank.library, library), (rank.kernel, first.kernel)
            for theirs, ours in pairs:
                if theirs != ours:
                    return f"{rank.host} ran {theirs}, not {ours}"
        return None


def read_events(stdout: str) -> list[dict[str, Any]]:
    """The binary's events before the closing `done`. Raises ValueError if that is missing, or one is not JSON."""
    # MPI's launcher may print lines of its own.
    events = [json.loads(line) for line in stdout.split("\n") if line.startswith("{")]
    if not events or events[-1] != {"event": "done"}:
        raise ValueError("its last line is missing")
    return events[:-1]
