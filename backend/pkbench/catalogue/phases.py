"""What kind of phase a name stands for. It goes by the name alone, so it also serves stored and imported cases."""

import functools
from collections.abc import Iterable

from pydantic import Field

from pkbench.schema import Schema


class Phase(Schema):
    name: str
    serial: bool = Field(False, description="One worker does all of it, whatever the message's length")
    derived: bool = Field(False, description="The sum of the run's other phases, and never timed itself")
    deterministic: bool = Field(True, description="Every round repeats the same work, so times and digests agree")


# Each round searches for another key, and each library draws its keys in its own way.
KEYGEN = Phase(name="keygen", serial=True, deterministic=False)
OVERALL = Phase(name="overall", derived=True, deterministic=False)
# The phases that pkbench adds. An algorithm's own are all timed, and divided among the workers.
ADDED_PHASES = {phase.name: phase for phase in (KEYGEN, OVERALL)}


@functools.lru_cache
def phase_named(name: str) -> Phase:
    return ADDED_PHASES.get(name) or Phase(name=name)


def timed_phases(names: Iterable[str]) -> list[str]:
    """The phases that a run reports, which leaves out derived ones."""
    return [name for name in names if not phase_named(name).derived]
