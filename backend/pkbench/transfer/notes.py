"""What an import tells its user: what became of each column, which lines it left out, and what the baselines are."""

from collections.abc import Iterable, Iterator

from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.experiments.mapping import TableMapping, Unit
from pkbench.results.sentences import listed
from pkbench.transfer.cells import Column
from pkbench.transfer.records import TimedExperiment
from pkbench.transfer.titles import plain_name

_LISTED_LINES = 10
_ROLES = {
    Role.TIME: "The time is read from",
    Role.THREADS: "Threads are counted by",
    Role.PROCESSES: "Processes are counted by",
    Role.ROUND: "Repeats are numbered by",
    Role.SETTING: "These settings tell cases apart:",
    Role.MEASUREMENT: "These measurements become metrics:",
    Role.UNIT: "The time's unit is read from",
    Role.ERROR: "Failures are read from",
    Role.IGNORED: "These columns are ignored:",
}


def on_mapping(mapping: TableMapping, given_unit: Unit | None, sheets: list[str]) -> Iterator[str]:
    having = {role: [column for column in mapping.columns if column.role is role] for role in Role}
    if mapping.harness:
        yield f"Read as the output of {mapping.harness}."
    for role, words in _ROLES.items():
        if role is Role.TIME and mapping.across:
            words = f"Times that differ in {mapping.across} are read from"
        if having[role]:
            yield f"{words} {', '.join(column.title for column in having[role]).removesuffix('.')}."
    if given_unit not in (None, unit := having[Role.TIME][0].unit):
        yield f"The title gives the unit {unit}, so {given_unit} is not used."
    if any(plain_name(column.title) == "rounds" for column in having[Role.IGNORED]):
        yield "Each row is one timing, so medians get no intervals; samples.csv has all."
    if others := [name for name in sheets if name != mapping.sheet]:
        yield f"Only the sheet {mapping.sheet} is read; --sheet can choose {listed(others)}."


def on_lines(what: str, column: Column, rows: Iterable[int]) -> Iterator[str]:
    if named := [f"{column.counts} {column.lines[row]}" for row in sorted(rows)]:
        more = f" and {len(named) - _LISTED_LINES} more" * (len(named) > _LISTED_LINES)
        yield f"{what}: {', '.join(named[:_LISTED_LINES])}{more}."


def on_baselines(experiments: list[TimedExperiment]) -> Iterator[str]:
    cases = [case for one in experiments for case in one.cases]
    baselines = [one.cases[number - 1] for one in experiments for number in one.baselines if number]
    if all(case.workers == 1 for case in cases):
        yield "No case has several workers. If a column counts them, say --threads or --processes."
    if fewest := sorted({baseline.workers for baseline in baselines} - {1}):
        counts = " or ".join(map(str, fewest))
        yield f"Where no run is serial, speedups are over that with the fewest workers: {counts}."
    if alone := len(cases) - len(baselines):
        yield f"Cases without a speedup, as no other differs from them in its workers alone: {alone}."
