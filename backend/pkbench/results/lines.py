"""The lines of a chart against workers, for the report and the dashboard alike.

Two workers may be threads or processes, so each way of growing has a line, which starts at the case it grows out of.
"""

from collections.abc import Collection
from typing import NamedTuple

from pkbench.results.series import Series


class Place(NamedTuple):
    """Cases share a line if they have the same place and differ only in their workers."""

    line: str
    origin_case: int | None


def places_on_lines(all_series: Collection[Series]) -> dict[Series, Place]:
    """For each series with more than one worker."""
    unthreaded = {_rest(series): series.case.number for series in all_series if series.parameters.threads == 1}
    places = {}
    for series in all_series:
        processes, threads = series.parameters.processes, series.parameters.threads
        if processes > 1 and threads > 1:
            places[series] = Place(f"{processes} processes with threads", unthreaded.get(_rest(series)))
        elif processes > 1 or threads > 1:
            places[series] = Place("threads" if threads > 1 else "processes", series.case.baseline_number)
    return places


def _rest(series: Series) -> frozenset[object]:
    return frozenset((series.axes | {"threads": None}).items())
