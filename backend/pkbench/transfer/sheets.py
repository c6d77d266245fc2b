"""A table from the bytes of a CSV file or a workbook, as people and spreadsheets save them."""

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
from pkbench.experiments.mapping import ColumnRole
from pkbench.specs.schema import unknown
from pkbench.transfer.cells import Column
from pkbench.transfer.layout import LINES_ABOVE_HEADER, TOO_MANY_ROWS, Row, columns_of, find_header
from pkbench.transfer.options import ImportOptions, Question

# With one column there is no separator, and a comma is part of a number. So the comma does not come first.
_SEPARATORS = ";\t,| "
_UNPACKED_BYTES = 8 * limits.IMPORT_CSV_BYTES
_INVISIBLE = re.compile(r"[\0\ufeff\u200b]|\x1b\[[0-9;]*m")
# Digits and their signs, as a Chinese or Japanese keyboard types them.
_FULL_WIDTH = re.compile("[\uff0b-\uff19]+")
# The apostrophe that keeps a spreadsheet from running a cell, as our own tables write it.
_FORMULA_GUARD = re.compile(r"^'(?=['\s]*[=+@-])")
_RULE = re.compile(r"[-=+:|` ]*|```\w+")


@dataclass(frozen=True)
class Harness:
    """What the reader of a harness's output knows, where for a table only titles and values can suggest it."""

    name: str
    # Each column's role, by title. None for a user's parameter, which is a setting unless it counts the workers.
    roles: dict[str, ColumnRole | None]
    notes: list[str]
    questions: list[Question]


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    # Whether a point between digits is surely a decimal point.
    points: bool
    # For a workbook, the name of this sheet and those of all its sheets.
    name: str | None = None
    names: list[str] = field(default_factory=list)
    harness: Harness | None = None

    @property
    def lines(self) -> list[int]:
        return self.columns[0].lines

    def in_rows(self, rows: Sequence[int]) -> Self:
        lines = [self.lines[row] for row in rows]
        return replace(self, columns=[column.in_rows(rows, lines) for column in self.columns])


def read_csv(data: bytes, options: ImportOptions) -> Sheet:
    text = decode_text(data)
    if re.search(r"[\0-\x08]{2}", text[:4096]):
        raise BadInputError("the file is neither text nor an .xlsx workbook")
    if text.count("\n") > 2 * limits.IMPORT_ROWS:
        raise TooLargeError(TOO_MANY_ROWS)
    top = "".join(itertools.islice(io.StringIO(text[: 2**17], newline=""), LINES_ABOVE_HEADER))
    separator = max(_SEPARATORS, key=lambda one: find_header(list(_split(top, one)), aligned=one == " ")[0])
    return Sheet(columns_of(_split(text, separator), aligned=separator == " "), points=separator in ", ")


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
            name for name, one in sheets.items() if any(map(any, one.iter_rows(1, LINES_ABOVE_HEADER, 1, 20, True)))
        )
        name = options.sheet or next(filled, next(iter(sheets)))
        if name not in sheets:
            raise BadInputError(unknown("sheet", name, sheets), "sheet")
        # Some programs record the sheet's extent wrongly, so it is not relied on.
        rows = sheets[name].iter_rows(1, 2**20, 1, limits.IMPORT_COLUMNS + 1, values_only=True)
        texts = ((line, list(map(_as_text, row))) for line, row in enumerate(rows, start=1) if any(row))
        return Sheet(columns_of(_cleaned(texts), open_ended=True), points=True, name=name, names=list(sheets))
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
    """The rows with cleaned cells, without empty rows, ruled lines and trailing empty cells."""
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
