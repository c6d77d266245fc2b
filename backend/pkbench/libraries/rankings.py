"""The implementations of each operation, in order of speed."""

from collections.abc import Mapping

from pkbench.catalogue.phases import ADDED_PHASES
from pkbench.catalogue.schema import Algorithm
from pkbench.grouping import grouped
from pkbench.libraries.costs import as_ratio
from pkbench.libraries.implementations import missing_from, without_aliases
from pkbench.libraries.schemas import Place, Ranking
from pkbench.results.baselines import Baseline
from pkbench.results.ranking import fastest_first, placings
from pkbench.results.references import choose_baselines
from pkbench.results.rows import result_rows
from pkbench.results.sentences import work_in
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import fingerprint, label, varying


def rankings(measured: Measured, algorithms: Mapping[str, Algorithm], reference: str) -> list[Ranking]:
    rows = {(row.case, row.phase): row for row in result_rows(measured, reference)}
    chosen = choose_baselines(measured, reference)
    references = {one: found for one, found in chosen.items() if isinstance(found, Baseline) and found.series.wall_ns}
    baselines = {found.series for found in references.values()}

    def places(timed: dict[Series, list[str]]) -> tuple[str, list[Place]]:
        """The name of these series' common baseline, and their places in order of speed."""
        shared = {references[one].series if one in references else None for one in timed}
        if len(shared) == 1 and (against := shared.pop()):
            members = [(one, references[one]) for one in timed]
            name = against.case.implementation if against in timed else rows[_key(members[0][0])].baseline
        else:
            against = min(timed, key=lambda one: one.time.value)
            members, name = [(one, Baseline(against)) for one in timed], against.case.implementation
        in_order = fastest_first(members, measured)
        baseline = next((rival for rival in in_order if rival.series is against), None)
        return str(name), [
            Place(
                row=rows[_key(rival.series)],
                same_code=timed[rival.series],
                work=work_in(rival.series.case, [rival.series.phase]),
                speed=None if rival is baseline else as_ratio(rival.speedup, str(name)),
                **placing._asdict(),
            )
            for rival, placing in zip(in_order, placings(in_order, baseline), strict=True)
        ]

    rankable = [one for one in measured.series if one.case.implementation and one.phase not in ADDED_PHASES]
    operations = grouped(rankable, lambda one: (fingerprint(one.axes | {"implementation": None}), one.phase))
    by_algorithm = grouped(rankable, lambda one: one.case.algorithm)
    naming = {name: _naming(siblings) for name, siblings in by_algorithm.items()}

    ranked = []
    for rivals in operations.values():
        first, algorithm = rivals[0], algorithms.get(rivals[0].case.algorithm)
        # Of two names for the same code, the baseline's is shown.
        if timed := without_aliases(sorted(rivals, key=lambda one: one not in baselines), algorithm):
            baseline, in_order = places(timed)
            ranked.append(
                Ranking(
                    title=_title(first, algorithm, naming[first.case.algorithm]),
                    length_unit=algorithm.length_unit if algorithm else None,
                    baseline=baseline,
                    places=in_order,
                    missing=missing_from(rivals, algorithm),
                )
            )
    return ranked


def _key(series: Series) -> tuple[int, str]:
    return series.case.number, series.phase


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
