"""Empty cells of settings, which a spreadsheet leaves where cells were merged."""

import itertools

from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.transfer.cells import Column
from pkbench.transfer.options import ways
from pkbench.transfer.roles import WORKER_ROLES, Roles


def as_if_merged(roles: Roles, columns: list[Column]) -> list[Column]:
    """The columns with merged-looking blanks filled in, only for suggesting roles. Storing them so needs `blanks`."""
    return [one.filled() if roles.options.blanks != "none" and _looks_merged(one) else one for one in columns]


def settle(roles: Roles, columns: list[Column]) -> None:
    """Fills in the blanks of settings and worker counts if the user said `above`, and asks about unexplained ones."""
    filling = {column.title for column in roles.having(Role.SETTING, *WORKER_ROLES) if roles.options.blanks == "above"}
    roles.columns = [column.filled() if column.title in filling else column for column in columns]
    for column in roles.having(Role.SETTING, *WORKER_ROLES) if roles.options.blanks is None else []:
        if _looks_merged(column) and not _blank_for_a_reason(roles, column):
            problem = f"is empty on line {column.lines[column.cells.index('')]}, as a merged cell would be"
            roles.ask(column, problem, also=ways("blanks", "above", "none"))


def _blank_for_a_reason(roles: Roles, column: Column) -> bool:
    """Whether the column is empty exactly for some values of another setting, or exactly for the serial runs."""
    empty = [
        (case, column.above.get(line))
        for case, line, text in zip(roles.cases(), column.lines, column.cells, strict=True)
        if not text
    ]
    if len({*empty}) > len({case for case, _ in empty}):
        # Rows under different values would become one case.
        return False
    for other in roles.having(Role.SETTING, *WORKER_ROLES):
        blank = {own for own, text in zip(other.cells, column.cells, strict=True) if not text}
        given = {own for own, text in zip(other.cells, column.cells, strict=True) if text}
        if "" not in blank and not blank & given and (roles.of[other.title] is Role.SETTING or blank <= {"0", "1"}):
            return roles.of[column.title] is Role.SETTING
    return False


def _looks_merged(column: Column) -> bool:
    """Whether the column has blanks below values and never repeats a value, as merged cells do."""
    repeats = any(text and text == below for text, below in itertools.pairwise(column.cells))
    return any(line in column.above for line in column.lines) and not repeats and column.name != "error"
