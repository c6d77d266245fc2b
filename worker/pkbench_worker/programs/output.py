"""What a registered program printed: its result, and its own time or rate."""

import math
import re

from pkbench.experiments.schemas import Launch
from pkbench.units import NANOSECONDS, PER_SECOND
from pkbench_worker.child import Ended
from pkbench_worker.programs.manifest import Timing
from pkbench_worker.sampling import CaseError

_DECIMAL_COMMA = re.compile(r"0,\d+|\d+,(\d{1,2}|\d{4,})")


def last_match(pattern: str, ended: Ended) -> str | None:
    """Its first group, or the whole match if it has none. Standard output comes first."""
    for text in (ended.stdout, ended.stderr):
        if matches := list(re.finditer(pattern, text, re.MULTILINE)):
            return matches[-1][min(1, matches[-1].re.groups)]
    return None


def printed_ns(phase: str, timing: Timing, items: int, ended: Ended, launch: Launch) -> float:
    """The time that it printed, or that its items take at the rate that it printed."""
    what = "rate" if timing.is_rate else "time"
    printed = last_match(timing.pattern, ended)
    if printed is None:
        raise CaseError(f"it printed no {what} for {phase}: nothing matches {timing.pattern}", launch)
    try:
        number = float(printed.replace(",", ".") if _DECIMAL_COMMA.fullmatch(printed) else printed)
        ns = 1e9 * items / (number * PER_SECOND[timing.unit]) if timing.is_rate else number * NANOSECONDS[timing.unit]
    except (ValueError, ZeroDivisionError):
        ns = math.nan
    if not 1e-3 <= ns <= 1e20:
        raise CaseError(f"its {what} for {phase}, {printed[:50]!r}, is not a positive number", launch)
    return ns
