"""A table's columns, and the numbers and times in their cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from pkbench.experiments.mapping import DecimalMark
from pkbench.specs.schema import shown
from pkbench.transfer.options import Question, UnclearError, Way, ways
from pkbench.transfer.titles import ROUND, plain_name, unit_named
from pkbench.units import NANOSECONDS

_NANOSECONDS = NANOSECONDS | {"min": 60e9, "h": 3600e9}
_SPACES = "[ '\u2019]"
_MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
_NUMBER = {
    name: re.compile(
        rf"[+-]?([0-9]*|[1-9][0-9]{{0,2}}((\{group}|{_SPACES})[0-9]{{3}})+)(\{mark}[0-9]*)?([eE][+-]?[0-9]+)?"
    )
    for name, (mark, group) in _MARKS.items()
}
_WITH_UNIT = re.compile(r"(.*[0-9.,])\s*([^\W\d_]+(?:/\w+)?|[%×])")
# As GNU time prints it, 1:02:03 or 2:03.45, and as a shell does, 2m3.450s.
_CLOCK = re.compile(r"(?:([0-9]{1,6})[:h] ?)?([0-9]{1,6})[:m] ?([0-9]{1,2}(?:[.,][0-9]+)?)(s?)")
_BEFORE_REPEAT = re.compile(rf"^({ROUND.pattern}|r|test)?[ #_.-]*", re.IGNORECASE)
_DIGIT = re.compile("[0-9]")
_NOTHING = re.compile(r"[-\u2013\u2014?]*|n/?a|-?nan|-?inf(inity)?|null|none|#.*[!?]|#n/a", re.IGNORECASE)
_LONGEST_NUMBER = 100


@dataclass(frozen=True, eq=False)
class Column:
    title: str
    cells: list[str]
    # The line of each cell, shared by all columns.
    lines: list[int]
    # For each empty cell, the last value above it.
    above: dict[int, str]
    # Whether the column is outside the table proper: it holds the headings among the rows, or lacks a title.
    aside: bool
    # What `lines` counts. The rows that are made from a harness's output are not the lines of its file.
    counts: str = "line"

    @cached_property
    def name(self) -> str:
        return plain_name(self.title)

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def numeric(self) -> bool:
        """Whether the column holds only numbers, all in one unit or in none, and marks of a missing value."""
        given = [text for text in self.values if not is_nothing(text)]
        return all(map(is_number, given)) and len({split_unit(text)[1] for text in given}) == 1

    @cached_property
    def whole(self) -> bool:
        """Whether all values are whole numbers. A doubtful one, such as 1.234, is not."""
        return all(
            (read_number(text, "point") or 0).is_integer() and read_count(text) is not None for text in self.values
        )

    @cached_property
    def counts_up(self) -> bool:
        """Whether the values run 1, 2, 3 or run1, run2 with few gaps, unlike a setting's 100, 1000 or O2, O3."""
        counts = {read_count(_BEFORE_REPEAT.sub("", text)) for text in self.values}
        numbers = [count for count in counts if count is not None]
        return len(numbers) == len(self.values) and max(numbers) - min(numbers) < 1.5 * len(numbers)

    @cached_property
    def magnitudes(self) -> dict[str, float]:
        """Each text's rough absolute value, good enough to compare the column's cells with each other."""
        bare = {text: split_unit(text)[0] for text in {*self.cells}}
        return {text: abs(read_number(one, "point") or read_number(one, "comma") or 0) for text, one in bare.items()}

    def in_rows(self, rows: Sequence[int], lines: list[int]) -> Self:
        return replace(self, cells=[self.cells[row] for row in rows], lines=lines)

    def filled(self) -> Self:
        """The column with each empty cell set to the last value above it, as if they were merged."""
        cells = [text or self.above.get(line, "") for text, line in zip(self.cells, self.lines, strict=True)]
        return replace(self, cells=cells)

    def error(self, row: int, cause: str, settled_by: Sequence[Way] = ()) -> UnclearError:
        problem = f"{self.counts} {self.lines[row]}, column {shown(self.title)}: {shown(self.cells[row])} {cause}"
        return UnclearError(Question(problem=problem, column=self.title, ways=list(settled_by)))


def is_nothing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(text))


def has_value(text: str) -> bool:
    """Whether a cell that should hold a number tries to. A word such as `timeout` stands for a missing one."""
    return bool(_DIGIT.search(text)) and not is_nothing(text)


def split_unit(text: str) -> tuple[str, str]:
    split = _WITH_UNIT.fullmatch(text) if len(text) <= _LONGEST_NUMBER else None
    return (split[1], split[2]) if split else (text, "")


def is_number(text: str) -> bool:
    """Whether the text is a number, with either decimal mark and any unit, or a time such as 2:03.45."""
    bare = split_unit(text)[0]
    return any(read_number(bare, mark) is not None for mark in _MARKS) or is_clock(text)


def is_clock(text: str) -> bool:
    return bool(_CLOCK.fullmatch(text))


def read_number(text: str, decimal: DecimalMark) -> float | None:
    if len(text) > _LONGEST_NUMBER or not _NUMBER[decimal].fullmatch(text):
        return None
    mark, group = _MARKS[decimal]
    try:
        return float(re.sub(_SPACES, "", text).replace(group, "").replace(mark, "."))
    except ValueError:
        return None


def read_count(text: str, decimal: DecimalMark | None = None) -> int | None:
    """A whole number from 0, or None. Unless the decimal mark is known, 1.024 and 1,024 are both 1024."""
    numbers = [read_number(text, mark) for mark in ([decimal] if decimal else _MARKS)]
    return max((int(one) for one in numbers if one is not None and one >= 0 and one.is_integer()), default=None)


def read_numbers(
    column: Column,
    texts: dict[int, str],
    decimal: DecimalMark | None,
    *,
    points: bool,
    likely: DecimalMark | None = None,
) -> tuple[dict[int, float], DecimalMark | None]:
    """The numbers by row, and the decimal mark if they show it. All together decide what 1.234 is.

    With `points`, a number that has a point and no comma is a fraction, as where commas separate the cells.
    `likely` is the mark of the rest of the table.
    """
    marks = [decimal] if decimal else list(_MARKS)
    readings = {
        mark: {row: number for row, text in texts.items() if (number := read_number(text, mark)) is not None}
        for mark in marks
    }
    complete = [mark for mark in marks if len(readings[mark]) == len(texts)]
    if not complete:
        likeliest = max(marks, key=lambda mark: len(readings[mark]))
        row = next(row for row in texts if row not in readings[likeliest])
        other_mark = any(read_number(texts[row], mark) is not None for mark in _MARKS)
        raise column.error(
            row, f"does not use a decimal {likeliest} like the rest" if other_mark else "is not a number"
        )
    complete = [likely] if likely and likely in complete else complete
    for row, text in texts.items() if len(complete) == 2 else ():
        by_point, by_comma = readings["point"][row], readings["comma"][row]
        if by_point != by_comma and (not points or "," in text):
            raise column.error(row, f"could be {by_point:g} or {by_comma:g}", ways("decimal", *_MARKS))
    return readings[complete[0]], complete[0] if len(complete) == 1 else None


def read_times(
    column: Column, units: Sequence[str | None], decimal: DecimalMark | None, *, points: bool
) -> tuple[dict[int, float], DecimalMark | None]:
    """A column's times in nanoseconds by row, and the decimal mark if they show it.

    `units` has each row's unit, for a cell that names none.
    """
    texts, scales, minutes = {}, {}, {}
    for row, text in enumerate(column.cells):
        if not has_value(text):
            continue
        texts[row], named = split_unit(text)
        if clock := _CLOCK.fullmatch(text):
            hours, whole_minutes, texts[row], suffix = clock.groups()
            minutes[row] = int(hours or 0) * 60 + int(whole_minutes)
            # 1:30 alone may also be hours and minutes.
            named = "s" if hours or suffix or not texts[row].isdigit() else ""
        if not (named := named or units[row] or ""):
            hinted = [unit for unit in ("min", "h") if unit in column.name.split("_")]
            raise column.error(row, "has no unit", ways("unit", *hinted, "s", "ms", "us", "ns"))
        if (unit := unit_named(named)) is None:
            raise column.error(row, f"has the unit {shown(named)}, which is not one of {', '.join(_NANOSECONDS)}")
        scales[row] = _NANOSECONDS[unit]
    numbers, mark = read_numbers(column, texts, decimal, points=points or bool(minutes))
    times = {row: (number + 60 * minutes.get(row, 0)) * scales[row] for row, number in numbers.items()}
    for row, time in times.items():
        if time and not 1e-3 <= time <= 1e20:
            raise column.error(row, "is not a time between a picosecond and a few thousand years")
    return times, mark
