"""JSON and CSV as the harnesses write them, checked against a model."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from pkbench.errors import BadInputError

# What stands between a header's titles, also once a spreadsheet has saved the file.
SEPARATOR = r'"?[,;\t] ?"?'
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+([eE][+-]?\d+)?")


def validated[T: BaseModel](model: type[T], fields: Any, where: str = "") -> T:
    try:
        return model.model_validate(fields)
    except ValidationError as invalid:
        error = invalid.errors(include_input=False)[0]
        place = ".".join(str(part)[:40] for part in error["loc"])
        raise BadInputError(": ".join(filter(None, [where, place, error["msg"]]))) from None


def from_json[T: BaseModel](model: type[T], text: str, where: str = "") -> T:
    try:
        return validated(model, json.loads(text), where)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{where}{': ' * bool(where)}not one whole JSON document: {error}") from None


def csv_rows(text: str, header: re.Pattern[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its cells that are not empty by their titles. Files may have been joined."""
    starts = [found.start() for found in header.finditer(text)]
    if not starts:
        raise BadInputError("it has neither the harness's JSON nor the header of its CSV")
    above = text.count("\n", 0, starts[0])
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        table = text[start:end]
        separator = min(",;\t", key=lambda one: (table + one).index(one))
        reader = csv.reader(io.StringIO(table, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            titles = [title.strip() for title in next(reader)]
            for cells in reader:
                row = {title: cell.strip() for title, cell in zip(titles, cells, strict=False) if cell.strip()}
                yield f"line {above + reader.line_num}", row if separator == "," else _with_points(row)
        except csv.Error as error:
            raise BadInputError(f"line {above + reader.line_num}: {error}") from None
        above += table.count("\n")


def _with_points(row: dict[str, str]) -> dict[str, str]:
    """The row with decimal points. No harness groups digits, so a comma is a spreadsheet's decimal mark."""
    return {title: cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell for title, cell in row.items()}
