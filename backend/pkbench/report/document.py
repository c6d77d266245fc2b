"""report.tex, and each of its figures and tables as a file."""

from collections.abc import Iterator
from pathlib import Path

from pkbench.figures.latex import Source, Templates
from pkbench.figures.model import Figure
from pkbench.figures.pgfplots import pgfplots
from pkbench.figures.pieces import in_even_batches
from pkbench.figures.tables import booktabs
from pkbench.report.contents import Report, Section

_ROWS_IN_TABLE = 16

_templates = Templates(Path(__file__).with_name("templates"))


def latex_files(report: Report) -> dict[str, str]:
    preamble = _templates.render("preamble")
    sections = [(section, dict(_parts(section))) for section in report.sections]
    parts = {"preamble": preamble} | {key: part for _, own in sections for key, part in own.items()}
    whole = _templates.render("report", preamble=preamble, name=report.name, sections=sections)
    return {"report.tex": whole} | {f"parts/{key}.tex": part for key, part in parts.items()}


def _parts(section: Section) -> Iterator[tuple[str, Source]]:
    for key, part in section.parts.items():
        if isinstance(part, Figure):
            yield key, pgfplots(part, key)
            continue
        batches = in_even_batches(part.rows, _ROWS_IN_TABLE)
        for place, rows in enumerate(batches, start=1):
            caption = part.caption + f" Part {place} of {len(batches)}." * (len(batches) > 1)
            yield (
                f"{key}-{place}",
                booktabs(part.model_copy(update={"rows": rows, "caption": caption}), f"{key}-{place}"),
            )
