"""Counts that stand for several numbers, or for as many as a machine has cores."""

import re
from typing import NamedTuple

from pkbench import limits
from pkbench.errors import BadInputError

AUTO = "auto"
_NUMBER = r"\s*([0-9]{1,16})\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:\*{_NUMBER})?")
_PER_CORE = re.compile(rf"(?:{_NUMBER}\*)?\s*cores\s*", re.IGNORECASE)
_UP_TO_CORES = re.compile(rf"{_NUMBER}\.\.\s*cores\s*", re.IGNORECASE)


class Cores(NamedTuple):
    """The cores that one process can use, and those that MPI ranks can. The defaults apply when no machine is known."""

    of_process: int = 2
    of_ranks: int = 2


def expand_range(value: object, field: str | None) -> list[int] | None:
    """The numbers of 1..8, or of 1..64*2, which doubles up to its end. None if the value is no range."""
    if not (isinstance(value, str) and (found := _RANGE.fullmatch(value))):
        return None
    first, last, factor = int(found[1]), int(found[2]), int(found[3] or 0)
    if first > last:
        raise BadInputError(f"the range {value.strip()} must go upwards", field)
    if found[3] is None:
        if last - first >= limits.CASES:
            raise BadInputError(f"the range {value.strip()} has more than {limits.CASES} values; *2 doubles", field)
        return list(range(first, last + 1))
    if first < 1 or factor < 2:
        raise BadInputError(f"the range {value.strip()} needs a start from 1 and a factor from 2", field)
    return [count for power in range(last.bit_length()) if (count := first * factor**power) <= last]


def as_relative_count(value: object, *, with_auto: bool) -> str | None:
    """`cores`, `128*cores`, `auto` or `1..cores` in its usual spelling. None if the value is none of them."""
    if not isinstance(value, str):
        return None
    if found := _PER_CORE.fullmatch(value):
        return "cores" if found[1] is None else f"{int(found[1])}*cores" if int(found[1]) else None
    if with_auto and (found := _UP_TO_CORES.fullmatch(value)) and int(found[1]):
        return f"{int(found[1])}..cores"
    return AUTO if with_auto and value.strip().lower() == AUTO else None


def resolve_count(count: int | str, cores: int, most: int) -> list[int]:
    """The numbers that a count stands for on a machine, as far as the axis goes."""
    if isinstance(count, int):
        return [count]
    top = min(cores, most)
    if found := _UP_TO_CORES.fullmatch(count):
        return list(range(min(int(found[1]), top), top + 1))
    if count == AUTO:
        return [*(2**power for power in range((top - 1).bit_length())), top]
    return [min(cores * int(count.rpartition("*")[0] or 1), most)]
