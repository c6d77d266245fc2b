"""Numbers as programs print them: with exponents, either decimal mark, and digits in groups."""

from decimal import Decimal
from typing import Literal

import regex

type Mark = Literal["point", "comma"]

# Fortran writes D or Q for E.
EXPONENT = r"(?:[eEdDqQ][+-]?\d{1,4})"
PLAIN = rf"(?:\d+(?:\.\d*)?{EXPONENT}|\d*\.\d+{EXPONENT}?|\d+)"
_SPACED = r"[1-9]\d{0,2}(?:['\u2019_ \u00a0\u2009\u202f]\d{3})+"
# The second form is India's.
_COMMAS = r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}"
_DOTS = r"[1-9]\d{0,2}(?:\.\d{3})+"
_FORMS: dict[Mark, str] = {
    "point": rf"(?:{_COMMAS}|{_SPACED})(?:\.\d+)?|{PLAIN}",
    "comma": rf"(?:{_DOTS}|{_SPACED})(?:,\d+)?|\d+(?:,\d+)?{EXPONENT}?",
}
NUMBER = rf"(?:{_FORMS['point']}|{_FORMS['comma']})"
_SYMBOLS: dict[Mark, str] = {"point": ".", "comma": ","}


class UnreadableError(ValueError):
    """Its message goes on from the text that could not be read, as in "is not a number"."""


def read_number(text: str, decimal: Mark | None = None) -> Decimal:
    """Unless `decimal` says otherwise, 1.234 has a decimal point, as in every programming language."""
    digits = text[1:] if text.startswith(("+", "-")) else text
    marks = [mark for mark, form in _FORMS.items() if decimal in (None, mark) and regex.fullmatch(form, digits)]
    if not marks:
        raise UnreadableError(f"is not a number with a decimal {decimal}" if decimal else "is not a number")
    if len(marks) > 1 and "," in digits:
        either = f"may be {digits.replace(',', '')} or {digits.replace(',', '.')}"
        raise UnreadableError(f"{either}; beside the pattern, write decimal: point for the first or decimal: comma")
    symbol = _SYMBOLS[marks[0]]
    ungrouped = regex.sub(rf"[^\d{symbol}eEdDqQ+-]", "", text)
    return Decimal(regex.sub("[dDqQ]", "e", ungrouped).replace(symbol, "."))
