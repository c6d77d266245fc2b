"""What a speedup is measured against."""

from pkbench.errors import BadInputError
from pkbench.results.series import Measured, Series
from pkbench.specs.schema import unknown

OWN = "own"
FASTEST = "fastest"


def choose_references(measured: Measured, reference: str) -> dict[Series, Series | None]:
    """For each series: its own serial run, the fastest serial run of the same work, or an implementation's."""
    if reference == OWN:
        return {series: measured.baseline(series) for series in measured.series}
    implementations = dict.fromkeys(case.implementation for case in measured.experiment.cases if case.implementation)
    if reference != FASTEST and reference not in implementations:
        raise BadInputError(unknown("reference", reference, [OWN, FASTEST, *implementations]), "reference")

    fastest_first = {
        group: sorted(
            (one for one in members if one.serial and reference in (FASTEST, one.case.implementation)),
            key=lambda one: one.time.value,
        )
        for group, members in measured.groups.items()
    }
    references: dict[Series, Series | None] = {}
    for series in measured.series:
        candidates = fastest_first.get((series.case.work_key, series.phase), [])
        if reference != FASTEST:
            # Like against like where the implementation has it: RSA without CRT against its own without CRT.
            options = (measured.baseline(series) or series).parameters.options
            candidates = [one for one in candidates if one.parameters.options == options] or candidates
        references[series] = candidates[0] if candidates else None
    return references
