"""Rows that sum up others, such as the Average below each case's runs. They are no timings."""

import re

from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.transfer import titles
from pkbench.transfer.cells import is_number
from pkbench.transfer.roles import Roles

_TOTAL = re.compile(r"(grand )?totals?|sum|average|avg|mean|median")
_SPREAD = re.compile(r"min(imum)?|max(imum)?|st(andar)?d\.? ?(dev(iation)?)?|stdev|variance")


def summary_rows(roles: Roles) -> set[int]:
    """The rows that a word such as Average marks as summaries: among numbers, or in the last row alone."""
    columns = [column for column in roles.columns if column not in roles.having(Role.TIME)]
    rows = set()
    for column in columns:
        words = {text: text.lower().rstrip(":.") for text in column.values if not is_number(text)}
        totals = {text for text, word in words.items() if _TOTAL.fullmatch(word)}
        marks = totals | {text for text, word in words.items() if _SPREAD.fullmatch(word)}
        among_numbers = marks == words.keys() and (marks != column.values or "" in column.cells)
        role = roles.of.get(column.title)
        if role is Role.ROUND or (role is None and titles.ROUND.fullmatch(column.name)):
            # Beside numbered repeats, `warm-up` or the word for a mean in any language is none.
            marks = set(words) if len(column.values) - len(words) > 1 else marks if totals else set()
            rows |= {row for row, text in enumerate(column.cells) if text in marks}
        elif totals and among_numbers:
            rows |= {row for row, text in enumerate(column.cells) if text in marks}
        elif column is columns[0] and column.cells[-1] in totals and column.cells.count(column.cells[-1]) == 1:
            rows |= set() if titles.SETTINGS.get(column.name) == "phase" else {len(column.cells) - 1}
    return rows
