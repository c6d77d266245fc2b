"""Responses that a browser saves as a file."""

import re
import unicodedata

from fastapi.responses import Response, StreamingResponse


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


class MarkdownResponse(Response):
    media_type = "text/markdown"


def slug(name: str) -> str:
    """A user's text as a name that is safe anywhere: only its letters and digits enter it."""
    ascii_name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", ascii_name.lower()))[:60] or "experiment"


def attachment(name: str, ending: str) -> dict[str, str]:
    """The header that names a download after a user's text."""
    return {"Content-Disposition": f'attachment; filename="{slug(name)}-{ending}"'}
