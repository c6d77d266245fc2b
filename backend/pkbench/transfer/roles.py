"""The role of each column of a table."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from pkbench.errors import BadInputError
from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.results.schemas import RESERVED_COLUMNS, CaseColumns
from pkbench.specs.schema import shown, unknown
from pkbench.transfer import titles
from pkbench.transfer.cells import Column, read_count
from pkbench.transfer.format import OUR_COLUMNS
from pkbench.transfer.options import ImportOptions, Question, Way, ways
from pkbench.transfer.sheets import Sheet

WORKER_ROLES = (Role.THREADS, Role.PROCESSES)

_PARAMETERS = {
    Role.TIME: "time",
    Role.THREADS: "threads",
    Role.PROCESSES: "processes",
    Role.ROUND: "round",
    Role.SETTING: "axes",
    Role.MEASUREMENT: "metrics",
    Role.IGNORED: "ignore",
}


def recurrence(values: Sequence[Hashable], workers: Sequence[Hashable]) -> float:
    """The share of the values that occur with more than one count of workers."""
    counts = Counter(value for value, _ in set(zip(values, workers, strict=True)))
    given = [value for value in values if value != ""]
    return sum(counts[value] > 1 for value in given) / max(len(given), 1)


class Roles:
    """The roles so far, by column title, and the open questions. `told` has the columns that the user gave a role."""

    def __init__(self, sheet: Sheet, options: ImportOptions) -> None:
        self.options = options
        self.columns = sheet.columns
        self.of: dict[str, Role] = {}
        self.questions: list[Question] = []
        self.across: str | None = None
        # In our own tables, the column that identifies each case's plug-in.
        self.digests: Column | None = None
        for role, parameter in _PARAMETERS.items():
            given = getattr(options, parameter) or []
            for text in [given] if isinstance(given, str) else given:
                for column in self._named(text, parameter, several=not isinstance(given, str)):
                    if self.of.setdefault(column.title, role) is not role:
                        raise BadInputError(f"the column {shown(column.title)} is given two roles", parameter)
        self.told = set(self.of)

    def _named(self, text: str, parameter: str, *, several: bool) -> list[Column]:
        found = [column for column in self.columns if column.title == text]
        found = found or [column for column in self.columns if column.name == titles.plain_name(text) != ""]
        if found:
            return found[:1]
        if several and "," in text:
            return [one for part in text.split(",") for one in self._named(part, parameter, several=False)]
        raise BadInputError(unknown("column", text, [column.title for column in self.columns]), parameter)

    def give_pkbench_roles(self) -> None:
        """Gives roles to the columns of results.csv or samples.csv: settings before `phase`, and results after it."""
        names = [column.name for column in self.columns]
        results = RESERVED_COLUMNS.difference(CaseColumns.model_fields, titles.SETTINGS, ["round"])
        if not {"wall_ns", "median_ns"} & {*names} or len(results.intersection(names)) < 2:
            return
        in_our_order = names[: len(CaseColumns.model_fields)] == list(CaseColumns.model_fields) and "phase" in names
        options = self.columns[len(CaseColumns.model_fields) : names.index("phase")] if in_our_order else []
        later = OUR_COLUMNS - RESERVED_COLUMNS if "plugin_digest" in names else set()
        for column in self.having(None):
            if column in options:
                self.give(Role.SETTING, column)
            elif column.name == "plugin_digest":
                self.give(Role.SETTING, column)
                self.digests = column
            elif column.name == "error":
                self.give(Role.ERROR, column)
            elif column.name in results or column.name in later:
                self.give(Role.IGNORED, column)

    def give_harness_roles(self, known: Mapping[str, Role | None]) -> None:
        """Gives a harness's columns their known roles.

        One whose role the user gave to another column stays, as a setting or a measurement.
        """
        displaced = {Role.TIME: Role.MEASUREMENT, Role.THREADS: Role.SETTING, Role.PROCESSES: Role.SETTING}
        for column in self.having(None):
            if role := known[column.title]:
                self.give(displaced[role] if role in displaced and self.having(role) else role, column)

    def having(self, *roles: Role | None) -> list[Column]:
        return [column for column in self.columns if self.of.get(column.title) in roles]

    def give(self, role: Role, *columns: Column) -> None:
        self.of |= {column.title: role for column in columns}

    def ask(self, column: Column, problem: str, *roles: Role, also: Sequence[Way] = ()) -> None:
        """Records a question about a column, which has the first of the offered roles until it is answered."""
        offered = [*also, *(way for role in roles for way in ways(_PARAMETERS[role], column.title))]
        self.questions.append(Question(problem=f"{shown(column.title)} {problem}", column=column.title, ways=offered))
        self.of.setdefault(column.title, roles[0] if roles else Role.SETTING)

    def workers(self) -> list[int]:
        counts = [{text: read_count(text) or 1 for text in {*one.cells}} for one in self.having(*WORKER_ROLES)]
        cells = [column.cells for column in self.having(*WORKER_ROLES)]
        rows = range(len(self.columns[0].cells))
        return [math.prod(count[own[row]] for count, own in zip(counts, cells, strict=True)) for row in rows]

    def cases(self) -> list[Hashable]:
        """For each row, what tells it from the others so far. Rounds that merely number all rows tell nothing."""
        rounds = [column for column in self.having(Role.ROUND) if len(column.values) < len(column.cells)]
        cells = [column.cells for column in (*self.having(Role.SETTING, *WORKER_ROLES), *rounds)]
        return list(zip(*cells, strict=True)) if cells else [()] * len(self.columns[0].cells)
