"""The timings of a table, by case, once each of its columns has a role."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pkbench import limits
from pkbench.catalogue.schema import Algorithm, Value
from pkbench.errors import TooLargeError
from pkbench.experiments.mapping import Blanks, DecimalMark
from pkbench.specs.parameters import fingerprint
from pkbench.transfer import titles
from pkbench.transfer.cells import (
    Column,
    has_value,
    is_clock,
    is_nothing,
    read_count,
    read_number,
    read_numbers,
    read_times,
    split_unit,
)
from pkbench.transfer.options import ways
from pkbench.transfer.roles import WORKER_ROLES

_COUNTS = {"key_bits": 2**31 - 1, "message_length": 2**31 - 1, "processes": 2**24, "threads": 2**24}
_WORDS = (*titles.SOURCES, "algorithm", "implementation", "curve", "phase")
UNNAMED_ALGORITHM = "imported"

# The experiment, machine and build of some timings. Timings of different sources are never pooled.
type Source = tuple[str, ...]
type Axes = dict[str, Value]


class Run(NamedTuple):
    # Orders a case's runs, which are then numbered from 1.
    round: int
    wall_ns: float
    metrics: dict[str, float]


@dataclass
class TimedCase:
    axes: Axes
    plugin_digest: str | None = None
    error: str | None = None
    phases: dict[str, list[Run]] = field(default_factory=lambda: defaultdict(list))

    @property
    def workers(self) -> int:
        return int(self.axes["processes"]) * int(self.axes["threads"])


class Times(NamedTuple):
    """One column of times, by row. Where there are several, `settings` has what sets this one apart."""

    wall_ns: dict[int, float]
    settings: dict[str, Column]


@dataclass
class MappedTable:
    """A table whose columns have roles. `settings`, workers included, and `measurements` are keyed by result name."""

    times: list[Times]
    settings: dict[str, Column]
    measurements: dict[str, Column]
    rounds: Column | None
    errors: Column | None
    digests: Column | None
    decimal: DecimalMark | None
    points: bool
    blanks: Blanks | None
    # The algorithm of a case for which no column names one.
    algorithm: str
    # A program wrote the settings, so each spelling is a value of its own: `ls -r` is not `ls -R`.
    verbatim: bool
    # Rows without a time whose cases are kept as failed ones.
    failed_rows: list[int]

    @property
    def _mark(self) -> DecimalMark | None:
        """The decimal mark for settings. A program that prints 2.000 threads between commas means two."""
        return self.decimal or ("point" if self.points else None)

    def cases(self, algorithms: Mapping[str, Algorithm]) -> dict[Source, list[TimedCase]]:
        shared = self._settings(self.settings)
        measured = {name: self._numbers(column) for name, column in self.measurements.items()}
        found: dict[Source, dict[str, TimedCase]] = defaultdict(dict)
        by_values: dict[tuple[object, ...], TimedCase] = {}
        for times in self.times:
            settings = shared | self._settings(times.settings)
            for row in (*times.wall_ns, *self.failed_rows):
                values = {name: own[row] for name, own in settings.items() if own[row] != ""}
                phase = str(values.pop("phase", "run")).lower()
                if (case := by_values.get(key := (*values.items(), *map(type, values.values())))) is None:
                    case = by_values[key] = self._case(values, row, found, algorithms)
                if self.digests and (self.digests.cells[row] or None) != case.plugin_digest:
                    raise self.digests.error(row, "is another plug-in than that of the case's earlier rows")
                case.error = case.error or (self.errors and self.errors.cells[row]) or None
                round_ = (self.rounds and read_count(self.rounds.cells[row])) or 0
                # A row's measurement is one value, however many times the row has.
                metrics = {name: own.pop(row) for name, own in measured.items() if row in own}
                runs = case.phases[phase]
                if row in times.wall_ns:
                    runs.append(Run(round_, times.wall_ns[row], metrics))
        return {source: list(cases.values()) for source, cases in found.items()}

    def _case(
        self, values: Axes, row: int, found: dict[Source, dict[str, TimedCase]], algorithms: Mapping[str, Algorithm]
    ) -> TimedCase:
        cases = found[tuple(str(values.pop(name, "")) for name in titles.SOURCES)]
        digest = (self.digests and self.digests.cells[row][: limits.NAME_CHARACTERS]) or None
        axes = _as_the_catalogue_spells({"algorithm": self.algorithm} | values, algorithms)
        case = cases.setdefault(fingerprint(axes), TimedCase(axes, digest))
        if len(cases) > limits.CASES:
            raise TooLargeError(f"the table has more than {limits.CASES} cases; is a measurement taken for a setting?")
        return case

    def _settings(self, columns: Mapping[str, Column]) -> dict[str, list[Value]]:
        settings = {}
        for name, column in columns.items():
            if name in _COUNTS:
                meanings: Mapping[str, Value] = {text: self._count(name, column, text) for text in _distinct(column)}
            elif self.verbatim:
                meanings = {text: text if name in _WORDS else _verbatim(text) for text in _distinct(column)}
            else:
                meanings = self._values(name, column)
            settings[name] = [meanings[text] for text in column.cells]
            if name in WORKER_ROLES and any(map(titles.SERIAL.fullmatch, column.values)):
                # The serial program has one worker, but is another case than the parallel one with one worker.
                settings[f"{name}_code"] = ["serial" if titles.SERIAL.fullmatch(text) else "" for text in column.cells]
        return settings

    def _count(self, name: str, column: Column, text: str) -> Value:
        if name not in WORKER_ROLES:
            if not text:
                return text
        elif titles.SERIAL.fullmatch(text) or (is_nothing(text) and self.blanks == "none"):
            return 1
        elif is_nothing(text):
            raise column.error(column.cells.index(text), "may mean a serial run", ways("blanks", "none"))
        bare, unit = split_unit(text)
        bare = bare if titles.THREADS.fullmatch(unit.lower()) or titles.PROCESSES.fullmatch(unit.lower()) else text
        count = read_count(bare, self._mark) or read_count(bare)
        if count is None or not 1 <= count <= _COUNTS[name]:
            raise column.error(column.cells.index(text), f"is not a whole number from 1 to {_COUNTS[name]}")
        return count

    def _values(self, name: str, column: Column) -> dict[str, Value]:
        """The value of each text in a setting's column. A fraction stays text, since version 1.10 is not 1.1."""
        counts = {text: read_count(text, self._mark) for text in column.values}
        fractions = any(count is None and has_value(text) and _is_fraction(text) for text, count in counts.items())
        meanings: dict[str, Value] = {"": ""}
        spellings: dict[str, str] = {}
        for text in _distinct(column):
            if len(text) > limits.NAME_CHARACTERS:
                raise column.error(column.cells.index(text), f"is longer than {limits.NAME_CHARACTERS} characters")
            # Names that differ only in their letters' case are one, as first spelled.
            meanings[text] = spellings.setdefault(text.casefold(), text)
            if name not in _WORDS and text.lower() in ("true", "false"):
                meanings[text] = text.lower() == "true"
            elif name not in _WORDS and not fractions and (count := counts.get(text)) is not None:
                meanings[text] = count if count <= limits.SEED else text
        return meanings

    def _numbers(self, column: Column) -> dict[int, float]:
        if any(map(is_clock, column.values)):
            times, _ = read_times(column, ["s"] * len(column.cells), self.decimal, points=self.points)
            return {row: time / 1e9 for row, time in times.items()}
        texts = {row: split_unit(text)[0] for row, text in enumerate(column.cells) if has_value(text)}
        if len({split_unit(text)[1] for text in column.values if has_value(text)}) > 1:
            raise column.error(max(texts), "is in a column of several units; ignore the column, or give it one unit")
        numbers, _ = read_numbers(column, texts, None, points=self.points, likely=self.decimal)
        return {row: number for row, number in numbers.items() if math.isfinite(number) and abs(number) <= 1e100}


def _distinct(column: Column) -> Iterator[str]:
    return iter(dict.fromkeys(column.cells))


def _verbatim(text: str) -> Value:
    """A setting's value from its text alone, so that a case is the same in every file."""
    return int(text) if re.fullmatch("0|[1-9][0-9]{0,14}", text) else text


def _is_fraction(text: str) -> bool:
    numbers = [read_number(text, "point"), read_number(text, "comma")]
    return any(number is not None and not number.is_integer() for number in numbers)


def _as_the_catalogue_spells(values: Axes, algorithms: Mapping[str, Algorithm]) -> Axes:
    named = str(values.pop("algorithm"))
    algorithm = algorithms.get(named.lower())
    axes: Axes = {"algorithm": algorithm.name if algorithm else named, "processes": 1, "threads": 1}
    axes |= {name: values.pop(name) for name in _COUNTS if name in values}
    for name in sorted(values, key=lambda name: (name != "implementation", name != "curve")):
        axis = algorithm.axis(name) if algorithm else None
        spelled = axis.accept(values[name]) if axis else None
        axes[name] = values[name] if spelled is None else spelled
    return axes
