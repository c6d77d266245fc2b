"""The roles that titles and values suggest for the columns that the user gave none, and the questions that they leave.

docs/import.md has these rules as a table.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

from pkbench.catalogue.schema import SCALING
from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.specs.schema import shown
from pkbench.transfer import titles
from pkbench.transfer.cells import Column, has_value, read_count
from pkbench.transfer.layout import PART
from pkbench.transfer.options import FORMATS, Question, Way, ways
from pkbench.transfer.roles import WORKER_ROLES, Roles, recurrence

_ACROSS = {Role.ROUND: titles.ROUND, Role.THREADS: titles.THREADS, Role.PROCESSES: titles.PROCESSES}
_MOST_WAYS = 6
_MAY_BE_A_SETTING = "may be a setting, and then its rows must be kept apart"
# The repeats of a measurement seldom differ by this factor, and the values of a setting usually do.
_WIDE = 1.5
# Four or more significant digits, which a setting's fraction seldom has.
_PRECISE = re.compile(r"[1-9]([.,]?[0-9]){2,20}[.,]?[1-9]")


def suggest_times(roles: Roles) -> None:
    if not roles.having(Role.TIME):
        _find_times(roles, [column for column in roles.having(None) if any(map(has_value, column.values))])
    if len(times := roles.having(Role.TIME)) > 1:
        words, numbers = zip(*(titles.numbered(column.name) for column in times), strict=True)
        meant = (role.value for role, pattern in _ACROSS.items() if len([*filter(pattern.fullmatch, words)]) > 1)
        roles.across = roles.options.across or next(meant, None if all(numbers) else "implementation")
        if roles.across is None:
            roles.ask(times[0], "and the other times differ in a number", also=ways("across", *_ACROSS, "variant"))


def _find_times(roles: Roles, free: list[Column]) -> None:
    ranks = {column: rank for column in free if (rank := titles.time_rank(column.name)) is not None}
    # Among other times, 12:30:01 under the title `time` may be the time of day.
    ranks |= {one: titles.QUALIFIED for one in ranks if one.name == "time" and ":" in max(one.values)}
    best = [column for column in ranks if ranks[column] == min(ranks.values())]
    for pattern in _ACROSS.values():
        across = [column for column in free if pattern.fullmatch(titles.numbered(column.name)[0])]
        if len(across) > 1 and all(one in across or titles.SUMMARY.match(one.name) for one in best):
            roles.give(Role.TIME, *across)
            return
    if len(best) == 1 and titles.is_whole_time(best[0].title):
        roles.give(Role.TIME, *best)
    else:
        roles.questions.append(_which_time(best, free))


def _which_time(best: list[Column], free: list[Column]) -> Question:
    series = [column.title for column in best or free if best or titles.numbered(column.name)[1]]
    others = [one for one in free if not any(p.fullmatch(one.name) for p in (*_ACROSS.values(), titles.COMPUTED))]
    likely = (series or [column.title for column in reversed(others) if column.numeric])[:_MOST_WAYS]
    offered = [Way(parameter="time", values=series)] * (len(series) > 1) + ways("time", *likely or ["COLUMN"])
    named = f"; it could be {', '.join(map(shown, likely))}" * bool(likely)
    # Without any title for a time, it may be no table at all.
    formats = f". {FORMATS}. If it is a table, its time needs naming" * (not best)
    return Question(problem=f"no column is clearly the time of a run{named}{formats}", ways=offered)


def suggest_others(roles: Roles) -> None:
    """Suggests roles for all columns but the times. Rows without a time must be gone by now."""
    by_title = {}
    for column in roles.having(None):
        if role := _by_title(roles, column):
            roles.give(role, column)
            by_title[column] = role
    _find_workers(roles)
    workers = roles.workers()
    counting = [column for column in roles.having(None) if _may_count_workers(roles, column, workers)]
    roles.give(Role.SETTING, *(one for one in roles.having(None) if one not in counting and _is_setting(one, workers)))
    cases, earlier = roles.cases(), len(roles.questions)
    for column in counting:
        _settle_count(roles, column, follows=len({*workers}) > 1 and not _pooled(column, cases))
    asked = len(roles.questions)
    for column in roles.having(None):
        if role := _by_values(roles, column, workers, _pooled(column, cases)):
            roles.give(role, column)
        else:
            roles.ask(column, _MAY_BE_A_SETTING, Role.SETTING, Role.IGNORED if _is_remark(column) else Role.MEASUREMENT)
    for column, role in by_title.items():
        if role in (Role.MEASUREMENT, Role.IGNORED) and _acts_as_a_setting(roles, column, workers):
            roles.ask(column, _MAY_BE_A_SETTING, Role.SETTING, role)
    if asked > earlier:
        # The other questions may go once the workers are known.
        del roles.questions[asked:]
    elif len({*workers}) > 1:
        _find_shares(roles, workers)
        _ask_about_scaling(roles, workers)


def suggest_parameters(roles: Roles) -> None:
    """Suggests roles for the user's own parameters in a harness's output. None of them is a measurement."""
    _find_workers(roles)
    workers = roles.workers()
    for column in roles.having(None):
        if _may_count_workers(roles, column, workers):
            _settle_count(roles, column, follows=False)
        else:
            roles.give(Role.SETTING, column)
    cases = roles.cases()
    for column in (one for one in roles.having(Role.IGNORED) if one.title not in roles.told):
        given = {(case, text) for case, text in zip(cases, column.cells, strict=True) if text}
        if len(given) > len({case for case, _ in given}):
            roles.ask(column, "differs between the runs of one benchmark", Role.SETTING, Role.IGNORED)


def _by_title(roles: Roles, column: Column) -> Role | None:
    name = column.name
    computed = titles.COMPUTED.match(name) and column.numeric
    if not column.values or computed or titles.DATE.match(name) or column.title == PART:
        return Role.IGNORED
    if name in ("unit", "units", "time_unit") and all(map(titles.unit_named, column.values)):
        return Role.UNIT
    if name == "error" and "" in column.cells and not column.numeric:
        return Role.ERROR
    if titles.ROUND.fullmatch(name) and not roles.having(Role.ROUND) and column.counts_up:
        return Role.ROUND
    if column.numeric and (titles.NEVER_SET.match(name) or _differs_by_rounding(column)):
        return Role.MEASUREMENT
    return Role.SETTING if name in titles.SETTINGS else None


def _find_workers(roles: Roles) -> None:
    counts = [column for column in roles.having(None) if any(map(read_count, column.values))]
    for role in WORKER_ROLES:
        named = [column for column in counts if _ACROSS[role].fullmatch(column.name)]
        if named and not roles.having(role) and roles.across != role:
            roles.give(role, min(named, key=lambda column: column.name != role))
    general = [column for column in counts if titles.WORKERS.fullmatch(column.name) and len(column.values) > 1]
    if len(general) == 1 and not roles.having(*WORKER_ROLES) and roles.across not in WORKER_ROLES:
        roles.give(Role.THREADS, *general)
    for column in roles.having(*WORKER_ROLES):
        if "0" in column.values and column.title not in roles.told:
            problem = "has a 0, so either it counts workers and 0 is the serial program, or it numbers them"
            roles.ask(column, problem, roles.of[column.title], Role.SETTING)


def _may_count_workers(roles: Roles, column: Column, workers: list[int]) -> bool:
    """Whether a column may count workers: by its title, or because it starts small and the time falls as it grows."""
    if not column.whole or len(column.values) < 2 or _is_remark(column):
        return False
    if any(pattern.fullmatch(column.name) for pattern in (titles.THREADS, titles.PROCESSES, titles.WORKERS)):
        return True
    counts = [read_count(text) or 0 for text in column.cells]
    growth = _growth(roles.having(Role.TIME), counts, _comparable_rows(roles, column, counts))
    if titles.MAYBE_WORKERS.fullmatch(column.name):
        # The nodes of a graph add to the time, where those of a cluster take from it or leave it much the same.
        return max(counts) > 1 and growth < 0.5
    unknown = not (titles.is_measured(column.name) or titles.SIZE.match(column.name))
    suspect = roles.across not in WORKER_ROLES and unknown and min(counts) <= 4
    return (suspect or column.name == "n") and max(workers) == 1 and growth < 0


def _comparable_rows(roles: Roles, column: Column, counts: list[int]) -> list[int]:
    """The rows whose sizes were run with both the smallest and the largest count, since a sweep may have gaps."""
    sizes = [one for one in roles.having(None, Role.SETTING) if one is not column and titles.SIZE.match(one.name)]
    work = [tuple(one.cells[row] for one in sizes) for row in range(len(counts))]
    first, last = ({own for own, n in zip(work, counts, strict=True) if n == end} for end in (min(counts), max(counts)))
    return [row for row, own in enumerate(work) if own in first and own in last]


def _settle_count(roles: Roles, column: Column, *, follows: bool) -> None:
    """Asks whether a column counts workers.

    One that `follows` the known workers, as nodes do ranks, is a measurement instead.
    """
    roles.give(Role.MEASUREMENT if follows else Role.SETTING, column)
    if not follows and (free := [role for role in WORKER_ROLES if not roles.having(role) and role != roles.across]):
        repeat = [Role.ROUND] * (column.counts_up and len(column.values) > 2 and not roles.having(Role.ROUND))
        roles.ask(column, "may count the workers", *free, Role.SETTING, *repeat)


def _is_setting(column: Column, workers: list[int]) -> bool:
    """Whether a column is a setting whatever the other columns hold."""
    if _is_remark(column):
        return False
    if not column.numeric or (titles.SIZE.match(column.name) and titles.time_rank(column.name) is None):
        return True
    recurs = recurrence(column.cells, workers)
    clear = len(column.values) == 1 or recurs == 1 or (column.whole and (recurs >= 0.5 or len({*workers}) == 1))
    return clear and not titles.is_measured(column.name)


def _by_values(roles: Roles, column: Column, workers: list[int], pooled: list[list[float]]) -> Role | None:
    """The role that a column's values suggest, or None if the user must be asked.

    `pooled` has the values that would share a case if it were no setting.
    """
    recurs, measured = recurrence(column.cells, workers), titles.is_measured(column.name)
    if _is_remark(column):
        unclear = bool(pooled) and (column.aside or recurs == 1) and not (column.whole and column.counts_up)
        return None if unclear else Role.IGNORED
    precise = not column.whole and any(map(_PRECISE.search, column.values))
    wide, alone = _is_wide(pooled), len({*workers}) == 1
    if (recurs == 1 and pooled) or ((wide or not pooled) and _may_be_a_size(roles, column, workers)):
        return Role.SETTING
    if recurs >= 0.5:
        unclear = bool(pooled) or not (measured or precise)
    else:
        times_differ = _times_differ(roles, roles.cases())
        signs = [not measured, alone, (alone and column.whole) or (wide and (alone or column.whole or times_differ))]
        unclear = bool(pooled) and not precise and sum(signs) > 1
    return None if unclear else Role.MEASUREMENT


def _acts_as_a_setting(roles: Roles, column: Column, workers: list[int]) -> bool:
    """Whether a column's values recur, and a case's times differ widely between those values but not within one."""
    if len(column.values) < 2 or recurrence(column.cells, workers) < 1:
        return False
    cases = roles.cases()
    return _times_differ(roles, cases) and not _times_differ(roles, list(zip(cases, column.cells, strict=True)))


def _times_differ(roles: Roles, cases: list[Hashable]) -> bool:
    return any(_is_wide(_pooled(time, cases)) for time in roles.having(Role.TIME))


def _may_be_a_size(roles: Roles, column: Column, workers: list[int]) -> bool:
    """Whether a column grows with the workers, and could be the work without a speedup far beyond the ideal."""
    growth = _growth([column], workers)
    counted = math.isclose(growth, 1) or (growth > 0.25 and column.whole and not titles.is_measured(column.name))
    return counted and roles.options.scaling != "strong" and growth - _growth(roles.having(Role.TIME), workers) < 1.25


def _ask_about_scaling(roles: Roles, workers: list[int]) -> None:
    """Asks whether the scaling is weak if the work seems to grow with the workers.

    Otherwise such cases get no speedup.
    """
    if roles.options.scaling or any(one.name == SCALING and one.values <= {"weak", "strong"} for one in roles.columns):
        return
    settings = roles.having(Role.SETTING)
    changing = [column for column in settings if _changes_with(column, settings, workers)]
    settled = roles.told | {question.column for question in roles.questions}
    for column in (one for one in changing if one.title not in settled):
        problem = "changes with the workers, so the cases may not do the same work"
        other = Role.MEASUREMENT if column.numeric else Role.IGNORED
        roles.ask(column, problem, Role.SETTING, other, also=ways("scaling", "weak"))
    texts = [roles.options.filename or "", *(column.title for column in roles.columns)]
    texts += [text for one in settings for text in sorted(one.values)]
    if not changing and (said := next(filter(titles.WEAK.search, texts), None)):
        problem = f"{shown(said)} suggests that the work grows with the workers"
        roles.questions.append(Question(problem=problem, ways=ways("scaling", "weak", "strong")))


def _changes_with(setting: Column, settings: list[Column], workers: list[int]) -> bool:
    """Whether a setting changes with the workers, and so keeps cases from their baselines.

    The serial program's 0 for a parallel setting does not count.
    """
    if len(setting.values - {"0"}) < 2 or setting.name in titles.SOURCES:
        return False
    recurs = recurrence(setting.cells, workers)
    if setting.numeric:
        others = [one for one in settings if one is not setting]
        return recurs < 0.5 or _follows_workers(setting, [], workers) or _follows_workers(setting, others, workers)
    return not (recurs or setting.name in titles.SETTINGS or any(map(titles.SERIAL.fullmatch, setting.values)))


def _follows_workers(column: Column, others: list[Column], workers: list[int]) -> bool:
    """Whether the workers decide a column's value, and change it, among rows that agree in the other columns."""
    rows = zip(column.cells, workers, *(one.cells for one in others), strict=True)
    given = {(value, count, tuple(series)) for value, count, *series in rows if value not in ("", "0")}
    decided = len({(count, series) for _, count, series in given}) == len(given)
    return decided and len({(value, series) for value, _, series in given}) > len({series for *_, series in given})


def _find_shares(roles: Roles, workers: list[int]) -> None:
    for column in (one for one in roles.having(Role.SETTING) if one.title not in roles.told):
        if any(_is_share(column, total, workers) for total in roles.having(Role.SETTING) if total is not column):
            roles.give(Role.MEASUREMENT, column)


def _is_share(column: Column, total: Column, workers: list[int]) -> bool:
    """Whether a column is one worker's part of `total`, which then tells the same cases apart."""
    rows = zip(column.cells, total.cells, workers, strict=True)
    parts = (abs(column.magnitudes[own] - total.magnitudes[whole] / count) < 1 for own, whole, count in rows)
    return column.whole and total.whole and min(column.magnitudes.values()) > 1 and all(parts)


def _is_wide(pooled: list[list[float]]) -> bool:
    return any(max(sizes) > _WIDE * min(sizes) for sizes in pooled)


def _differs_by_rounding(column: Column) -> bool:
    """Whether a column's values differ only in their last digits, as a sum does when its order changes."""
    sizes = {column.magnitudes[text] for text in column.values}
    return not column.whole and min(sizes) < max(sizes) < 1.00001 * min(sizes)


def _is_remark(column: Column) -> bool:
    return column.aside or bool(titles.REMARK.fullmatch(column.name))


def _pooled(column: Column, cases: list[Hashable]) -> list[list[float]]:
    """For each case in which a column has several values, those values."""
    within: dict[Hashable, set[str]] = defaultdict(set)
    for case, text in zip(cases, column.cells, strict=True):
        within[case] |= {text} - {""}
    return [[column.magnitudes[text] for text in texts] for texts in within.values() if len(texts) > 1]


def _growth(columns: list[Column], counts: list[int], rows: Sequence[int] = ()) -> float:
    """The exponent with which the columns grow from the smallest count to the largest; in `rows`, if given."""
    ends = min(counts), max(counts)
    values = [(one.magnitudes[one.cells[row]], counts[row]) for one in columns for row in rows or range(len(counts))]
    first, last = (fmean([value for value, count in values if count == end] or [0]) for end in ends)
    comparable = 0 < first * last < math.inf and 0 < ends[0] < ends[1]
    return (math.log(last) - math.log(first)) / math.log(ends[1] / ends[0]) if comparable else 0
