"""hyperfine's --export-json, which has every run, and --export-csv and --export-markdown, which have a summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from pkbench import limits
from pkbench.errors import BadInputError
from pkbench.transfer.harnesses.parsing import SEPARATOR, csv_rows, from_json, validated
from pkbench.transfer.harnesses.report import BENCHMARK, Report, Timing, first_few, number_duplicates
from pkbench.transfer.options import ImportOptions

_JSON = re.compile(r'\s*\{\s*"results"\s*:')
_TITLES = SEPARATOR.join(("command", "mean", "stddev", "median", "user", "system", "min", "max"))
_CSV = re.compile(rf'^"?{_TITLES}(?="?[,;\t ]*$|{SEPARATOR}parameter_)', re.MULTILINE)
_MARKDOWN = re.compile(r"^\| Command \| Mean \[(s|ms|µs)\] \| Min ", re.MULTILINE)
_MARKDOWN_ROW = re.compile(r"\| `(.*)` \| (\d+\.\d+)[ ±|][ \d.±|]*")
# The name of a summary row that a spreadsheet added.
_ADDED_ROW = re.compile(r"(grand )?totals?:?|average:?", re.IGNORECASE)
_SECONDS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6}
# Bounds the search for a command's template, at many times what any real scan needs.
_TEMPLATE_STEPS = 20_000

Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Result(BaseModel):
    command: str
    mean: Seconds
    median: Seconds | None = None
    user: Seconds | None = None
    system: Seconds | None = None
    times: list[Seconds] | None = None
    memory_usage_byte: list[int] | None = None
    # Null for a run that a signal ended.
    exit_codes: list[int | None] = []
    parameters: dict[str, str] = {}

    @property
    def seconds(self) -> list[float]:
        return self.times or [self.mean if self.median is None else self.median]


class _Export(BaseModel):
    results: list[_Result] = Field(max_length=limits.CASES)


def recognises(text: str, options: ImportOptions) -> bool:
    # Two forms are tables that the first release read, and they keep their cases and ids: the CSV once it is given
    # a unit, and Markdown of single runs.
    return bool(
        _JSON.match(text) or (_CSV.search(text) and not options.unit) or (_MARKDOWN.search(text) and "±" in text)
    )


def read(text: str, options: ImportOptions) -> Report:
    if text.lstrip().startswith("{"):
        results = from_json(_Export, text).results
    else:
        results = list(_from_markdown(text) if _MARKDOWN.search(text) else _from_csv(text))
    report = Report(notes=list(_notes(results)))
    for result, name, memory in zip(results, _names(results), _own_memory(results), strict=True):
        # One value for all runs, so that it gets no interval.
        once = {"user (s)": result.user, "system (s)": result.system, "memory (bytes)": memory}
        metrics = {title: value for title, value in once.items() if value is not None}
        error = _error(result)
        for seconds in _thinned(result.seconds) if all(result.seconds) else [0]:
            timing = Timing({BENCHMARK: name}, seconds * 1e9, parameters=result.parameters, error=error)
            timing.metrics, metrics = metrics, {}
            report.timings.append(timing)
    return report


def _from_csv(text: str) -> Iterator[_Result]:
    for where, row in csv_rows(text, _CSV):
        if len(row) > 1 and not _ADDED_ROW.fullmatch(row.get("command", "")):
            if "max" not in row:
                raise BadInputError(f"{where}: it is cut short, before the column max")
            given = {title.removeprefix("parameter_"): row[title] for title in row if title.startswith("parameter_")}
            yield validated(_Result, row | {"parameters": given}, where)


def _from_markdown(text: str) -> Iterator[_Result]:
    scale = None
    for line in text.splitlines():
        if header := _MARKDOWN.match(line):
            scale = _SECONDS[header[1]]
        elif scale and (row := _MARKDOWN_ROW.fullmatch(line)):
            yield validated(_Result, {"command": row[1].replace(r"\|", "|"), "mean": float(row[2]) * scale})


def _notes(results: list[_Result]) -> Iterator[str]:
    if summaries := [one for one in results if not one.times]:
        statistic = "mean" if summaries[0].median is None else "median"
        yield f"The file has only each command's {statistic}, so no intervals or exit codes; use --export-json."
    if long := [one.command for one in results if len(one.seconds) > limits.ROUNDS]:
        yield f"Only {limits.ROUNDS} evenly spaced runs are kept of: {first_few(long)}."
    if any(code != 0 for one in results for code in one.exit_codes):
        yield "A command with an exit code other than 0 is a failed case; --ignore error keeps its times."
    if any(one.memory_usage_byte for one in results):
        yield "hyperfine's memory is the most of any run so far, so it is kept only for a command that raised it."


def _error(result: _Result) -> str:
    if failed := [code for code in result.exit_codes if code != 0]:
        how = "by a signal" if failed[0] is None else f"with exit code {failed[0]}"
        return f"{len(failed)} of {len(result.exit_codes)} runs failed, the first {how}."
    return "" if all(result.seconds) else "It took 0 s once the shell's start was subtracted; try --shell=none."


def _thinned(times: list[float]) -> list[float]:
    """At most `limits.ROUNDS` evenly spaced times, since hyperfine runs a quick command more often than that."""
    kept = min(len(times), limits.ROUNDS)
    return [times[place * len(times) // kept] for place in range(kept)]


def _own_memory(results: list[_Result]) -> Iterator[int | None]:
    """Each command's peak memory, if known.

    hyperfine reports the peak of all its children so far, so only a command that raised it has its own.
    """
    earlier = 0
    for result in results:
        peak = max(result.memory_usage_byte or [0])
        yield peak if peak > earlier else None
        earlier = max(earlier, peak)


def _names(results: list[_Result]) -> Iterator[str]:
    """The commands as they were typed, with {threads} in place of its values, so that a scan's cases share a name."""
    values = [tuple(sorted(result.parameters.items())) for result in results]
    # Each combination of values has all commands, in the same order.
    scans: dict[tuple[object, ...], list[int]] = defaultdict(list)
    seen: Counter[object] = Counter()
    for place, result in enumerate(results):
        seen[values[place]] += 1
        scans[seen[values[place]], *sorted(result.parameters)].append(place)
    names = [result.command for result in results]
    for places in scans.values():
        if template := _template([results[place] for place in places]):
            for place in places:
                names[place] = template
    # One command may be listed twice, each time with another --prepare.
    return number_duplicates(zip(names, values, strict=True))


def _template(scan: Sequence[_Result]) -> str | None:
    """A template that gives every command from its parameters. Replacing values would also hit the 2 of `-O2 -j2`."""
    stack = [("", (0,) * len(scan))]
    for _ in range(_TEMPLATE_STEPS if scan[0].parameters else 0):
        if not stack:
            break
        template, places = stack.pop()
        ahead = list(zip(scan, places, strict=True))
        letters = {one.command[at : at + 1] for one, at in ahead}
        if letters == {""}:
            return template
        if len(letters) == 1:
            stack.append((template + letters.pop(), tuple(at + 1 for at in places)))
        for name in scan[0].parameters:
            if all(one.command.startswith(one.parameters[name], at) for one, at in ahead) and _is_likely_placeholder(
                name, ahead
            ):
                stack.append((f"{template}{{{name}}}", tuple(at + len(one.parameters[name]) for one, at in ahead)))
    return None


def _is_likely_placeholder(name: str, ahead: list[tuple[_Result, int]]) -> bool:
    """Whether the parameter belongs here. It does if its value varies, or is not part of a longer number or word."""
    first, at = ahead[0]
    value = first.parameters[name]
    if any(one.parameters[name] != value for one, _ in ahead):
        return True
    part = r"[\d.]" if value.isdigit() else r"\w"
    return bool(value and re.compile(rf"(?<!{part}){re.escape(value)}(?!\w)").match(first.command, at))
