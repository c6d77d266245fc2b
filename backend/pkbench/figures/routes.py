from typing import Annotated

from fastapi import APIRouter, Query, Response

from pkbench.downloads import attachment, slug
from pkbench.figures.model import Figure
from pkbench.figures.pgfplots import pgfplots
from pkbench.figures.pivot import Pivot, pivot_figure

router = APIRouter(tags=["figures"])

_AXES = "Names of axes, with commas; empty for none"
Down = Annotated[str | None, Query(max_length=2000, description=f"What goes down the table. {_AXES}")]
Across = Annotated[str | None, Query(max_length=2000, description=f"What goes across it. {_AXES}")]
Intervals = Annotated[bool, Query(description="Whether each value has its 95% interval beside it")]


class PdfResponse(Response):
    media_type = "application/pdf"


class TexResponse(Response):
    media_type = "text/x-tex"


def names_in(listed: str | None) -> list[str] | None:
    return None if listed is None else [name for name in listed.split(",") if name]


@router.post("/figures/pdf", response_class=PdfResponse)
def draw_pdf(figure: Figure) -> PdfResponse:
    """A vector drawing with embedded TrueType fonts. Leave out the title and the caption to get the chart alone."""
    from pkbench.figures.drawing import pdf

    return PdfResponse(pdf(figure), headers=attachment(figure.title, "figure.pdf"))


@router.post("/figures/pgfplots", response_class=TexResponse)
def write_pgfplots(figure: Figure) -> TexResponse:
    """LaTeX to `\\input` into a paper that loads pgfplots. Its label is `fig:` and the title's words."""
    source = pgfplots(figure, f"fig:{slug(figure.title)}")
    return TexResponse(source, headers=attachment(figure.title, "figure.tex"))


@router.post("/figures/table")
def pivot_figure_table(figure: Figure, down: Down = None, across: Across = None, intervals: Intervals = True) -> Pivot:
    """A figure's values as a table. A plot's axes are `x`, `series` and `panel`; a heat map's `x`, `y` and `panel`."""
    return pivot_figure(figure, names_in(down), names_in(across), intervals)
