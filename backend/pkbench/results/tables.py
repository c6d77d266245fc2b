"""results.csv and samples.csv, as streams of text."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pkbench.experiments.models import Case, Experiment, Sample
from pkbench.results.rows import case_columns
from pkbench.results.schemas import LATER_RESULT_COLUMNS, LATER_SAMPLE_COLUMNS, CaseColumns, ResultRow, SampleOut
from pkbench.specs.parameters import Parameters

_ROWS_AT_ONCE = 1000
_FORMULA_STARTS = ("=", "+", "-", "@")


def results_csv(experiment: Experiment, rows: Iterable[ResultRow]) -> Iterator[str]:
    own = [name for name in ResultRow.model_fields if name not in CaseColumns.model_fields]
    imported = [name for metric in experiment.own_metrics for name in metric.columns]
    return _write(experiment, [*own, *LATER_RESULT_COLUMNS, *imported], (row.model_dump() for row in rows))


def samples_csv(db: Session, experiment: Experiment) -> Iterator[str]:
    """In the order of the runs, read through a server-side cursor so that memory stays flat."""
    cases = {
        case.id: {"case": case.number, "build": case.version or experiment.build_id, "error": case.error}
        | {"plugin_digest": case.plugin_digest}
        | case_columns(experiment, Parameters.model_validate(case).axes())
        for case in experiment.cases
    }
    samples = db.execute(
        select(*Sample.__table__.columns)
        .join(Case)
        .where(Case.experiment_id == experiment.id)
        .order_by(Sample.round, Sample.position, Case.number, func.array_position(Case.phases, Sample.phase))
        .execution_options(yield_per=_ROWS_AT_ONCE)
    ).mappings()
    own = [*SampleOut.model_fields, "case", "build", "error", "plugin_digest", *LATER_SAMPLE_COLUMNS]
    own += [metric.name for metric in experiment.own_metrics]
    return _write(experiment, own, ({**sample["metrics"], **sample, **cases[sample["case_id"]]} for sample in samples))


def as_text_cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    risky = text.lstrip("' \t\r\n").startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky else text


def _write(experiment: Experiment, own_columns: list[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    columns = list(dict.fromkeys([*CaseColumns.model_fields, *experiment.option_names, *own_columns]))
    lines = itertools.chain([dict(zip(columns, columns, strict=True))], rows)
    for batch in itertools.batched(lines, _ROWS_AT_ONCE):
        text = io.StringIO()
        csv.writer(text).writerows([_cell(row.get(name)) for name in columns] for row in batch)
        yield text.getvalue()


def _cell(value: object) -> object:
    match value:
        case str():
            return as_text_cell(value)
        case bool():
            return "true" if value else "false"
        case float():
            return f"{value:.15g}"
        case list():
            return " ".join(value)
        case datetime():
            return value.isoformat()
    return value
