"""What a reader finds in a harness's output, and the sheet that the mapping and the preview then work on."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from pkbench import limits
from pkbench.errors import BadInputError, TooLargeError
from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.transfer.cells import Column
from pkbench.transfer.layout import TOO_MANY_ROWS
from pkbench.transfer.options import Question
from pkbench.transfer.sheets import Harness, Sheet

# The title of the column that names a benchmark, whatever the harness.
BENCHMARK = "benchmark"
# The shortest time that a sample may have.
SHORTEST_NS = 1e-3
_TITLE_CHARACTERS = 100


@dataclass
class Timing:
    """One run. Its time is the wall time of an operation of all workers together, so a ratio of two is a speedup."""

    settings: dict[str, str]
    wall_ns: float | None
    # Worker counts by the column's title, which is the harness's own word for them.
    threads: dict[str, int] = field(default_factory=dict)
    processes: dict[str, int] = field(default_factory=dict)
    # The user's own variables. Any of them may count the workers.
    parameters: dict[str, str] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    # What it ran on. That may change between files without making another case, but not between a case's repeats.
    context: dict[str, str] = field(default_factory=dict)
    error: str = ""


@dataclass
class Report:
    timings: list[Timing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def sheet(self, harness: str) -> Sheet:
        if len(self.timings) > limits.IMPORT_ROWS:
            raise TooLargeError(TOO_MANY_ROWS)
        self._fail_what_is_too_short()
        if all(timing.wall_ns is None for timing in self.timings):
            reasons = [*dict.fromkeys(timing.error for timing in self.timings if timing.error)][:3] + self.notes
            raise BadInputError(" ".join(["the file has no timings.", *reasons]))
        cells: dict[tuple[Role | None, str], dict[int, str]] = defaultdict(dict)
        for row, timing in enumerate(self.timings):
            for role, title, text in _cells(timing):
                cells[role, title][row] = _printable_within(text, limits.NAME_CHARACTERS)
            if len(cells) > limits.IMPORT_COLUMNS:
                raise TooLargeError(f"the output has more than {limits.IMPORT_COLUMNS} settings and measurements")
        rows = list(range(1, len(self.timings) + 1))
        columns: list[Column] = []
        roles: dict[str, Role | None] = {}
        for role, wanted in sorted(cells, key=lambda key: _ORDER.index(key[0])):
            title = _printable_within(wanted, _TITLE_CHARACTERS)
            while not title or title in roles:
                title += "_"
            roles[title] = role
            texts = [cells[role, wanted].get(row - 1, "") for row in rows]
            columns.append(Column(title, texts, rows, above={}, aside=False, counts="row"))
        return Sheet(columns, points=True, harness=Harness(harness, roles, self.notes, self.questions))

    def _fail_what_is_too_short(self) -> None:
        """Fails each case that has a run too short to time. Leaving out only that run would raise the median."""
        short = {_case(one) for one in self.timings if one.wall_ns is not None and one.wall_ns < SHORTEST_NS}
        for timing in (one for one in self.timings if short and _case(one) in short):
            timing.wall_ns, timing.error = None, timing.error or "It is too short for the harness to time."


_ORDER = (Role.SETTING, None, Role.PROCESSES, Role.THREADS, Role.TIME, Role.MEASUREMENT, Role.IGNORED, Role.ERROR)


def _cells(timing: Timing) -> Iterator[tuple[Role | None, str, str]]:
    by_role: dict[Role | None, Mapping[str, object]] = {
        Role.SETTING: timing.settings,
        None: timing.parameters,
        Role.PROCESSES: timing.processes,
        Role.THREADS: timing.threads,
        Role.TIME: {"time (ns)": "" if timing.wall_ns is None else timing.wall_ns},
        Role.MEASUREMENT: timing.metrics,
        Role.IGNORED: timing.context,
        Role.ERROR: {"error": timing.error},
    }
    for role, values in by_role.items():
        for title, value in values.items():
            yield role, title, f"{value:.15g}" if isinstance(value, float) else str(value)


def _case(timing: Timing) -> Hashable:
    return tuple(tuple(own.items()) for own in (timing.settings, timing.parameters, timing.threads, timing.processes))


def _printable_within(text: str, length: int) -> str:
    """The text made printable and cut to this length. Long texts that differ stay different."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
    if len(text) <= length:
        return text
    return f"{text[: length - 10]}… {hashlib.sha256(text.encode()).hexdigest()[:8]}"


def number_duplicates[Key: Hashable](names: Iterable[tuple[str, Key]]) -> Iterator[str]:
    """Numbers a name that comes again with the same key, where the harness would have put repeats under one entry."""
    seen: Counter[tuple[str, Key]] = Counter()
    for name, key in names:
        seen[name, key] += 1
        yield f"{name} ({seen[name, key]})" if seen[name, key] > 1 else name


def first_few(names: Iterable[str]) -> str:
    """The first five distinct names and a count of the rest, for a note."""
    distinct = [_printable_within(name, _TITLE_CHARACTERS) for name in dict.fromkeys(names)]
    return ", ".join(distinct[:5]) + f" and {len(distinct) - 5} more" * (len(distinct) > 5)
