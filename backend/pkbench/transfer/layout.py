"""Finds the table among a file's rows: its header, the titles and units around that, and the headings in its body."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pkbench import limits
from pkbench.errors import BadInputError, TooLargeError
from pkbench.transfer import titles
from pkbench.transfer.cells import Column, is_nothing, is_number

# A line's number and its cells.
type Row = tuple[int, list[str]]

LINES_ABOVE_HEADER = 50
TOO_MANY_ROWS = f"the table has more than {limits.IMPORT_ROWS} rows"
# The title of the column that holds the heading above each row, if headings part the table.
_SECTION = "section"
# The title of the column that counts how often the header has stood above each row, if it is repeated.
PART = "part of the file"


class HeaderScore(NamedTuple):
    """How much a row looks like a header. An earlier field outweighs a later one."""

    has_data_below: bool = False
    usual_titles: int = 0
    words: int = 0


def find_header(rows: list[Row], *, aligned: bool) -> tuple[HeaderScore, int, list[str]]:
    """The row that is most like a header, with its place and titles. `aligned` cells are parted by spaces."""
    found = []
    for place, (_, cells) in enumerate(rows):
        below = next((row for _, row in rows[place + 1 :] if not _is_heading(row, len(cells))), [])
        if aligned:
            cells = re.split(r" (?![(\[])", " ".join(cells).lstrip("#% "))
        words = [cell for cell in cells[: limits.IMPORT_COLUMNS] if not is_number(cell)]
        names = list(filter(None, map(titles.plain_name, words)))
        has_data = any(is_number(cell) or titles.unit_named(cell) for cell in below[: limits.IMPORT_COLUMNS])
        has_data &= not aligned or (len(cells) == len(below) and not re.search("[,;|]", "".join(cells)))
        times = len(words) == len(cells) and any(titles.time_rank(name) is not None for name in names)
        workers = any(titles.THREADS.fullmatch(name) or titles.PROCESSES.fullmatch(name) for name in names)
        found.append((HeaderScore(has_data, times + workers, len(names)), place, cells))
    return max(found, key=lambda one: one[0], default=(HeaderScore(), 0, []))


def columns_of(rows: Iterator[Row], *, aligned: bool = False, open_ended: bool = False) -> list[Column]:
    """The columns of the table among these rows.

    Unless `open_ended`, a cell beyond the header is an error, since its row was split wrongly.
    """
    top = list(itertools.islice(rows, LINES_ABOVE_HEADER))
    if not top:
        raise BadInputError("the file has no header and no rows")
    score, place, header = find_header(top, aligned=aligned)
    repeated, start = [top[place][1]], place + 1
    if len(header) > limits.IMPORT_COLUMNS:
        raise TooLargeError(f"line {top[place][0]}: the table has more than {limits.IMPORT_COLUMNS} columns")
    if not score.words:
        header, repeated, start = [""] * len(header), [], place
    elif start < len(top) and any(map(titles.unit_named, units := top[start][1])) and not any(map(is_number, units)):
        header = list(itertools.starmap(_with_unit, itertools.zip_longest(header, units, fillvalue="")))
        repeated.append(units)
        start += 1

    body, lines, headings, parts = [], [], [], []
    heading, part = top[place - 1][1][0] if place else "", 1
    for line, cells in _one_table(itertools.chain(top[start:], rows), header, repeated):
        if cells in repeated:
            part += cells == repeated[0]
            continue
        if cells[0].startswith("# ") or (aligned and cells[0].startswith("#")):
            cells = [" ".join(cells)]
        if open_ended and len(cells) <= limits.IMPORT_COLUMNS:
            header = header + [""] * (len(cells) - len(header))
        if len(cells) > len(header):
            hint = "does a column lack its title, or a number with a decimal comma its quotes?"
            raise BadInputError(f"line {line} has {len(cells)} cells, but the header has {len(header)}; {hint}")
        if _is_heading(cells, len(header)):
            heading = cells[0]
            if heading.startswith("#"):
                continue
        body.append(cells)
        lines.append(line)
        headings.append(heading)
        parts.append(str(part))
        if len(body) > limits.IMPORT_ROWS:
            raise TooLargeError(TOO_MANY_ROWS)
    if not body:
        raise BadInputError(f"there are no timings below the header on line {top[place][0]}")

    listed = [(title, [row[at] if at < len(row) else "" for row in body]) for at, title in enumerate(header)]
    listed += [(title, cells) for title, cells in ((_SECTION, headings), (PART, parts)) if len(set(cells)) > 1][:1]
    return _with_unique_titles(listed, header, lines)


def _with_unique_titles(listed: list[tuple[str, list[str]]], header: list[str], lines: list[int]) -> list[Column]:
    """The columns that are not empty, each under a title that no other has."""
    columns: dict[str, Column] = {}
    for number, (title, cells) in enumerate(listed, start=1):
        if title or any(cells):
            title = " ".join(title.split())[:100]
            aside = number > len(header) or (not title and any(header))
            while not title or title in columns:
                title = f"{title} column {number}".strip()
            columns[title] = Column(title, cells, lines, _values_above_blanks(cells, lines), aside)
    return list(columns.values())


def _is_heading(cells: list[str], width: int) -> bool:
    """Whether the row is a lone text or a comment, in a table of this many columns."""
    return len(cells) == 1 and (width > 1 or cells[0].startswith("#")) and not is_number(cells[0])


def _with_unit(title: str, unit: str) -> str:
    said = is_nothing(unit) or titles.plain_name(title).endswith(f"_{titles.plain_name(unit)}")
    return title if said else f"{title} {unit}".strip()


def _one_table(rows: Iterable[Row], header: list[str], repeated: list[list[str]]) -> Iterator[Row]:
    """Refuses numbers below a second, different header: under the first one's titles they would be misread."""
    known, other = set(filter(None, map(titles.plain_name, header))), None
    for line, cells in rows:
        if any(cell[:1].isdigit() or is_number(cell) for cell in cells):
            if other:
                raise BadInputError(f"line {other} starts another table; give each a file or a sheet of its own")
        elif cells in repeated:
            other = None
        elif (len(cells) > 1 or len(header) == 1) and cells[0].split(" ")[0] != "#":
            names = set(map(titles.plain_name, cells))
            other = line if names & known or any(map(titles.is_usual, names)) else other
        yield line, cells


def _values_above_blanks(cells: list[str], lines: list[int]) -> dict[int, str]:
    found, last = {}, ""
    for line, text in zip(lines, cells, strict=True):
        if (last := text or last) and not text:
            found[line] = last
    return found
