"""A table from CSV as people and spreadsheets save it: any delimiter, titles above the header, local numbers."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pkbench import limits
from pkbench.errors import BadInputError, TooLargeError
from pkbench.specs.schema import shown

type DecimalMark = Literal["point", "comma"]

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_SPACES = "[ '\u2019]"
_MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
_NUMBER = {
    name: re.compile(
        rf"\+?([0-9]*|[1-9][0-9]{{0,2}}((\{group}|{_SPACES})[0-9]{{3}})+)(\{mark}[0-9]*)?([eE][+-]?[0-9]+)?"
    )
    for name, (mark, group) in _MARKS.items()
}
# The apostrophe that keeps a spreadsheet from running a cell, as our own tables write it.
_FORMULA_GUARD = re.compile(r"^'(?=['\s]*[=+@-])")


class Cell(NamedTuple):
    line: int
    column: str
    text: str

    def error(self, cause: str) -> BadInputError:
        return BadInputError(f"line {self.line}, column {shown(self.column)}: {shown(self.text)} {cause}")


@dataclass
class Sheet:
    delimiter: str
    header_line: int
    header: list[str]
    rows: list[list[Cell]]


def read_sheet(text: str, header_score: Callable[[list[str]], int]) -> Sheet | None:
    """The header is the row near the top that scores best, under any delimiter. None if no row scores at all."""
    top = "".join(itertools.islice(io.StringIO(text[: 2**20], newline=""), _LINES_ABOVE_HEADER))
    candidates = [
        (header_score(cells), line, delimiter, cells)
        for delimiter in _DELIMITERS
        for line, cells in _rows(top, delimiter, strict=False)
    ]
    score, header_line, delimiter, header = max(candidates, key=lambda found: found[0], default=(0, 0, "", []))
    if not score:
        return None
    if len(header) > limits.IMPORT_COLUMNS:
        raise TooLargeError(f"line {header_line}: the table has more than {limits.IMPORT_COLUMNS} columns")
    if len(header) == 1:
        # With one column there is no delimiter, and a comma can only be part of a number.
        delimiter = ";"
    if text.count("\n") > 2 * limits.IMPORT_ROWS:
        raise TooLargeError(f"the table has more than {limits.IMPORT_ROWS} rows")

    rows = []
    for line, cells in _rows(text, delimiter, strict=True):
        if line <= header_line or cells == header or (len(cells) == 1 < len(header) and cells[0].startswith("#")):
            continue
        if len(cells) > len(header):
            hint = "; put numbers with decimal commas in quotes" if delimiter == "," else ""
            raise BadInputError(f"line {line} has {len(cells)} cells, but the header has {len(header)}{hint}")
        rows.append([Cell(line, name, cell) for name, cell in itertools.zip_longest(header, cells, fillvalue="")])
        if len(rows) > limits.IMPORT_ROWS:
            raise TooLargeError(f"the table has more than {limits.IMPORT_ROWS} rows")
    return Sheet(delimiter, header_line, header, rows)


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Those that are not empty, each with its last line's number and without empty cells at its end."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for raw in reader:
            cells = [_clean(cell) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        if strict:
            raise BadInputError(f"line {reader.line_num}: {error}; is a quotation mark left open?") from None


def _clean(cell: str) -> str:
    if not cell.isascii():
        cell = re.sub("[\u00a0\u2009\u202f]", " ", re.sub("[\ufeff\u200b]", "", unicodedata.normalize("NFC", cell)))
    cell = cell.strip()
    # ="0012" is how some programs stop a spreadsheet from reformatting a value.
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else _FORMULA_GUARD.sub("", cell)


def read_number(text: str, decimal: DecimalMark) -> float | None:
    if not _NUMBER[decimal].fullmatch(text):
        return None
    mark, group = _MARKS[decimal]
    try:
        return float(re.sub(_SPACES, "", text).replace(group, "").replace(mark, "."))
    except ValueError:
        return None


def read_numbers(cells: Sequence[Cell], delimiter: str, decimal: DecimalMark | None) -> list[float]:
    """One column. All of its cells together decide whether 1.234 is about one or about a thousand."""
    readings = {mark: [read_number(cell.text, mark) for cell in cells] for mark in ([decimal] if decimal else _MARKS)}
    whole = {mark: [n for n in numbers if n is not None] for mark, numbers in readings.items() if None not in numbers}
    if not whole:
        likeliest = min(readings, key=lambda mark: readings[mark].count(None))
        cell = cells[readings[likeliest].index(None)]
        numeric = any(read_number(cell.text, mark) is not None for mark in _MARKS)
        raise cell.error(f"does not use a decimal {likeliest} like the rest" if numeric else "is not a positive number")
    if len(whole) == 2:
        for cell, by_point, by_comma in zip(cells, whole["point"], whole["comma"], strict=True):
            # Where commas separate the cells, points are decimal.
            if by_point != by_comma and (delimiter != "," or "," in cell.text):
                raise cell.error(f"could be {by_point:g} or {by_comma:g}; set `decimal` to point or comma")
    return next(iter(whole.values()))


def read_whole_number(text: str) -> int | None:
    """In a count, 1.024 and 1,024 can only be a thousand and twenty-four."""
    numbers = [read_number(text, mark) for mark in _MARKS]
    return max((int(number) for number in numbers if number is not None and number.is_integer()), default=None)
