"""Finds out whether a pattern's group holds only a part of the number, time or rate that was printed."""

import re
from collections.abc import Iterator
from functools import cache

import regex

from pkbench_worker.programs.matching import Found
from pkbench_worker.programs.numbers import NUMBER, PLAIN
from pkbench_worker.programs.quantities import CLOCK, DURATION, RATE, TIME_UNIT

_SIGN = r"(?:(?<![\w-])[-<])?"
_ALONE = r"(?<!\d[.,]?)"
# The forms that the text around a group is searched for.
NUMBERS = (
    rf"{_SIGN}(?<!\d\.?){PLAIN}",
    # A mere blank between digits parts two numbers, unless a unit follows.
    rf"{_SIGN}{_ALONE}(?!\d+ ){NUMBER}(?![.,]?\d)",
)
TIMES = (
    *NUMBERS,
    rf"(?<!\d:?){CLOCK}(?!:?\d)",
    # In "12 min 3 max 15" and "1.5 m=100", what looks like a unit names the next number.
    rf"{_ALONE}{DURATION}(?!=)(?!(?<=\h(?:min|m|h|d))[\h:=]*\d)",
)
RATES = (*NUMBERS, rf"{_ALONE}{RATE}", rf"{_ALONE}{DURATION}/\w+")
# In "threads 4 250 ms", the 4 is no thousand.
_COUNT = re.compile(r"\b(?:threads?|ranks?|proc\w*|size|run|iter\w*|step|round|n|p)\W{0,3}\d+ $", re.IGNORECASE)


def longer_texts(found: Found, forms: tuple[str, ...]) -> Iterator[str]:
    """The value with more of what stands beside it, wherever that has one of these forms. The longest comes first."""
    start, end = len(found.before), len(found.before) + len(found.value)
    line = found.before + found.value + found.after
    spans = {match.span() for form in forms for match in _compiled(form).finditer(line, overlapped=True)}
    for first, last in sorted(spans, key=lambda span: span[0] - span[1]):
        left, right = line[first:start], line[end:last]
        if first < end and last > start and (left or right) and not _has_separator(found, left, right):
            yield left + found.value + right


def cut_word(found: Found) -> str | None:
    """The word that the pattern takes for a unit by its first letters, as (\\S+) s does with "100 steps"."""
    word = regex.match(r"\h*(\p{L}+)", found.after)
    if word is None or regex.fullmatch(TIME_UNIT, word[1]):
        return None
    taken = found.match.string[found.span[1] : found.match.end()].strip()
    return word[1] if regex.fullmatch(TIME_UNIT, taken) else None


def unit_in_label(found: Found) -> str | None:
    """The unit in the label before a value, as in "Time (ms): 1.5". Not min, which there is more often the minimum."""
    label = regex.search(rf"[(\[](?!(?:min|[mhd])\b)({TIME_UNIT})[)\]][\h:=]*$", found.before)
    return label[1] if label else None


def _has_separator(found: Found, left: str, right: str) -> bool:
    """Whether the pattern itself takes a comma, blank or dash next to its group for a separator, as in a CSV line."""
    start, end = found.span
    if re.fullmatch(r"[-\d,. ]*[-<, ]", left) and (_COUNT.search(found.before) or found.needs(start - 1)):
        return True
    return bool(re.match(r"[, ]\d", right)) and found.needs(end)


@cache
def _compiled(form: str) -> regex.Pattern[str]:
    """A pattern that takes the longest of several ways to match at one place."""
    return regex.compile(form, regex.POSIX)
