"""The formats that can be imported."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from pkbench import limits
from pkbench.catalogue.schema import Algorithm
from pkbench.errors import TooLargeError
from pkbench.transfer.exports import export_parts
from pkbench.transfer.format import Part
from pkbench.transfer.options import ImportFormat, ImportOptions
from pkbench.transfer.sheets import Sheet, read_csv, read_xlsx
from pkbench.transfer.timings import TableReading

# A reader for another harness's output only has to make a sheet of it, and gets the mapping and the preview with that.
_READERS: dict[ImportFormat, Callable[[bytes, ImportOptions], Sheet]] = {
    ImportFormat.CSV: read_csv,
    ImportFormat.XLSX: read_xlsx,
}
_HEAD_BYTES = 1024
# Whatever the encoding, only spaces and a byte-order mark stand before an export's first brace.
_BEFORE_BRACE = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"


def read_file(
    chunks: Iterator[bytes], options: ImportOptions, algorithms: Iterable[Algorithm]
) -> TableReading | Iterator[Part]:
    head = _first(chunks, _HEAD_BYTES)
    whole = itertools.chain([head], chunks)
    chosen = options.format or _format_of(head)
    if chosen is ImportFormat.EXPORT:
        return export_parts(head, whole)
    if len(data := _first(whole, limits.IMPORT_CSV_BYTES)) > limits.IMPORT_CSV_BYTES:
        raise TooLargeError(f"a table's file may have up to {limits.IMPORT_CSV_BYTES} bytes")
    return TableReading(_READERS[chosen](data, options), options, algorithms)


def _first(chunks: Iterator[bytes], size: int) -> bytes:
    """Whole chunks, until there are more than this many bytes."""
    data = bytearray()
    while len(data) <= size and (chunk := next(chunks, b"")):
        data += chunk
    return bytes(data)


def _format_of(head: bytes) -> ImportFormat:
    if head.startswith(b"PK\3\4"):
        return ImportFormat.XLSX
    return ImportFormat.EXPORT if head.lstrip(_BEFORE_BRACE).startswith(b"{") else ImportFormat.CSV
