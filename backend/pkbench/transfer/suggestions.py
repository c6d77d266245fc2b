"""The roles that titles and values suggest, for the columns that the user gave none."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.results.schemas import RESERVED_COLUMNS, CaseColumns
from pkbench.specs.schema import shown
from pkbench.transfer import titles
from pkbench.transfer.cells import Column, has_value, read_count, read_number, split_unit
from pkbench.transfer.format import OUR_COLUMNS
from pkbench.transfer.options import Question, Way, ways
from pkbench.transfer.roles import WORKER_ROLES, Roles, recurrence

_ACROSS = {Role.ROUND: titles.ROUND, Role.THREADS: titles.THREADS, Role.PROCESSES: titles.PROCESSES}
_MOST_WAYS = 6
# The repeats of a measurement seldom differ by this factor, and the values of a setting usually do.
_WIDE = 1.5
# Nor has a setting often a fraction of four digits.
_PRECISE = re.compile(r"[1-9]([.,]?[0-9]){2,20}[.,]?[1-9]")


def find_times(roles: Roles) -> None:
    if not roles.having(Role.TIME):
        _suggest_times(roles, [column for column in roles.having(None) if any(map(has_value, column.values))])
    times = roles.having(Role.TIME)
    if len(times) < 2:
        return
    words, numbers = zip(*(titles.numbered(column.name) for column in times), strict=True)
    meant = (role.value for role, pattern in _ACROSS.items() if sum(map(bool, map(pattern.fullmatch, words))) > 1)
    roles.across = roles.options.across or next(meant, None if all(numbers) else "implementation")
    if roles.across is None:
        roles.ask(times[0], "and the other times differ in a number", also=ways("across", *_ACROSS, "variant"))


def _suggest_times(roles: Roles, free: list[Column]) -> None:
    ranks = {column: rank for column in free if (rank := titles.time_rank(column.name)) is not None}
    # Among other times, 12:30:01 under the title `time` may be the time of day.
    ranks |= {one: titles.QUALIFIED for one in ranks if one.name == "time" and ":" in max(one.values)}
    best = [column for column in ranks if ranks[column] == min(ranks.values())]
    for pattern in _ACROSS.values():
        across = [column for column in free if pattern.fullmatch(titles.numbered(column.name)[0])]
        if len(across) > 1 and all(one in across or titles.SUMMARY.match(one.name) for one in best):
            return roles.give(Role.TIME, *across)
    if len(best) == 1 and not titles.PARTIAL_TIME.match(best[0].name):
        return roles.give(Role.TIME, *best)
    series = best or [column for column in free if titles.numbered(column.name)[1]]
    likely = series or [
        one for one in reversed(free) if not any(p.fullmatch(one.name) for p in (*_ACROSS.values(), titles.COMPUTED))
    ]
    named = ", ".join(shown(column.title) for column in likely[:_MOST_WAYS]) or "none"
    offered = ways("time", *(column.title for column in likely[:_MOST_WAYS]))
    offered += [Way(parameter="time", values=[column.title for column in series])] * (len(series) > 1)
    problem = f"it is not clear which column has the time of a run; it could be {named}"
    return roles.questions.append(Question(problem=problem, ways=offered or ways("time", "COLUMN")))


def find_others(roles: Roles) -> None:
    """Once the rows without a time are gone."""
    _our_own_table(roles)
    for column in roles.having(None):
        if role := _by_title(roles, column):
            roles.give(role, column)
    _find_workers(roles)
    workers = roles.workers()
    roles.give(Role.SETTING, *(column for column in roles.having(None) if _is_setting(column, workers)))
    cases = roles.cases()
    for column in roles.having(None):
        _setting_or_measurement(roles, column, workers, cases)


def _our_own_table(roles: Roles) -> None:
    """In results.csv and samples.csv, the settings stand before `phase`, and the rest are our results."""
    names = [column.name for column in roles.columns]
    results = RESERVED_COLUMNS.difference(CaseColumns.model_fields, titles.SETTINGS, ["round"])
    if not {"wall_ns", "median_ns"} & {*names} or len(results.intersection(names)) < 2:
        return
    in_our_order = names[: len(CaseColumns.model_fields)] == list(CaseColumns.model_fields) and "phase" in names
    options = roles.columns[len(CaseColumns.model_fields) : names.index("phase")] if in_our_order else []
    for column in roles.having(None):
        if column in options or column.name == "plugin_digest":
            roles.give(Role.SETTING, column)
        elif column.name == "error":
            roles.give(Role.ERROR, column)
        elif column.name in results or (column.name in OUR_COLUMNS - RESERVED_COLUMNS and "plugin_digest" in names):
            roles.give(Role.IGNORED, column)


def _by_title(roles: Roles, column: Column) -> Role | None:
    name = column.name
    if not column.values or titles.DATE.match(name) or (titles.COMPUTED.match(name) and column.numeric):
        return Role.IGNORED
    if name in ("unit", "units") and all(titles.plain_name(text) in titles.UNITS for text in column.values):
        return Role.UNIT
    if name == "error" and "" in column.cells and not column.numeric:
        return Role.ERROR
    if titles.ROUND.fullmatch(name) and not roles.having(Role.ROUND) and _counts_up(column):
        return Role.ROUND
    return Role.SETTING if name in titles.SETTINGS else None


def _find_workers(roles: Roles) -> None:
    counts = [column for column in roles.having(None) if any(read_count(text) for text in column.values)]
    for role in WORKER_ROLES:
        named = [column for column in counts if _ACROSS[role].fullmatch(column.name)]
        if named and not roles.having(role) and roles.across != role:
            roles.give(role, min(named, key=lambda column: column.name != role))
    general = [column for column in counts if titles.WORKERS.fullmatch(column.name)]
    if len(general) == 1 and not roles.having(*WORKER_ROLES) and roles.across not in WORKER_ROLES:
        roles.give(Role.THREADS, *general)
    for column in roles.having(*WORKER_ROLES):
        if "0" in column.values and column.title not in roles.told:
            problem = "has a 0, so either it counts workers and 0 is the serial program, or it numbers them"
            roles.ask(column, problem, roles.of[column.title], Role.SETTING)


def _is_setting(column: Column, workers: list[int]) -> bool:
    """Those that are one whatever the other columns hold."""
    if _is_remark(column) or (len(column.values) > 1 and names_workers(column) and len({*workers}) > 1):
        return False
    if len(column.values) == 1 and column.name in RESERVED_COLUMNS and "" not in column.cells:
        return False
    if not column.numeric or (titles.SIZE.match(column.name) and titles.time_rank(column.name) is None):
        return True
    if is_measured(column):
        return False
    recurs = recurrence(column.cells, workers)
    return len(column.values) == 1 or recurs == 1 or (column.whole and (recurs >= 0.5 or len({*workers}) == 1))


def _setting_or_measurement(roles: Roles, column: Column, workers: list[int], cases: list[Hashable]) -> None:
    within: dict[Hashable, set[str]] = defaultdict(set)
    for case, text in zip(cases, column.cells, strict=True):
        within[case] |= {text} - {""}
    pooled = [texts for texts in within.values() if len(texts) > 1]
    recurs, one_count = recurrence(column.cells, workers), len({*workers}) == 1
    otherwise = Role.MEASUREMENT if column.numeric and not _is_remark(column) else Role.IGNORED
    if not pooled:
        unclear = False
    elif _is_remark(column):
        unclear = (column.aside or recurs == 1) and not (column.whole and _counts_up(column))
    elif names_workers(column):
        free = [role for role in WORKER_ROLES if not roles.having(role)]
        return (
            roles.ask(column, "may count workers too", *free, Role.SETTING)
            if free
            else roles.give(Role.SETTING, column)
        )
    elif recurs == 1 and len({*Counter(zip(column.cells, workers, strict=True)).values()}) == 1:
        return roles.give(Role.SETTING, column)
    else:
        wide = any(max(sizes) > _WIDE * min(sizes) for sizes in ([*map(magnitude, texts)] for texts in pooled))
        precise = not column.whole and any(_PRECISE.search(text) for text in column.values)
        unclear = recurs >= 0.5 or (not precise and sum([not is_measured(column), one_count, wide]) > 1)
    if unclear:
        return roles.ask(column, "differs between rows that would otherwise be one case", Role.SETTING, otherwise)
    return roles.give(otherwise, column)


def _counts_up(column: Column) -> bool:
    """1, 2, 3 with few gaps, unlike the 100, 1000 of a setting."""
    counts = {read_count(re.sub(r"^\D*", "", text)) for text in column.values}
    numbers = [count for count in counts if count is not None]
    if len(numbers) < len(column.values):
        return False
    return max(numbers) - min(numbers) < 1.5 * len(numbers)


def _is_remark(column: Column) -> bool:
    return column.aside or bool(titles.REMARK.fullmatch(column.name))


def is_measured(column: Column) -> bool:
    return bool(titles.MEASURED.match(column.name)) or titles.time_rank(column.name) is not None


def names_workers(column: Column) -> bool:
    patterns = titles.THREADS, titles.PROCESSES, titles.WORKERS, titles.MAYBE_WORKERS
    return column.whole and any(pattern.fullmatch(column.name) for pattern in patterns)


def magnitude(text: str) -> float:
    """Near enough to compare it with others of its column."""
    bare = split_unit(text)[0]
    return abs(read_number(bare, "point") or read_number(bare, "comma") or 0)
