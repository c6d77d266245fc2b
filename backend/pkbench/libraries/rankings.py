"""The implementations of each operation, in order of speed."""

from collections import defaultdict
from collections.abc import Mapping

from pkbench.catalogue.phases import ADDED_PHASES
from pkbench.catalogue.schema import Algorithm
from pkbench.libraries.costs import Cost
from pkbench.libraries.implementations import distinct, missing_from
from pkbench.libraries.schemas import Place, Ranking
from pkbench.results.baselines import Baseline
from pkbench.results.references import choose_baselines
from pkbench.results.rows import result_rows
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import fingerprint, label, varying


def rankings(measured: Measured, algorithms: Mapping[str, Algorithm], reference: str) -> list[Ranking]:
    rows = {(row.case, row.phase): row for row in result_rows(measured, reference)}
    chosen = choose_baselines(measured, reference)
    references = {series: found.series for series, found in chosen.items() if isinstance(found, Baseline)}
    baselines = set(references.values())

    def place(series: Series, same_code: list[str]) -> Place:
        row, against, speed = rows[series.case.number, series.phase], references.get(series), None
        if against and against is not series:
            speed = Cost(measured, (against,)).over(Cost(measured, (series,)), str(row.baseline))
        return Place(row=row, same_code=same_code, speed=speed)

    operations: dict[tuple[str, str], list[Series]] = defaultdict(list)
    by_algorithm: dict[str, list[Series]] = defaultdict(list)
    for series in measured.series:
        if series.case.implementation and series.phase not in ADDED_PHASES:
            operations[fingerprint(series.axes | {"implementation": None}), series.phase].append(series)
            by_algorithm[series.case.algorithm].append(series)
    naming = {name: _naming(siblings) for name, siblings in by_algorithm.items()}

    ranked = []
    for rivals in operations.values():
        first, algorithm = rivals[0], algorithms.get(rivals[0].case.algorithm)
        # Of two names for the same code, the baseline's is shown.
        if timed := distinct(sorted(rivals, key=lambda one: one not in baselines), algorithm):
            ranked.append(
                Ranking(
                    title=_title(first, algorithm, naming[first.case.algorithm]),
                    length_unit=algorithm.length_unit if algorithm else None,
                    places=[place(one, timed[one]) for one in sorted(timed, key=lambda one: one.time.value)],
                    missing=missing_from(rivals, algorithm),
                )
            )
    return ranked


def _naming(siblings: list[Series]) -> set[str]:
    """What tells the operations of one algorithm apart. The length is left to the caption."""
    differing = varying(one.axes | {"phase": one.phase} for one in siblings)
    return {"curve", "key_bits", *differing} - {"implementation", "message_length", "parameter_set"}


def _title(series: Series, algorithm: Algorithm | None, naming: set[str]) -> str:
    title = algorithm.title if algorithm else series.case.algorithm
    if parameter_set := series.axes.get("parameter_set"):
        title += f"-{parameter_set}"
    if "phase" in naming:
        title += f", {series.phase}"
    return f"{title}: {details}" if (details := label(series.axes, naming)) else title
