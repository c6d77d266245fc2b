"""When an experiment that asks for a precision has it. docs/method.md gives the reasons."""

from collections import defaultdict
from collections.abc import Iterator

from pkbench.experiments.time_limit import FIRST_PRECISION_LOOK
from pkbench.results.series import Measured, Series, role_of
from pkbench.results.statistics import Estimate, ratio

# Stopping favours an interval that is narrow by luck. So the looks are few, and at numbers of rounds where the sign
# test's steps give an interval well over 95%.
LOOKS = (FIRST_PRECISION_LOOK, 14, 19, 27, 39, 53, 76, 105, 151, 205, 286, 417, 578, 796)
# Any two of this many cases are compared, and all others with each of them.
_REFERENCES = 16


def half_width(estimate: Estimate) -> float | None:
    """As a fraction of the value."""
    if estimate.low is None or estimate.high is None:
        return None
    return (estimate.high - estimate.low) / 2 / estimate.value


def precision_of(measured: Measured) -> float | None:
    """The half-width of its widest interval, or None while one is missing."""
    widths = [half_width(estimate) for estimate in _estimates(measured)]
    return None if None in widths else max((width for width in widths if width is not None), default=None)


def _estimates(measured: Measured) -> Iterator[Estimate]:
    """The ratios that a reader may ask for, and the time of a case that is compared with nothing."""
    by_role: dict[str, list[Series]] = defaultdict(list)
    for series in measured.series:
        # A search for primes takes another time in each round, however quiet the machine is.
        if series.wall_ns and series.kind.deterministic:
            by_role[role_of(series.phase)].append(series)
    for alike in by_role.values():
        if len(alike) == 1:
            yield alike[0].time
        for series in alike:
            for other in {*alike[:_REFERENCES], measured.baseline(series)}:
                if other and other is not series and (found := ratio(other.wall_ns, series.wall_ns, paired=True)):
                    yield found
