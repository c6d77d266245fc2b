"""The layout of NIST's CAVP response files: comments, `[sections]`, and paragraphs of `name = value`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pkbench.errors import BadInputError
from pkbench.known_answers.readers.record import Record, numbered_lines

_HEADING = re.compile(r"\[([ -~]{1,200})\]")
_FIELD = re.compile(r"([A-Za-z][\w ]{0,40})\s{0,40}=(.*)|(COUNT) (\d+)", re.ASCII)
# Names the appendix of FIPS 186 that made a section's keys, and starts no new section.
_SUBHEADING = re.compile(r"B\.\d")


@dataclass
class CavpSection:
    heading: str
    comments: str
    """The last block of comments before it. Nothing else tells some kinds of file apart."""
    records: list[Record] = field(default_factory=list)


def read_sections(text: str, path: Path) -> Iterator[CavpSection]:
    section: CavpSection | None = None
    record: Record | None = None
    comments: list[str] = []
    for number, line in numbered_lines(text):
        place = f"{path}: line {number}"
        if not line:
            record = None
        elif line.startswith("#"):
            comments.append(line)
        elif heading := _HEADING.fullmatch(line):
            record = None
            if not _SUBHEADING.match(heading[1]):
                if section:
                    yield section
                inherited = section.comments if section else ""
                header = "\n".join(comments)
                section = CavpSection(heading[1].strip(), header if not section or "CAVS" in header else inherited)
                comments = []
        elif not (pair := _FIELD.fullmatch(line)):
            raise BadInputError("must be `name = value`, a [section], a # comment or empty", place)
        elif section is None:
            raise BadInputError("comes before any section, such as [P-256,SHA-256]", place)
        else:
            name, value = (part.strip() for part in pair.groups() if part is not None)
            if record is None or name in record:
                section.records.append(record := Record(place))
            record.values[name], record.places[name] = value, place
    if section:
        yield section


def is_valid(record: Record) -> bool:
    """Whether a record's `Result` is P and not F. A reason may follow the letter."""
    if not (verdict := re.match(r"([PF])\b", record.text("Result"))):
        raise record.error("Result", "must start with P or F")
    return verdict[1] == "P"
