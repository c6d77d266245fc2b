"""Logs go to standard error: as text on a terminal, and otherwise as one JSON object a line, with `extra` as fields."""

import logging
import sys

from pythonjsonlogger.json import JsonFormatter

from pkbench.redaction import redact
from pkbench.settings import Settings

_OURS = ("pkbench", "pkbench_worker")


class _Redacting(logging.StreamHandler):  # type: ignore[type-arg]
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def start_logging(settings: Settings) -> None:
    handler = _Redacting()
    if sys.stderr.isatty():
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    else:
        names = {"levelname": "level", "name": "logger"}
        handler.setFormatter(JsonFormatter([*names, "message"], rename_fields=names, timestamp="time"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    for name in _OURS:
        logging.getLogger(name).setLevel(settings.log_level.upper())
