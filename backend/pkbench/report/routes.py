import io
import zipfile

import yaml
from fastapi import APIRouter, Response

from pkbench.dependencies import Db
from pkbench.downloads import attachment
from pkbench.experiments.dependencies import Stored
from pkbench.papers.presets import all_presets
from pkbench.report.document import report_files
from pkbench.results import tables
from pkbench.results.references import OWN
from pkbench.results.routes import Reference
from pkbench.results.rows import result_rows
from pkbench.results.series import Measured
from pkbench.specs.schema import Spec

router = APIRouter(tags=["results"])


class ZipResponse(Response):
    media_type = "application/zip"


@router.get("/experiments/{experiment_id}/report.zip", response_class=ZipResponse)
def get_report(experiment: Stored, db: Db, reference: Reference = OWN) -> ZipResponse:
    """`report.tex` for pdflatex, its figures and tables in `parts/`, both CSV files, the spec, and a paper's BibTeX."""
    rows = result_rows(Measured.load(db, experiment), reference)
    preset = all_presets().get(experiment.preset or "")
    paper = preset.paper if preset else None
    files = report_files(experiment, rows, reference, paper) | {
        "results.csv": "".join(tables.results_csv(experiment, rows)),
        "samples.csv": "".join(tables.samples_csv(db, experiment)),
    }
    if experiment.spec:
        # Through the model, which restores the order of fields that the database does not keep.
        spec = Spec.parse(experiment.spec).model_dump(mode="json")
        files["spec.yaml"] = yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, default_flow_style=None)
    if paper:
        files["references.bib"] = paper.bibtex
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return ZipResponse(content.getvalue(), headers=attachment(experiment.name, "report.zip"))
