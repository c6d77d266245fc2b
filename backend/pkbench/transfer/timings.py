"""Experiments from a CSV of timings, ours or a user's own. Nothing in one was checked or interleaved by us."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal
from uuid import UUID, uuid5

from pkbench import limits
from pkbench.catalogue.schema import SCALING, Algorithm, Value
from pkbench.errors import BadInputError, TooLargeError
from pkbench.experiments.models import Status
from pkbench.specs.identity import identify
from pkbench.specs.parameters import Parameters
from pkbench.transfer.format import CaseRecord, ExperimentRecord, SampleRecord
from pkbench.transfer.sheets import Cell, DecimalMark, Sheet, read_number, read_numbers, read_sheet, read_whole_number
from pkbench.transfer.timing_columns import NANOSECONDS_IN, Columns, header_score, plain_name, read_header

type Unit = Literal["ns", "us", "ms", "s"]

# An import's id comes from its timings, so that importing them again adds nothing.
_ID_NAMESPACE = UUID("5f0c1f0e-6a55-4b4e-9a2b-706b62656e63")
_COUNTS = {"key_bits": 2**31 - 1, "message_length": 2**31 - 1, "processes": 2**24, "threads": 2**24}
_TOTALS = {"total", "totals", "grand total", "sum", "average", "mean"}
_WITH_UNIT = re.compile(r"(.*[0-9.,])\s*([^\W\d_]+)")


@dataclass
class _Case:
    axes: dict[str, Value]
    plugin_digest: str | None
    error: str | None = None
    # By phase: the round that the row names, and its time.
    times: dict[str, list[tuple[int, float]]] = field(default_factory=lambda: defaultdict(list))


def read_timings(
    text: str, algorithms: list[Algorithm], name: str | None, unit: Unit | None, decimal: DecimalMark | None
) -> tuple[list[ExperimentRecord], list[str]]:
    """The experiments, and notes on how the table was read."""
    if len(text) > limits.IMPORT_CSV_BYTES:
        raise TooLargeError(f"a CSV file may have up to {limits.IMPORT_CSV_BYTES} bytes")
    if "\0" in text:
        raise BadInputError("the file is neither a pkbench export nor CSV; from a spreadsheet, save it as CSV")
    sheet = read_sheet(text, header_score)
    if sheet is None:
        raise BadInputError("no header with a time column near the top; name one wall_ns, time_ms, seconds or the like")
    columns = read_header(sheet.header, sheet.header_line)
    # Our results.csv lists failed and unmeasured cases too.
    sheet.rows = [row for row in sheet.rows if row[columns.time].text or _text(row, columns, "rounds") != "0"]
    if not sheet.rows:
        raise BadInputError(f"there are no timings below the header on line {sheet.header_line}")
    _refuse_totals(sheet)
    _unify_letter_case(sheet, columns)
    notes = _set_aside_measures(sheet, columns)

    # Samples of different machines or builds are never pooled.
    groups: dict[tuple[str, ...], dict[str, _Case]] = defaultdict(dict)
    by_name = {algorithm.name: algorithm for algorithm in algorithms}
    for row, wall_ns in zip(sheet.rows, _times_ns(sheet, columns, unit, decimal), strict=True):
        axes = _axes(row, columns, by_name)
        group = groups[tuple(_text(row, columns, title) for title in ("experiment", "machine", "build"))]
        plugin_digest = _text(row, columns, "plugin_digest") or None
        case = group.setdefault(json.dumps(axes, sort_keys=True), _Case(axes, plugin_digest))
        if plugin_digest != case.plugin_digest:
            raise row[columns.known["plugin_digest"]].error("is another plug-in than that of the case's earlier rows")
        case.error = case.error or (row[columns.known["error"]].text if "error" in columns.known else None) or None
        round_ = read_whole_number(_text(row, columns, "round")) or 0
        case.times[_text(row, columns, "phase").lower() or "run"].append((round_, wall_ns))
    return [_experiment(source, cases, name, list(columns.others), by_name) for source, cases in groups.items()], notes


def _text(row: list[Cell], columns: Columns, meaning: str) -> str:
    return _short(row[columns.known[meaning]]) if meaning in columns.known else ""


def _short(cell: Cell) -> str:
    if len(cell.text) > limits.NAME_CHARACTERS:
        raise cell.error(f"is longer than {limits.NAME_CHARACTERS} characters")
    return cell.text


def _refuse_totals(sheet: Sheet) -> None:
    """A spreadsheet's last row often sums up the others. A name that no other row has gives it away."""
    *others, (last, *_) = sheet.rows
    if last.text.lower().rstrip(":") in _TOTALS and all(row[0].text != last.text for row in others):
        raise last.error("looks like a row of totals and not a timing; remove it")


def _unify_letter_case(sheet: Sheet, columns: Columns) -> None:
    """Names that differ only in case are one, as first spelled."""
    for position in (*columns.known.values(), *columns.others.values()):
        spellings: dict[str, str] = {}
        for row in sheet.rows:
            cell = row[position]
            if (spelled := spellings.setdefault(cell.text.casefold(), cell.text)) != cell.text:
                row[position] = cell._replace(text=spelled)


def _set_aside_measures(sheet: Sheet, columns: Columns) -> list[str]:
    """Another column tells cases apart, unless it holds fractions, which are results and not settings."""
    for name, position in list(columns.others.items()):
        texts = {row[position].text for row in sheet.rows}
        numbers = [text for text in texts if read_number(text, "point") or read_number(text, "comma")]
        if any(read_whole_number(text) is None for text in numbers):
            columns.ignored.append(sheet.header[columns.others.pop(name)])
    used = [name for name, position in columns.others.items() if any(row[position].text for row in sheet.rows)]
    notes = [f"The time is read from the column {sheet.header[columns.time]}."]
    notes += ["Each row is one timing, so medians get no intervals; samples.csv has all."] * ("rounds" in columns.known)
    notes += [f"These columns tell cases apart, as options: {', '.join(used)}."] if used else []
    return notes + ([f"These columns are ignored: {', '.join(columns.ignored)}."] if columns.ignored else [])


def _times_ns(sheet: Sheet, columns: Columns, unit: Unit | None, decimal: DecimalMark | None) -> list[float]:
    bare, scales = [], []
    for row in sheet.rows:
        cell = row[columns.time]
        split = _WITH_UNIT.fullmatch(cell.text[:100])
        named = plain_name(split[2] if split else _text(row, columns, "unit")) or columns.time_unit or unit
        if named is None:
            raise cell.error("has no unit; name the column like time_ms, or set `unit` to ns, us, ms or s")
        if named not in NANOSECONDS_IN:
            raise cell.error(f"has the unit {named!r}, which is not ns, us, ms or s")
        bare.append(cell._replace(text=split[1]) if split else cell)
        scales.append(NANOSECONDS_IN[named])
    times = [number * scale for number, scale in zip(read_numbers(bare, sheet.delimiter, decimal), scales, strict=True)]
    for cell, time in zip(bare, times, strict=True):
        if not 1e-3 <= time <= 1e20:
            raise cell.error("is not a time between a picosecond and a few thousand years")
    return times


def _axes(row: list[Cell], columns: Columns, algorithms: dict[str, Algorithm]) -> dict[str, Value]:
    named = _text(row, columns, "algorithm") or "imported"
    algorithm = algorithms.get(named.lower())
    axes: dict[str, Value] = {"algorithm": algorithm.name if algorithm else named, "processes": 1, "threads": 1}
    for name, most in _COUNTS.items():
        cell = row[columns.known[name]] if name in columns.known else None
        # An empty count of workers may be a merged cell, and taking it for 1 would pool different cases.
        if cell and (cell.text or name in axes):
            count = read_whole_number(cell.text)
            if count is None or not 1 <= count <= most:
                raise cell.error(f"is not a whole number from 1 to {most}")
            axes[name] = count
    values: dict[str, Value] = {name: _text(row, columns, name) for name in ("implementation", "curve")}
    values |= {name: _option(_short(row[position])) for name, position in columns.others.items()}
    for name, value in values.items():
        if value != "":
            axis = algorithm.axis(name) if algorithm else None
            spelled = axis.accept(value) if axis else None
            axes[name] = value if spelled is None else spelled
    return axes


def _option(text: str) -> Value:
    number = read_whole_number(text)
    return {"true": True, "false": False}.get(text.lower(), text if number is None or number > limits.SEED else number)


def _experiment(
    source: tuple[str, ...], found: dict[str, _Case], name: str | None, options: list[str], known: dict[str, Algorithm]
) -> ExperimentRecord:
    if len(found) > limits.CASES:
        raise TooLargeError(f"the table has {len(found)} cases, and the limit is {limits.CASES}")
    ordered = sorted(found, key=lambda spelled: _place(found[spelled].axes))
    numbers = {spelled: number for number, spelled in enumerate(ordered, start=1)}
    cases = [_case(found[spelled], number, numbers, known) for spelled, number in numbers.items()]
    rounds = max(sample.round for case in cases for sample in case.samples)
    if rounds > limits.ROUNDS:
        raise TooLargeError(f"a case has {rounds} timings in one phase, and the limit is {limits.ROUNDS}")
    own_name, machine, build = source
    timings = sorted((case.key, s.phase, f"{s.wall_ns:.12g}") for case in cases for s in case.samples)
    origin = "".join(f" {word} {text}" for word, text in (("on", machine), ("with build", build)) if text)
    return ExperimentRecord(
        id=uuid5(_ID_NAMESPACE, json.dumps([source, timings])),
        name=name or own_name or "Imported timings",
        notes=f"Imported from CSV; measured{origin}." if origin else "Imported from CSV.",
        algorithms=list(dict.fromkeys(case.algorithm for case in cases)),
        option_names=options,
        rounds=rounds,
        rounds_done=rounds,
        runs_done=rounds * len(cases),
        paired=False,
        status=Status.FINISHED,
        created_at=datetime.now(UTC),
        cases=cases,
    )


def _place(axes: dict[str, Value]) -> list[tuple[str, bool, Value]]:
    """Rows may come shuffled. In this order the workers vary fastest, as in a measured experiment."""
    names = sorted(axes, key=lambda name: name in ("processes", "threads"))
    return [(name, isinstance(axes[name], str), axes[name]) for name in names]


def _case(case: _Case, number: int, numbers: dict[str, int], known: dict[str, Algorithm]) -> CaseRecord:
    identity = identify(case.axes, known.get(str(case.axes["algorithm"])))
    parameters = Parameters.from_axes(case.axes)
    return CaseRecord(
        **parameters.model_dump(),
        number=number,
        key=identity.key,
        work_key=identity.work_key,
        baseline_number=numbers.get(json.dumps(identity.baseline, sort_keys=True)),
        phases=list(case.times),
        work_scale=parameters.workers if case.axes.get(SCALING) == "weak" else 1,
        error=case.error,
        plugin_digest=case.plugin_digest,
        # Rounds only keep the order here, so they are numbered afresh.
        samples=[
            SampleRecord(round=round_, phase=phase, wall_ns=wall_ns, verified=False)
            for phase, times in case.times.items()
            for round_, (_, wall_ns) in enumerate(sorted(times, key=lambda time: time[0]), start=1)
        ],
    )
