"""The lines of a chart against workers, for the report and the dashboard alike.

Two workers may be threads or processes, so each way of growing has a line, which starts at the case it grows out of.
"""

from collections.abc import Collection
from typing import NamedTuple

from pkbench.results.series import Series


class Place(NamedTuple):
    """The line that a case is on, and the case at which it starts.

    Cases share a line if they have the same place and differ only in their workers.
    """

    line: str
    origin_case: int | None


def places_on_lines(all_series: Collection[Series]) -> dict[Series, Place]:
    """The line of each series that has more than one worker."""
    unthreaded = {
        _axes_without_threads(series): series.case.number for series in all_series if series.parameters.threads == 1
    }
    one_team = len({series.parameters.threads for series in all_series}) == 1
    serial = {series.case.number for series in all_series if series.serial}
    places = {}
    for series in all_series:
        processes, threads = series.parameters.processes, series.parameters.threads
        if processes > 1 and threads > 1 and one_team:
            # An imported sweep may hold its threads fixed, and then nothing grows but the processes.
            places[series] = Place(f"processes of {threads} threads", None)
        elif processes > 1 and threads > 1:
            places[series] = Place(f"{processes} processes with threads", unthreaded.get(_axes_without_threads(series)))
        elif processes > 1 or threads > 1:
            origin = series.case.baseline_number if series.case.baseline_number in serial else None
            places[series] = Place("threads" if threads > 1 else "processes", origin)
    return places


def _axes_without_threads(series: Series) -> frozenset[object]:
    return frozenset((series.axes | {"threads": None}).items())
