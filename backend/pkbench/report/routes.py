import io
import zipfile
from typing import Annotated

import yaml
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse
from sqlalchemy.orm import Session

from pkbench.dependencies import Db, ThisServer
from pkbench.downloads import MarkdownResponse, attachment
from pkbench.experiments.dependencies import Stored
from pkbench.figures.pivot import Pivot
from pkbench.figures.routes import Across, Down, Intervals, TexResponse, names_in
from pkbench.report.contents import Report, report_of
from pkbench.report.document import latex_files
from pkbench.report.shown import Shown
from pkbench.report.tables import pivoted
from pkbench.report.view import LaidOut, Selected
from pkbench.results import tables
from pkbench.schema import Schema
from pkbench.specs.schema import Spec

router = APIRouter(tags=["results"])


class ZipResponse(Response):
    media_type = "application/zip"


class Link(Schema):
    url: str


@router.get("/experiments/{experiment_id}/link")
def get_link(experiment: Stored, server: ThisServer, request: Request) -> Link:
    """The experiment's page: under `PKBENCH_PUBLIC_URL` if the server has one, else where this request came to."""
    return Link(url=f"{server.settings.public_url or str(request.base_url).rstrip('/')}/experiments/{experiment.id}")


@router.get("/experiments/{experiment_id}/report.zip", response_class=ZipResponse)
def get_report(experiment: Stored, db: Db, selection: Selected, layout: LaidOut) -> ZipResponse:
    """`report.tex` for pdflatex, its figures and tables in `parts/`, both CSV files, the spec, and a paper's BibTeX.

    It takes the parameters of the dashboard's address. Among them, `only.AXIS=VALUE` is a filter.
    """
    shown = Shown(db, experiment, selection)
    report = report_of(shown, layout)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as archive:
        for name, text in (latex_files(report) | _data_files(db, shown, report)).items():
            archive.writestr(name, text)
    return ZipResponse(content.getvalue(), headers=attachment(experiment.name, "report.zip"))


@router.get("/experiments/{experiment_id}/report.html", response_class=HTMLResponse)
def get_report_html(experiment: Stored, db: Db, selection: Selected, layout: LaidOut) -> HTMLResponse:
    """The report and its data as one HTML file, which opens with no server and fetches nothing."""
    from pkbench.report.page import html

    shown = Shown(db, experiment, selection)
    report = report_of(shown, layout)
    page = html(report, experiment, _data_files(db, shown, report))
    return HTMLResponse(page, headers=attachment(experiment.name, "report.html"))


def _data_files(db: Session, shown: Shown, report: Report) -> dict[str, str]:
    experiment = shown.experiment
    files = {
        "results.csv": "".join(tables.results_csv(experiment, shown.every_row)),
        "samples.csv": "".join(tables.samples_csv(db, experiment)),
    }
    if experiment.spec:
        # Through the model, which restores the order of fields that the database does not keep.
        spec = Spec.parse(experiment.spec).model_dump(mode="json")
        files["spec.yaml"] = yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, default_flow_style=None)
    if report.paper:
        files["references.bib"] = report.paper.bibtex
    return files


@router.get("/experiments/{experiment_id}/table")
def get_table(
    experiment: Stored,
    db: Db,
    selection: Selected,
    down: Down = None,
    across: Across = None,
    intervals: Intervals = True,
) -> Pivot:
    """One measure, by default the time, with sizes down and implementations across. `only.AXIS=VALUE` is a filter."""
    return pivoted(Shown(db, experiment, selection), names_in(down), names_in(across), intervals=intervals)


_Pivoted = Annotated[Pivot, Depends(get_table)]


@router.get("/experiments/{experiment_id}/table.tex", response_class=TexResponse)
def get_table_tex(experiment: Stored, table: _Pivoted) -> TexResponse:
    """The pivoted table as LaTeX, for the packages array and booktabs."""
    return TexResponse(table.latex, headers=attachment(experiment.name, "table.tex"))


@router.get("/experiments/{experiment_id}/table.md", response_class=MarkdownResponse)
def get_table_md(experiment: Stored, table: _Pivoted) -> MarkdownResponse:
    """The pivoted table as Markdown."""
    return MarkdownResponse(table.markdown, headers=attachment(experiment.name, "table.md"))
