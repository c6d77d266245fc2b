"""A table of text, and its forms for LaTeX and Markdown."""

import re
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from pkbench.figures.latex import Source, Templates, escape
from pkbench.figures.pieces import in_even_batches, one_line
from pkbench.schema import Schema

# In letters of \small: one column of a paper, the whole page, and the gap between two columns of a table.
_COLUMN, _PAGE, _GAP = 50, 104, 3
_WIDEST_NAME, _WIDEST_HEADING = 30, 16
# A longtable cannot go into a paper of two columns, so a float must fit a page.
_LINES_IN_FLOAT = 42
# What starts markup, a link, an emoji, a mention or a formula in CommonMark or at GitHub.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?!\d)", re.IGNORECASE)

_templates = Templates(Path(__file__).with_name("templates"))


class Table(Schema):
    caption: str
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool] = Field(description="For each column; the leading ones that are not name the rows")


class _Piece(NamedTuple):
    wide: bool
    columns: Source
    header: Source
    rows: list[Source]


def markdown(table: Table) -> str:
    """The table as Markdown, with padded columns so that the source reads as a table too."""
    lines = [[_as_markdown(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [min(max(3, *map(len, column)), 2 * _WIDEST_NAME) for column in zip(*lines, strict=True)]
    columns = list(zip(widths, table.numeric, strict=True))
    lines.insert(1, ["-" * (width - 1) + "-:"[numeric] for width, numeric in columns])
    padded = (
        (f"{cell:{'<>'[numeric]}{width}}" for cell, (width, numeric) in zip(line, columns, strict=True))
        for line in lines
    )
    return f"{_as_markdown(table.caption)}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in padded)


def _as_markdown(text: str) -> str:
    """Escapes text for Markdown. Angle brackets become entities, since some renderers ignore the backslash."""
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKUP.sub(lambda found: entities.get(found[0], f"\\{found[0]}"), one_line(text))


def booktabs(table: Table, label: str) -> Source:
    """The table as LaTeX floats, as many as it takes to fit pages. `label` is not escaped."""
    widths = [_width(table, column) for column in range(len(table.header))]
    naming = list(range(table.numeric.index(True) if any(table.numeric) else 1))
    groups: list[list[int]] = [[]]
    for column in range(len(naming), len(widths)):
        if groups[-1] and sum(widths[one] + _GAP for one in (*naming, *groups[-1], column)) > _PAGE + _GAP:
            groups.append([])
        groups[-1].append(column)
    pieces = [piece for group in groups for piece in _pieces(table, {one: widths[one] for one in naming + group})]
    return _templates.render("table", table=table, pieces=pieces, label=Source(label))


def _width(table: Table, column: int) -> int:
    """A column's width in letters. Headings and long names wrap, and numbers never do."""
    cells, heading = max((len(row[column]) for row in table.rows), default=0), table.header[column]
    longest_word = max(map(len, heading.split()), default=0)
    wrapped = max(longest_word, min(len(heading), _WIDEST_HEADING), len(heading) // 4)
    # The first column of words may be wide, and the others share what is left.
    widest = (
        _WIDEST_NAME if column == 0 else max(10, min(_WIDEST_HEADING + 2, 45 // max(1, table.numeric.count(False) - 1)))
    )
    return max(min(wrapped, _WIDEST_NAME), cells if table.numeric[column] else min(cells, widest))


def _pieces(table: Table, widths: dict[int, int]) -> list[_Piece]:
    def line(row: list[str]) -> Source:
        return Source(" & ".join(escape(row[column]) for column in widths))

    def specifier(column: int) -> str:
        numeric, width = table.numeric[column], widths[column]
        if all(len(row[column]) <= width for row in (table.header, *table.rows)):
            return "r" if numeric else "l"
        side, lines_up = ("left", "b") if numeric else ("right", "p")
        return rf">{{\ragged{side}\arraybackslash}}{lines_up}{{{width / 2 + 0.5}em}}"

    wide = sum(widths.values()) + _GAP * (len(widths) - 1) > _COLUMN
    tallest = max((-(-len(row[one]) // (widths[one] or 1)) for row in table.rows for one in widths), default=1)
    columns = Source("".join(map(specifier, widths)))
    return [
        _Piece(wide, columns, line(table.header), [line(row) for row in rows])
        for rows in in_even_batches(table.rows, max(1, _LINES_IN_FLOAT // max(tallest, 1)))
    ]
