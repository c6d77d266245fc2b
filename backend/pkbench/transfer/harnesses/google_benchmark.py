"""Google Benchmark's JSON and CSV.

`real_time` is the threads' own wall times over their iterations. Before 1.9.0 the library also divided it by the number
of threads, which gives the time per iteration of all threads together. Later times are brought to that meaning.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from pkbench import limits
from pkbench.errors import BadInputError
from pkbench.grouping import grouped
from pkbench.specs.schema import shown
from pkbench.transfer import titles
from pkbench.transfer.harnesses.parsing import SEPARATOR, csv_rows, from_json, validated
from pkbench.transfer.harnesses.report import BENCHMARK, Report, Timing, first_few
from pkbench.transfer.options import ImportOptions, Question, ways
from pkbench.units import NANOSECONDS

_JSON = re.compile(r'\s*\{\s*"(context|benchmarks)"\s*:')
# A warning on standard error may stand before it on the same line.
_CSV = re.compile(r'(?<![\w,;\t"])"?' + SEPARATOR.join(("name", "iterations", "real_time", "cpu_time", "time_unit")))
# What the library appends to the function and its arguments, in its order.
_NAME = re.compile(
    r"(?P<own>.*?)(/min_time:[\d.]+)?(/min_warmup_time:[\d.]+)?(/iterations:(?P<iterations>\d{1,20}))?(/repeats:\d+)?"
    r"(?P<process>/process_time)?(/real_time|(?P<manual>/manual_time))?(?P<last>/threads:(?P<threads>[1-9]\d{0,8}))?",
    re.DOTALL,
)
_ARGUMENT = re.compile(r"/(\w+):([1-9]\d{0,8})(?=/|$)")
_NOT_COUNTERS = {"family_index", "per_family_instance_index", "repetitions", "repetition_index", "label"}


class _Row(BaseModel):
    model_config = ConfigDict(extra="allow")

    name: str
    run_name: str | None = None
    # CSV has neither this nor the threads.
    run_type: str | None = None
    aggregate_name: str | None = None
    threads: int | None = Field(None, ge=1)
    # The rows of a complexity fit have none.
    iterations: float | None = None
    real_time: float | None = None
    cpu_time: float | None = None
    time_unit: str = ""
    error_occurred: bool | None = None
    error_message: str = ""
    skipped: bool = False

    @property
    def is_skipped(self) -> bool:
        return self.skipped or (self.error_occurred is False and self.real_time is None)

    @property
    def is_timed(self) -> bool:
        return bool(self.iterations) and self.real_time is not None and not self.is_skipped

    def counters(self) -> dict[str, float]:
        numbers = {name: _number(value) for name, value in (self.model_extra or {}).items()}
        return {name: number for name, number in numbers.items() if number is not None and name not in _NOT_COUNTERS}


class _File(BaseModel):
    context: dict[str, Any] = {}
    benchmarks: list[_Row] = Field(max_length=limits.IMPORT_ROWS)


class _Name(NamedTuple):
    # The name without and with the parts that only say how long or how often it ran.
    short: str
    long: str
    workers: int
    # The threads that the library started. A benchmark may instead start its own, and count them in an argument.
    library_threads: int
    process_time: bool


def recognises(text: str, options: ImportOptions) -> bool:
    return bool(_JSON.match(text) or _CSV.search(text))


def read(text: str, options: ImportOptions) -> Report:
    file = from_json(_File, text) if text.lstrip().startswith("{") else _File(benchmarks=list(_from_csv(text)))
    report = Report()
    runs = _runs(file.benchmarks, report)
    names = _names(runs)
    per_thread = any(name.library_threads > 1 for name in names.values()) and _is_per_thread(file, options, report)
    for full, rows in runs.items():
        name = names[full]
        report.timings += (_timing(row, name, name.library_threads if per_thread else 1) for row in rows)
    if any(row.counters() for full, rows in runs.items() for row in rows if names[full].library_threads > 1):
        report.notes.append("Counters are as printed, and their rates over threads changed in 1.9.0 and in 1.9.5.")
    if file.context.get("library_build_type") == "debug":
        report.notes.append("The library was a debug build, which may slow the benchmarks.")
    return report


def _from_csv(text: str) -> Iterator[_Row]:
    for where, row in csv_rows(text, _CSV):
        # Other lines are the preamble of a further file, or what the benchmark printed.
        if row.get("time_unit") in NANOSECONDS or row.get("error_occurred", "").lower() in ("true", "false"):
            # A counter may have the name of a field that only JSON has.
            own = {f"{title} counter" if title in ("threads", "skipped") else title: row[title] for title in row}
            yield validated(_Row, own, where)
        elif _number(row.get("iterations")) and "cpu_time" in row and "time_unit" in row:
            raise BadInputError(f"{where}: {shown(row['time_unit'])} is not one of {', '.join(NANOSECONDS)}")


def _number(value: object) -> float | None:
    try:
        return float(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else None
    except (ValueError, OverflowError):
        return None


def _runs(rows: list[_Row], report: Report) -> dict[str, list[_Row]]:
    """Each benchmark's repetitions. Only where the file lacks them does one aggregate stand in, as one timing."""
    _mark_aggregates(rows)
    by_name = grouped((row for row in rows if row.error_occurred or row.is_timed), lambda row: row.run_name or row.name)
    runs = {}
    for name, own in by_name.items():
        kinds = ([row for row in own if _statistic(row) == kind] for kind in (None, "median", "mean"))
        if chosen := next(filter(None, kinds), None):
            runs[name] = chosen
    if summaries := [name for name, own in runs.items() if _statistic(own[0])]:
        report.notes.append(
            f"The file has only aggregates, so a median without an interval, of: {first_few(summaries)}."
        )
    if any(_statistic(row) for name, own in by_name.items() for row in own if name not in summaries):
        report.notes.append("Aggregate rows, such as the mean, are left out; the repetitions are the samples.")
    if skipped := [row.name for row in rows if row.is_skipped]:
        report.notes.append(f"Skipped benchmarks are left out: {first_few(skipped)}.")
    return runs


def _statistic(row: _Row) -> str | None:
    return (row.aggregate_name or "other") if row.run_type == "aggregate" else None


def _mark_aggregates(rows: list[_Row]) -> None:
    """Marks aggregate rows by their names, for CSV.

    A benchmark's name may end in _mean too, and an aggregate's in any word.
    """
    names = {row.name for row in rows}
    first, stem = None, ""
    for row in (row for row in rows if row.run_type is None):
        if row.name.endswith("_mean") and f"{row.name.removesuffix('_mean')}_stddev" in names:
            first, stem = row, row.name.removesuffix("_mean")
        # An aggregate has the number of repetitions in place of iterations.
        if first and row.name.startswith(f"{stem}_") and row.iterations == first.iterations:
            row.run_type, row.run_name, row.aggregate_name = "aggregate", stem, row.name.removeprefix(f"{stem}_")
        else:
            first = None


def _names(runs: dict[str, list[_Row]]) -> dict[str, _Name]:
    """Parses each benchmark's full name.

    An argument may be called threads or iterations too, and the counted iterations often tell which is meant.
    """
    families: dict[str, list[tuple[int, _Row]]] = defaultdict(list)
    parts = {full: found for full in runs if (found := _NAME.fullmatch(full))}
    for full, found in parts.items():
        families[found["own"]] += ((int(found["threads"] or 1), row) for row in _repetitions(runs[full]))
    # Each of the library's threads does the same number.
    even = {own: all((row.iterations or 0) % count == 0 for count, row in rows) for own, rows in families.items()}
    names = {}
    for full, found in parts.items():
        named = int(found["threads"] or 1)
        threads = runs[full][0].threads or (named if even[found["own"]] else 1)
        long = full.removesuffix(found["last"] or "") if named == threads else full
        short = found["own"] + (found["manual"] or "") + (found["last"] or "") * (named != threads)
        fixed = int(found["iterations"] or 0) * threads
        if fixed and any(row.iterations != fixed for row in _repetitions(runs[full])):
            short = long
        workers = threads
        # Beside the library's own /threads:1, such an argument stays in the name, as it does beside /threads:2.
        if (not found["last"] or named != threads) and (argument := _counting_argument(short)):
            workers = int(argument[2])
            short, long = (name.replace(argument[0], "", 1) for name in (short, long))
        names[full] = _Name(short, long, workers, threads, bool(found["process"]))
    # Two benchmarks that differ only in what was taken out must stay two.
    longs = defaultdict(set)
    for name in names.values():
        longs[name.short].add(name.long)
    return {full: one._replace(short=one.long) if len(longs[one.short]) > 1 else one for full, one in names.items()}


def _repetitions(rows: Iterable[_Row]) -> Iterator[_Row]:
    return (row for row in rows if not _statistic(row) and not row.error_occurred)


def _counting_argument(name: str) -> re.Match[str] | None:
    return next((one for one in _ARGUMENT.finditer(name) if titles.THREADS.fullmatch(one[1].lower())), None)


def _is_per_thread(file: _File, options: ImportOptions, report: Report) -> bool:
    """Whether the times are those of 1.9.0 or later."""
    written, said = _written_by_later(file.context), options.library_version
    later = written if said is None else tuple(map(int, said.removeprefix("v").split("."))) >= (1, 9)
    if later is None:
        problem = (
            "real_time of several threads changed its meaning in Google Benchmark 1.9, and the file names no release"
        )
        report.questions.append(Question(problem=problem, ways=ways("library_version", "1.8", "1.9")))
    elif written not in (None, later):
        raise BadInputError(f"the file is from {'1.9 or later' if written else 'before 1.9'}", "library_version")
    else:
        how = "from 1.9 on it is divided by the threads" if later else "before 1.9 it is that already"
        report.notes.append(f"The time is real_time per iteration of all threads together; {how}.")
    return bool(later)


def _written_by_later(context: dict[str, Any]) -> bool | None:
    if "library_version" not in context:
        # The version and the schema's number both came with 1.8.4.
        return False if "library_build_type" in context and "json_schema_version" not in context else None
    # It comes from git describe, so it may also be empty, or a commit between 1.8.5 and 1.9.0.
    version = str(context["library_version"])
    if re.match(r"v?1\.(9|[1-9]\d)\.\d", version):
        return True
    return False if re.fullmatch(r"v?1\.8\.([34](-.*)?|5(-dirty)?)", version) else None


def _timing(row: _Row, name: _Name, divisor: int) -> Timing:
    timing = Timing({BENCHMARK: name.short}, None, threads={"threads": name.workers})
    if row.error_occurred:
        timing.error = row.error_message or "It failed."
        return timing
    if (scale := NANOSECONDS.get(row.time_unit)) is None:
        raise BadInputError(f"{shown(row.name)} has the unit {shown(row.time_unit)}, not {', '.join(NANOSECONDS)}")
    timing.wall_ns = (row.real_time or 0) * scale / divisor
    if row.cpu_time is not None:
        # With process_time every thread counts the whole process, and that correction went in 1.9 too.
        timing.metrics["cpu_time (ns)"] = row.cpu_time * scale / (divisor if name.process_time else 1)
    timing.metrics |= row.counters()
    return timing
