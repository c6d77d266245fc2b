"""Readings that would give wrong speedups if they were mistaken. The user is asked about each."""

import itertools
import math
import re
from statistics import fmean

from pkbench.catalogue.schema import SCALING
from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.specs.schema import shown
from pkbench.transfer import titles
from pkbench.transfer.cells import Column, read_count
from pkbench.transfer.options import Question, ways
from pkbench.transfer.roles import WORKER_ROLES, Roles, recurrence
from pkbench.transfer.sheets import Sheet
from pkbench.transfer.suggestions import find_others, is_measured, magnitude, names_workers

_WEAK = re.compile(r"(?<![a-z])weak(?![a-z])|weakscal", re.IGNORECASE)


def settle_the_rest(roles: Roles, sheet: Sheet) -> None:
    """Gives a role to each column that is not a time. The sheet has only rows with a time."""
    merged = {column.title for column in sheet.columns if roles.options.blanks != "none" and _looks_merged(column)}
    roles.columns = [column.filled() if column.title in merged else column for column in sheet.columns]
    find_others(roles)
    workers = roles.workers()
    _check_workers(roles, workers)
    _check_scaling(roles, workers)
    _settle_blanks(roles, sheet, merged)


def _check_workers(roles: Roles, workers: list[int]) -> None:
    """Where the workers do not vary, a setting may count them under a name that is not known here."""
    if len({*workers}) > 1 or roles.across in WORKER_ROLES:
        return
    free = [one for one in roles.having(Role.SETTING) if one.title not in roles.told and one.whole]
    free = [one for one in free if len(one.values) > 1 and one.name not in titles.SETTINGS]
    quicker, time = [], roles.having(Role.TIME)[0]
    for column in free if workers[0] == 1 else []:
        counts = [read_count(text) or 0 for text in column.cells]
        if 0 < min(counts) <= 4 and not titles.SIZE.match(column.name) and _growth(time, counts) < 0:
            quicker.append(column)
    for column in [*filter(names_workers, free), *quicker][:1]:
        roles.ask(column, "may count the workers", *WORKER_ROLES, Role.SETTING)


def _check_scaling(roles: Roles, workers: list[int]) -> None:
    """Cases that differ in their work have no speedup, unless the work grows with the workers on purpose."""
    if len({*workers}) == 1:
        return
    settings = roles.having(Role.SETTING)
    declared = roles.options.scaling or any(column.name == SCALING for column in settings)
    changing = [column for column in settings if _changes_with(column, workers)]
    changing += [column for column in roles.having(Role.MEASUREMENT) if _may_be_a_size(roles, column, workers)]
    for column in (one for one in changing if one.title not in roles.told):
        if roles.options.scaling == "weak":
            roles.give(Role.SETTING, column)
        elif not declared:
            problem = "changes with the workers, so the cases may not do the same work"
            other = Role.MEASUREMENT if column.numeric else Role.IGNORED
            roles.ask(column, problem, Role.SETTING, other, also=ways("scaling", "weak"))
    if declared or changing:
        return
    texts = [roles.options.filename or "", *(column.title for column in roles.columns)]
    if said := next(filter(_WEAK.search, [*texts, *(text for one in settings for text in sorted(one.values))]), None):
        problem = f"{shown(said)} suggests that the work grows with the workers"
        roles.questions.append(Question(problem=problem, ways=ways("scaling", "weak", "strong")))


def _changes_with(setting: Column, workers: list[int]) -> bool:
    """Whether it would keep cases from their baselines."""
    if len(setting.values) < 2 or setting.name in titles.SOURCES:
        return False
    recurs = recurrence(setting.cells, workers)
    if setting.numeric:
        return recurs < 0.5 or len({*zip(setting.cells, workers, strict=True)}) == len({*workers})
    return not (recurs or setting.name in titles.SETTINGS or any(map(titles.SERIAL.fullmatch, setting.values)))


def _may_be_a_size(roles: Roles, measurement: Column, workers: list[int]) -> bool:
    if not measurement.whole or names_workers(measurement):
        return False
    if not is_measured(measurement):
        return _growth(measurement, workers) > 0.25
    # Such as megabytes, if they grow exactly as the workers do and the time hardly falls.
    return math.isclose(_growth(measurement, workers), 1) and _growth(roles.having(Role.TIME)[0], workers) > -0.25


def _settle_blanks(roles: Roles, sheet: Sheet, merged: set[str]) -> None:
    """Only what tells cases apart is ever filled in, and only when the user says so."""
    keys = roles.having(Role.SETTING, *WORKER_ROLES)
    filling = {column.title for column in keys} if roles.options.blanks == "above" else set()
    roles.columns = [column.filled() if column.title in filling else column for column in sheet.columns]
    for column in roles.having(Role.SETTING, *WORKER_ROLES) if roles.options.blanks is None else []:
        if column.title in merged and not _blank_for_a_reason(roles, column):
            problem = f"is empty on line {column.lines[column.cells.index('')]}, as a merged cell would be"
            roles.ask(column, problem, also=ways("blanks", "above", "none"))


def _blank_for_a_reason(roles: Roles, column: Column) -> bool:
    """Whether it is empty for some values of another setting, or for the serial runs, and for no other rows."""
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
    """A merged cell's value stands in its first row alone."""
    repeats = any(text and text == below for text, below in itertools.pairwise(column.cells))
    return any(line in column.above for line in column.lines) and not repeats and column.name != "error"


def _growth(column: Column, counts: list[int]) -> float:
    """The power of the count by which the values grow, from the smallest count to the largest."""
    values, ends = list(map(magnitude, column.cells)), (min(counts), max(counts))
    first, last = (fmean(value for value, count in zip(values, counts, strict=True) if count == end) for end in ends)
    return math.log(last / first) / math.log(ends[1] / ends[0]) if first and last and ends[0] < ends[1] else 0
