"""A table from a file as people and spreadsheets save it, with titles above it and remarks among its rows."""

import csv
import datetime
import io
import itertools
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from pkbench import limits
from pkbench.documents import decode_text
from pkbench.errors import BadInputError, TooLargeError
from pkbench.specs.schema import unknown
from pkbench.transfer import titles
from pkbench.transfer.cells import Column, is_nothing, is_number
from pkbench.transfer.options import ImportOptions

type Row = tuple[int, list[str]]

# The title of the column that holds the heading above each row, if headings part the table.
_SECTION = "section"
# The title of the column that counts how often the header has stood above each row, if it is repeated.
PART = "part of the file"

# With one column there is no separator, and a comma is part of a number. So the comma does not come first.
_SEPARATORS = ";\t,| "
_LINES_ABOVE_HEADER = 50
_UNPACKED_BYTES = 8 * limits.IMPORT_CSV_BYTES
_INVISIBLE = re.compile(r"[\0\ufeff\u200b]|\x1b\[[0-9;]*m")
# Digits and their signs, as a Chinese or Japanese keyboard types them.
_FULL_WIDTH = re.compile("[\uff0b-\uff19]+")
# The apostrophe that keeps a spreadsheet from running a cell, as our own tables write it.
_FORMULA_GUARD = re.compile(r"^'(?=['\s]*[=+@-])")
_RULE = re.compile(r"[-=+:|` ]*|```\w+")
_TOO_MANY_ROWS = f"the table has more than {limits.IMPORT_ROWS} rows"


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    # Whether a point between digits is surely a decimal point.
    points: bool
    # A workbook's sheet, and all that it has.
    name: str | None = None
    names: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[int]:
        return self.columns[0].lines

    def in_rows(self, rows: Sequence[int]) -> Self:
        lines = [self.lines[row] for row in rows]
        return replace(self, columns=[column.in_rows(rows, lines) for column in self.columns])


def read_csv(data: bytes, options: ImportOptions) -> Sheet:
    text = decode_text(data)
    if re.search(r"[\0-\x08]{2}", text[:4096]):
        raise BadInputError("the file is neither a pkbench export, nor CSV, nor an .xlsx workbook")
    if text.count("\n") > 2 * limits.IMPORT_ROWS:
        raise TooLargeError(_TOO_MANY_ROWS)
    top = "".join(itertools.islice(io.StringIO(text[: 2**17], newline=""), _LINES_ABOVE_HEADER))
    separator = max(_SEPARATORS, key=lambda one: _header(list(_split(top, one)), aligned=one == " ")[0])
    return Sheet(_columns(_split(text, separator), aligned=separator == " "), points=separator in ", ")


def _split(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        yield from _cleaned((reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        raise BadInputError(f"line {reader.line_num}: {error}; is a quotation mark left open?") from None


def read_xlsx(data: bytes, options: ImportOptions) -> Sheet:
    # Slow to load, and seldom needed.
    import openpyxl

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _UNPACKED_BYTES:
            raise TooLargeError(f"the workbook unpacks to more than {_UNPACKED_BYTES} bytes")
        sheets = {one.title: one for one in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)}
        filled = (
            name for name, one in sheets.items() if any(map(any, one.iter_rows(1, _LINES_ABOVE_HEADER, 1, 20, True)))
        )
        name = options.sheet or next(filled, next(iter(sheets)))
        if name not in sheets:
            raise BadInputError(unknown("sheet", name, sheets), "sheet")
        # Some programs record the sheet's extent wrongly, so it is not relied on.
        rows = sheets[name].iter_rows(1, 2**20, 1, limits.IMPORT_COLUMNS + 1, values_only=True)
        texts = ((line, list(map(_as_text, row))) for line, row in enumerate(rows, start=1) if any(row))
        return Sheet(_columns(_cleaned(texts), open_ended=True), points=True, name=name, names=list(sheets))
    except BadInputError:
        raise
    except Exception as error:
        # openpyxl has no error of its own for a damaged file.
        raise BadInputError(f"the file cannot be read as an .xlsx workbook: {str(error)[:200]}") from None


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return f"{value:.15g}"
        case datetime.timedelta():
            return f"{value.total_seconds():f} s"
    return str(value)


def _cleaned(rows: Iterable[Row]) -> Iterator[Row]:
    """Without empty rows and ruled lines, and without empty cells at a row's end."""
    for line, raw in rows:
        cells = [cell and _clean(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if not all(map(_RULE.fullmatch, cells)):
            yield line, cells


def _clean(cell: str) -> str:
    if not (cell.isascii() and cell.isprintable()):
        cell = re.sub("[\u00a0\u2009\u202f]", " ", _INVISIBLE.sub("", unicodedata.normalize("NFC", cell)))
        cell = _FULL_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), cell)
    cell = cell.strip()
    # ="0012" is how some programs stop a spreadsheet from reformatting a value.
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return _FORMULA_GUARD.sub("", cell) if cell.startswith("'") else cell


def _header(rows: list[Row], *, aligned: bool) -> tuple[tuple[int, ...], int, list[str]]:
    """The row that is most like a header, with its score and place. `aligned` cells are parted by spaces."""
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
        found.append(((has_data, times + workers, len(names)), place, cells))
    return max(found, key=lambda one: one[0], default=((), 0, []))


def _is_heading(cells: list[str], width: int) -> bool:
    """Whether the row is a lone text or a comment, in a table of this many columns."""
    return len(cells) == 1 and (width > 1 or cells[0].startswith("#")) and not is_number(cells[0])


def _with_unit(title: str, unit: str) -> str:
    said = is_nothing(unit) or titles.plain_name(title).endswith(f"_{titles.plain_name(unit)}")
    return title if said else f"{title} {unit}".strip()


def _columns(rows: Iterator[Row], *, aligned: bool = False, open_ended: bool = False) -> list[Column]:
    """In a file that is not `open_ended`, a cell beyond the header means that the row was split wrongly."""
    top = list(itertools.islice(rows, _LINES_ABOVE_HEADER))
    if not top:
        raise BadInputError("the file has no header and no rows")
    score, place, header = _header(top, aligned=aligned)
    repeated, start = [top[place][1]], place + 1
    if len(header) > limits.IMPORT_COLUMNS:
        raise TooLargeError(f"line {top[place][0]}: the table has more than {limits.IMPORT_COLUMNS} columns")
    if not score[-1]:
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
            raise TooLargeError(_TOO_MANY_ROWS)
    if not body:
        raise BadInputError(f"there are no timings below the header on line {top[place][0]}")

    listed = [(title, [row[at] if at < len(row) else "" for row in body]) for at, title in enumerate(header)]
    listed += [(title, cells) for title, cells in ((_SECTION, headings), (PART, parts)) if len(set(cells)) > 1][:1]
    columns: dict[str, Column] = {}
    for number, (title, cells) in enumerate(listed, start=1):
        if title or any(cells):
            title = " ".join(title.split())[:100]
            aside = number > len(header) or (not title and any(header))
            while not title or title in columns:
                title = f"{title} column {number}".strip()
            columns[title] = Column(title, cells, lines, _above(cells, lines), aside)
    return list(columns.values())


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


def _above(cells: list[str], lines: list[int]) -> dict[int, str]:
    found, last = {}, ""
    for line, text in zip(lines, cells, strict=True):
        if (last := text or last) and not text:
            found[line] = last
    return found
