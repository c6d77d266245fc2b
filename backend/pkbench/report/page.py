"""report.html: one file that has no script and fetches nothing. Importing this loads ReportLab."""

import base64
import gzip
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from pkbench import __version__
from pkbench.experiments.models import Experiment
from pkbench.figures.drawing import svg
from pkbench.figures.model import Figure
from pkbench.figures.pieces import one_line
from pkbench.report.contents import Report
from pkbench.units import format_bytes

# Larger files are compressed, so that the page can still be mailed.
_PLAIN_BYTES = 1024 * 1024

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: one_line(value) if type(value) is str else value,
)
_templates.filters["svg"] = lambda figure: Markup(svg(figure))
_templates.tests["figure"] = lambda part: isinstance(part, Figure)


class _Download(NamedTuple):
    name: str
    size: str
    address: Markup


def html(report: Report, experiment: Experiment, data: Mapping[str, str]) -> str:
    """The report as one page. `data` holds the files to download from it, by their names."""
    downloads = [_download(name, text.encode()) for name, text in data.items()]
    values = {"report": report, "experiment": experiment, "downloads": downloads, "version": __version__}
    return _templates.get_template("report.html.j2").render(values) + "\n"


def _download(name: str, content: bytes) -> _Download:
    media_type = "text/csv" if name.endswith(".csv") else "text/plain"
    if len(content) > _PLAIN_BYTES:
        name, media_type, content = f"{name}.gz", "application/gzip", gzip.compress(content, 2, mtime=0)
    address = Markup(f"data:{media_type};base64,{base64.b64encode(content).decode()}")
    return _Download(name, format_bytes(len(content)), address)
