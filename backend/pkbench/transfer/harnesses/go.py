"""The output of `go test -bench`, as text or with -json. The format is Go's design document 14313.

ns/op is the wall time over the iterations of all goroutines together, so it needs no correction for their number.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from pkbench.specs.schema import shown
from pkbench.transfer.harnesses.parsing import from_json
from pkbench.transfer.harnesses.report import BENCHMARK, Report, Timing, first_few
from pkbench.transfer.options import ImportOptions, Question, ways

_NAME = r"Benchmark(?![a-z])\S*"
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|NaN|[+-]Inf"
_NUMBERS = re.compile(rf"\s*\d+((?:\s+(?:{_NUMBER})\s+[^\s\d]\S*)+)\s*")
_START = re.compile(rf"({_NAME})(\s.*)")
_FAILURE = re.compile(rf"--- FAIL: ({_NAME})")
_CONFIGURATION = re.compile(r"([a-z][^\sA-Z:]*):(?:\s+(.*))?")
_END = re.compile(r"(PASS|FAIL|ok)(\s.*)?")
_SUFFIX = re.compile(r"(.+)-([2-9]|[1-9]\d{1,4})")
_TEXT = re.compile(rf"^{_NAME}[ \t]+\d+[ \t]+[\d.]+ ns/op|^goos: \w+\s+goarch: ", re.MULTILINE)
_EVENT = re.compile(r'^\{"(Time|ImportPath)":"[^"]*","Action":|^\{"Action":', re.MULTILINE)
# A number that ends every name is taken for GOMAXPROCS only below this. A larger one may be a key's size.
_LIKELY_CPUS = 128

# A package, and a name with any suffix.
type _Key = tuple[str, str]


class _Event(BaseModel):
    package: str = Field("", alias="Package")
    output: str = Field("", alias="Output")


@dataclass
class _Result:
    name: str
    configuration: dict[str, str]
    values: dict[str, float] = field(default_factory=dict)
    failed: bool = False

    @property
    def key(self) -> _Key:
        return self.configuration.get("pkg", ""), self.name


def recognises(text: str, options: ImportOptions) -> bool:
    return bool(_TEXT.search(text) or _EVENT.search(text))


def read(text: str, options: ImportOptions) -> Report:
    report = Report()
    results = list(_results(_printed(text).splitlines(), report))
    split = _Suffixes([one.key for one in results if not one.failed], options.gomaxprocs)
    parents = {(package, name[:at]) for package, name in {one.key for one in results} for at in _slashes(name)}
    for result in results:
        # A benchmark fails along with any of its parts.
        if result.failed and result.key not in parents:
            name, counts = split.of_failure(result.key)
            report.timings += (_timing(result, name, count, options) for count in counts)
        elif "ns/op" in result.values:
            report.timings.append(_timing(result, *split.of(result.key), options))
    if untimed := [one.name for one in results if not one.failed and "ns/op" not in one.values]:
        report.notes.append(f"Benchmarks without ns/op are left out: {first_few(untimed)}.")
    if split.unclear:
        problem = f"the number that ends {shown(split.unclear)} may be GOMAXPROCS or a part of the name"
        report.questions.append(Question(problem=problem, ways=ways("gomaxprocs", "1", split.all_numbers)))
    report.notes.append("The time is ns/op. Only a benchmark that uses goroutines gains from GOMAXPROCS.")
    return report


def _slashes(name: str) -> Iterator[int]:
    return (found.start() for found in re.finditer("/", name))


def _printed(text: str) -> str:
    """The text that the tests printed. With -json, a line may span several events, and packages may alternate."""
    if not _EVENT.search(text):
        return text
    outputs = defaultdict(list)
    for number, line in enumerate(text.split("\n"), start=1):
        if _EVENT.match(line):
            event = from_json(_Event, line, f"line {number}")
            outputs[event.package].append(event.output)
    return "\n".join("".join(parts) for parts in outputs.values())


def _results(lines: Iterable[str], report: Report) -> Iterator[_Result]:
    configuration: dict[str, str] = {}
    in_header = True
    # What a benchmark prints comes between its name and its numbers.
    waiting: str | None = None
    lost = []
    for line in lines:
        start = _START.fullmatch(line)
        if failure := _FAILURE.search(line):
            yield _Result(failure[1], configuration, failed=True)
            waiting = None
        elif (numbers := _NUMBERS.fullmatch(start[2] if start else line)) and (start or (waiting and "\t" in line)):
            words = numbers[1].split()
            values = dict(zip(words[1::2], map(float, words[::2]), strict=True))
            yield _Result(start[1] if start else waiting or "", configuration, values)
            lost += [waiting] if start and waiting else []
            in_header, waiting = False, None
        elif start and start[2].lstrip(" ").startswith("\t"):
            lost += [waiting] if waiting else []
            in_header, waiting = False, start[1]
        elif (found := _CONFIGURATION.fullmatch(line.rstrip())) and (in_header or found[1] in ("goos", "pkg")):
            # Elsewhere such a line is more likely a benchmark's log.
            in_header, configuration = True, configuration | {found[1]: found[2] or ""}
        elif _END.fullmatch(line):
            in_header = True
    if lost := lost + ([waiting] if waiting else []):
        report.notes.append(
            f"Runs that did not end, or whose numbers ran into other output, are left out: {first_few(lost)}."
        )


def _suffix(name: str) -> tuple[str, int]:
    found = _SUFFIX.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, 1)


class _Suffixes:
    """Splits GOMAXPROCS off benchmark names. Go appends -N unless it is 1, so `Sign/P-256` alone is ambiguous."""

    def __init__(self, keys: Collection[_Key], said: str | None) -> None:
        self._keys, self._said = set(keys), said
        self._counts = set(map(int, said.split(","))) if said else self._evident_counts()
        self.all_numbers = ",".join(map(str, sorted({_suffix(name)[1] for _, name in keys})))
        # A name that fits no count.
        self.unclear: str | None = None

    def _evident_counts(self) -> set[int]:
        """The values of GOMAXPROCS that the names prove, given that every benchmark runs with the same ones."""
        numbers = {_suffix(name)[1] for _, name in self._keys}
        # A function's name has no hyphen.
        if certain := {_suffix(name)[1] for _, name in self._keys if "/" not in name}:
            return certain
        bare = [key for key in self._keys if not self._extends_another(key)]
        if 1 in numbers or len(bare) < len(self._keys):
            return {1} | {n for n in numbers if all((package, f"{name}-{n}") in self._keys for package, name in bare)}
        return numbers if len(numbers) == 1 and max(numbers) < _LIKELY_CPUS else set()

    def _extends_another(self, key: _Key) -> bool:
        stem, number = _suffix(key[1])
        return number > 1 and (key[0], stem) in self._keys

    def of(self, key: _Key) -> tuple[str, int]:
        """The name without its suffix, and GOMAXPROCS."""
        package, name = key
        stem, number = _suffix(name)
        # With -cpu 1,4, `size-4` stands beside `size-4-4`.
        if number in self._counts and not (1 in self._counts and (package, f"{name}-{number}") in self._keys):
            return stem, number
        if 1 not in self._counts or (self._extends_another(key) and number not in self._counts and not self._said):
            self.unclear = self.unclear or name
        return name, 1

    def of_failure(self, key: _Key) -> tuple[str, list[int]]:
        """A failed benchmark's name and GOMAXPROCS values.

        One that fails in its first, untimed call has no suffix, and fails for all values.
        """
        stem, number = _suffix(key[1])
        if number > 1 and number in self._counts:
            return stem, [number]
        ran = any((key[0], f"{key[1]}-{count}") in self._keys for count in self._counts)
        return key[1], [1] if ran and 1 in self._counts else sorted(self._counts)


def _timing(result: _Result, name: str, count: int, options: ImportOptions) -> Timing:
    metrics, context = dict(result.values), dict(result.configuration)
    settings = {"package": context.pop("pkg", ""), BENCHMARK: name}
    timing = Timing(settings, metrics.pop("ns/op", None), threads={"GOMAXPROCS": count}, metrics=metrics)
    timing.context, timing.error = context, "go test reports FAIL." * result.failed
    # A part such as /workers=4 becomes a column once the user gives it a role.
    for key in filter(None, (options.threads, options.processes, *options.axes)):
        if part := re.search(rf"/{re.escape(key)}=([^/]+)", settings[BENCHMARK]):
            settings[BENCHMARK] = settings[BENCHMARK].replace(part[0], "", 1)
            timing.parameters[key] = part[1]
    return timing
