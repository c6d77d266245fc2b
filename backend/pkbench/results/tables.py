"""results.csv and samples.csv, as streams of text."""

import functools
import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Text, func, select
from sqlalchemy.orm import Session

from pkbench.experiments.models import Case, Experiment, Sample
from pkbench.results.rows import case_columns
from pkbench.results.schemas import LATER_RESULT_COLUMNS, LATER_SAMPLE_COLUMNS, CaseColumns, ResultRow, SampleOut
from pkbench.specs.parameters import Parameters

_ROWS_AT_ONCE = 1000
_FORMULA_STARTS = ("=", "+", "-", "@")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def results_csv(experiment: Experiment, rows: Iterable[ResultRow]) -> Iterator[str]:
    own = [name for name in ResultRow.model_fields if name not in CaseColumns.model_fields]
    imported = [name for metric in experiment.own_metrics for name in metric.columns]
    columns = _columns(experiment, [*own, *LATER_RESULT_COLUMNS, *imported])
    lines = itertools.chain([columns], (map(row.model_dump().get, columns) for row in rows))
    return (_text(map(_cell, line) for line in batch) for batch in itertools.batched(lines, _ROWS_AT_ONCE))


def samples_csv(db: Session, experiment: Experiment) -> Iterator[str]:
    """Every sample in the order of the runs, read through a server-side cursor so that memory stays flat."""
    cases = {
        case.id: {"case": case.number, "build": case.version or experiment.build_id, "error": case.error}
        | {"plugin_digest": case.plugin_digest}
        | case_columns(experiment, Parameters.model_validate(case).axes())
        for case in experiment.cases
    }
    own = [*SampleOut.model_fields, "case", "build", "error", "plugin_digest", *LATER_SAMPLE_COLUMNS]
    columns = _columns(experiment, own + [metric.name for metric in experiment.own_metrics])
    of_samples = [name for name in columns if not any(name in case for case in cases.values())]
    # Otherwise PostgreSQL sorts a large experiment's samples on disk.
    db.execute(select(func.set_config("work_mem", "64MB", True)))
    stored = [column for column in Sample.__table__.columns if column.name != "metrics"]
    samples = db.connection().execute(
        # As text, because pydantic parses JSON faster than the driver does.
        select(*stored, Sample.metrics.cast(Text).label("metrics"))
        .join(Case)
        .where(Case.experiment_id == experiment.id)
        .order_by(Sample.round, Sample.position, Case.number, func.array_position(Case.phases, Sample.phase))
        .execution_options(yield_per=_ROWS_AT_ONCE)
    )

    @functools.lru_cache(len(cases))
    def template(case_id: int, filled: tuple[str, ...]) -> str:
        cells = ("%s" if name in filled else _cell(cases[case_id].get(name)).replace("%", "%%") for name in columns)
        return _text([cells])

    def text_of(rows: Sequence[Sequence[Any]]) -> str:
        """These rows as CSV. Most cells are empty or the same for a whole case, so only the others are formatted."""
        values: dict[str, Sequence[Any]] = dict(zip(samples.keys(), zip(*rows, strict=True), strict=True))
        metrics = from_json(f"[{','.join(values.pop('metrics'))}]")
        values = {name: [one.get(name) for one in metrics] for name in set(columns) & set().union(*metrics)} | values
        filled = tuple(name for name in of_samples if name in values and values[name].count(None) < len(rows))
        templates = map(template, values["case_id"], itertools.repeat(filled))
        return "".join(map(operator.mod, templates, zip(*(_cells(values[name]) for name in filled), strict=True)))

    return itertools.chain([_text([map(_cell, columns)])], map(text_of, samples.partitions()))


def as_text_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would otherwise run it as a formula."""
    risky = text.lstrip("' \t\r\n").startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky else text


def _columns(experiment: Experiment, own: list[str]) -> list[str]:
    return list(dict.fromkeys([*CaseColumns.model_fields, *experiment.option_names, *own]))


def _text(rows: Iterable[Iterable[str]]) -> str:
    """Joins quoted cells into CSV lines. Most cells recur, and csv.writer would scan each again."""
    return "\r\n".join(map(",".join, rows)) + "\r\n"


def _cells(values: Sequence[object]) -> Iterable[str]:
    if set(map(type, values)) == {float}:
        return map("{:.15g}".format, values)
    return map({value: _cell(value) for value in set(values)}.__getitem__, values)


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return f"{value:.15g}"
        case bool():
            return "true" if value else "false"
        case str() | list():
            text = as_text_cell(value) if isinstance(value, str) else " ".join(value)
            return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
        case datetime():
            return value.isoformat()
    return str(value)
