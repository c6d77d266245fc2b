"""The fields of one vector in a publisher's file, with errors that say where they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pkbench.errors import BadInputError

_HEX = re.compile("[0-9a-fA-F]*")


class NotKnownAnswersError(BadInputError):
    """A file of some other kind, as opposed to a faulty one. In a folder it is passed over."""


class SkippedError(Exception):
    """A sound vector that cannot be asked; the message says why."""


@dataclass
class Record:
    place: str
    values: dict[str, Any] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    """The place of each field that has a line of its own."""

    def __contains__(self, name: str) -> bool:
        return self.values.get(name) is not None

    def error(self, name: str, message: str) -> BadInputError:
        return BadInputError(f"{name} {message}", self.places.get(name, self.place))

    def get[T](self, name: str, kind: type[T], must_be: str) -> T:
        if name not in self:
            raise self.error(name, "is missing")
        if not isinstance(value := self.values[name], kind):
            raise self.error(name, f"must be {must_be}")
        return value

    def text(self, name: str) -> str:
        return self.get(name, str, "text")

    def flag(self, name: str) -> bool:
        return self.get(name, bool, "true or false")

    def one_of(self, name: str, *allowed: str) -> str:
        if (value := self.text(name)) not in allowed:
            raise self.error(name, f"must be one of {', '.join(allowed)}")
        return value

    def number(self, name: str) -> int:
        """A field as a hex number, with any number of leading zeros."""
        if not (digits := self.text(name)) or not _HEX.fullmatch(digits):
            raise self.error(name, "must be a number in hex digits")
        return int(digits, 16)

    def data(self, name: str, size: int | None = None) -> bytes:
        if len(digits := self.text(name)) % 2 or not _HEX.fullmatch(digits):
            raise self.error(name, "must be hex digits, in pairs")
        if size is not None and len(digits) != 2 * size:
            raise self.error(name, f"must have {size} bytes, not {len(digits) // 2}")
        return bytes.fromhex(digits)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The stripped lines, numbered as an editor numbers them."""
    return enumerate((line.strip() for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")), 1)


def starts_a_line(pattern: str, text: str) -> bool:
    start = re.compile(pattern)
    return any(start.match(line) for _, line in numbered_lines(text))
