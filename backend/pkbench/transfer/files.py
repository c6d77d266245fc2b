"""The formats that can be imported."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Protocol

from pkbench import limits
from pkbench.catalogue.schema import Algorithm
from pkbench.documents import decode_text
from pkbench.errors import BadInputError, TooLargeError
from pkbench.transfer.exports import export_parts
from pkbench.transfer.format import Part
from pkbench.transfer.harnesses import go, google_benchmark, hyperfine, openssl_speed
from pkbench.transfer.harnesses.report import Report
from pkbench.transfer.options import FORMATS, ImportFormat, ImportOptions
from pkbench.transfer.sheets import Sheet, read_csv, read_xlsx
from pkbench.transfer.timings import TableReading


class _Reader(Protocol):
    def recognises(self, text: str, options: ImportOptions) -> bool: ...

    def read(self, text: str, options: ImportOptions) -> Report: ...


_HARNESSES: dict[ImportFormat, _Reader] = {
    ImportFormat.HYPERFINE: hyperfine,
    ImportFormat.GOOGLE_BENCHMARK: google_benchmark,
    ImportFormat.GO: go,
    ImportFormat.OPENSSL_SPEED: openssl_speed,
}
_HEAD_BYTES = 1024
_EXPORT_KEY = re.compile(r'"(pkbench-export|experiments)"')
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
# Options that label imported timings. An export brings its own labels, and refuses these.
_LABELS = ("commit", "commit_subject", "committed_at", "branch", "ci_url", "program", "machine")


def read_file(
    chunks: Iterator[bytes], options: ImportOptions, algorithms: Iterable[Algorithm]
) -> TableReading | Iterator[Part]:
    head = _first(chunks, _HEAD_BYTES)
    whole = itertools.chain([head], chunks)
    start = _plain(head[:_HEAD_BYTES].decode(json.detect_encoding(head), errors="ignore"))
    # Only an export may be too large to hold, so it must be known by its start.
    is_other_json = start.lstrip().startswith("{") and not _harness_of(start, options)
    if options.format is ImportFormat.EXPORT or (options.format is None and is_other_json):
        return _export(head, whole, options, claimed=bool(_EXPORT_KEY.search(start)))
    if len(data := _first(whole, limits.IMPORT_CSV_BYTES)) > limits.IMPORT_CSV_BYTES:
        raise TooLargeError(f"a file of timings may have up to {limits.IMPORT_CSV_BYTES} bytes")
    return TableReading(_sheet(data, options), options, algorithms)


def _first(chunks: Iterator[bytes], size: int) -> bytes:
    """Reads whole chunks until there are more than `size` bytes, or no more chunks."""
    data = bytearray()
    while len(data) <= size and (chunk := next(chunks, b"")):
        data += chunk
    return bytes(data)


def _export(head: bytes, chunks: Iterable[bytes], options: ImportOptions, *, claimed: bool) -> Iterator[Part]:
    """The parts of an export. Unless the file has `claimed` to be one, an error also lists the other formats."""
    if claimed and (label := next((name for name in _LABELS if getattr(options, name)), None)):
        raise BadInputError("an export's experiments are stored as they are, so this cannot be given", label)
    try:
        yield from export_parts(head, chunks)
    except BadInputError as error:
        raise error if claimed else _with_formats(error) from None


def _sheet(data: bytes, options: ImportOptions) -> Sheet:
    chosen = options.format or (ImportFormat.XLSX if data.startswith(b"PK\3\4") else None)
    text = "" if chosen in (ImportFormat.XLSX, ImportFormat.CSV) else _plain(decode_text(data))
    chosen = chosen or _harness_of(text, options)
    try:
        if chosen in _HARNESSES:
            report = _HARNESSES[chosen].read(text, options)
            # Every harness ends its lines, but pasting may drop the last line break.
            if not text.endswith(("\n", "}")):
                report.notes.append("The last line has no line break; check that the file was not cut short.")
            return report.sheet(chosen.value)
        return (read_xlsx if chosen is ImportFormat.XLSX else read_csv)(data, options)
    except BadInputError as error:
        if error.field or isinstance(error, TooLargeError):
            raise
        raise _with_formats(error, chosen) from None


def _harness_of(text: str, options: ImportOptions) -> ImportFormat | None:
    return next((name for name, reader in _HARNESSES.items() if reader.recognises(text, options)), None)


def _plain(text: str) -> str:
    """The text without colour codes, byte-order marks and carriage returns."""
    return re.sub(r"\r+\n?", "\n", _COLOURS.sub("", text.replace("\ufeff", "")))


def _with_formats(error: BadInputError, tried: ImportFormat | None = None) -> BadInputError:
    reading = f"read as {tried}: " * (tried in _HARNESSES)
    return type(error)(f"{reading}{error}\n{FORMATS}.")
