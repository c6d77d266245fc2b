"""Cuts what is too long for a page into pieces that fit."""

import itertools
import math
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pkbench.figures.model import Cell, HeatMap
from pkbench.figures.styles import shading

_LONGEST_LABEL = 160
# Characters that reorder the text around them, or that XML forbids.
_UNPRINTABLE = {*map(chr, (*range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFFFE, 0xFFFF))}


class Block(NamedTuple):
    """A part of one panel of a heat map."""

    title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: list[Cell]
    shades: list[str]


def in_even_batches[T](items: Collection[T], most: int) -> list[tuple[T, ...]]:
    return list(itertools.batched(items, math.ceil(len(items) / math.ceil(len(items) / most)))) if items else []


def blocks_of(heat_map: HeatMap, most_columns: int, most_rows: int = 16) -> Iterator[Block]:
    sides = in_even_batches(heat_map.down.values, most_rows), in_even_batches(heat_map.across.values, most_columns)
    shade = shading(heat_map)
    for panel in heat_map.panels:
        by_place = {(cell.row, cell.column): cell for cell in panel.cells}
        for rows, columns in itertools.product(*sides):
            if cells := [by_place[place] for place in itertools.product(rows, columns) if place in by_place]:
                yield Block(panel.title, rows, columns, cells, [shade(cell.value) for cell in cells])


def one_line(text: str) -> str:
    """The text without line breaks and other control characters."""
    kept = (" " if unicodedata.category(one) == "Cc" or one in _UNPRINTABLE else one for one in text)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def shortened(text: str, most: int = _LONGEST_LABEL) -> str:
    """The text on one line, cut in the middle if too long, since names of cases often differ only at their ends."""
    return one_line(text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 :]}")
