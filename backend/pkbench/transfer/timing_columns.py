"""What the columns of a table of timings mean, by their names."""

import re
import unicodedata
from dataclasses import dataclass, field

from pkbench.errors import BadInputError
from pkbench.results.schemas import LATER_RESULT_COLUMNS, LATER_SAMPLE_COLUMNS, RESERVED_COLUMNS, CaseColumns
from pkbench.specs.schema import shown

NANOSECONDS_IN = {
    **dict.fromkeys(("ns", "nsec", "nanoseconds"), 1.0),
    **dict.fromkeys(("us", "usec", "microseconds"), 1e3),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e6),
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1e9),
    **dict.fromkeys(("minutes",), 60e9),
}
# Best first, for a table that has several.
_TIMES = (
    "wall",
    "wall_time",
    "walltime",
    "elapsed",
    "elapsed_time",
    "time",
    "runtime",
    "duration",
    "median",
    "mean",
    "",
)
_SYNONYMS = {
    "experiment": (),
    "machine": ("host", "hostname"),
    "build": (),
    "algorithm": ("program", "benchmark"),
    "implementation": ("impl",),
    "curve": (),
    "key_bits": ("bits", "key_size", "keybits"),
    "message_length": ("length", "message_size", "message_chars", "messagelength"),
    "processes": ("process", "procs", "nprocs", "np", "ranks"),
    "threads": ("thread", "nthreads", "num_threads", "thread_count", "omp_num_threads"),
    "phase": ("operation",),
    "round": ("run", "rep", "repetition", "trial", "iteration", "sample"),
    "rounds": (),
    "unit": ("units",),
    "error": (),
}
_MEANINGS = {name: meaning for meaning, synonyms in _SYNONYMS.items() for name in (meaning, *synonyms)}
# Remarks on a row, which would otherwise make every row a case of its own.
_REMARKS = {"id", "index", "row", "date", "datetime", "timestamp", "comment", "comments", "note", "notes", "remarks"}


@dataclass
class Columns:
    """Positions in a row."""

    time: int
    time_unit: str | None
    known: dict[str, int] = field(default_factory=dict)
    others: dict[str, int] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)


def plain_name(title: str) -> str:
    """ "Wall time (µs)" becomes wall_time_us."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", unicodedata.normalize("NFKD", title[:200]))
    letters = spaced.lower().replace("\u03bc", "u").encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", letters))[:100]


def header_score(titles: list[str]) -> int:
    names = [plain_name(title) for title in titles[:1000]]
    has_time = any(_as_time(name) for name in names)
    return 1 + (len(names) > 1) + sum(name in _MEANINGS for name in names) if has_time else 0


def read_header(titles: list[str], line: int) -> Columns:
    names = [plain_name(title) for title in titles]
    times = sorted((time[0], position, time[1]) for position, name in enumerate(names) if (time := _as_time(name)))
    (rank, time_position, unit), *other_times = times
    if other_times and other_times[0][0] == rank:
        both = f"{shown(titles[time_position])} and {shown(titles[other_times[0][1]])}"
        raise BadInputError(f"line {line}: {both} could both be the time; remove one")

    columns, results = Columns(time_position, unit), _our_results(names)
    for position, name in enumerate(names):
        meaning = _MEANINGS.get(name)
        if name == "plugin_digest" and name in results:
            columns.known[name] = position
        if position == time_position or (not meaning and name in results):
            continue
        if not meaning and (name in _REMARKS or _as_time(name) or not name[:1].isalpha()):
            columns.ignored += [titles[position]] if titles[position] else []
            continue
        # Our own tables have `operation` as an option beside `phase`.
        if meaning and meaning != name and meaning in names:
            meaning = None
        into = columns.known if meaning else columns.others
        if (meaning or name) in into:
            raise BadInputError(f"line {line}: two columns mean {meaning or name}")
        into[meaning or name] = position
    return columns


def _our_results(names: list[str]) -> set[str]:
    """The columns that are results and not settings. One of our later ones may be an option in anyone's table."""
    if "verified" not in names or "plugin_digest" not in names:
        return {*RESERVED_COLUMNS}
    first = list(CaseColumns.model_fields)
    in_our_order = names[: len(first)] == first and "phase" in names
    options = names[len(first) : names.index("phase")] if in_our_order else []
    return {*RESERVED_COLUMNS} | ({*LATER_RESULT_COLUMNS, *LATER_SAMPLE_COLUMNS} - {*options})


def _as_time(name: str) -> tuple[int, str | None] | None:
    """How good a name for the time this is, and its unit if it has one."""
    stem, _, unit = name.rpartition("_")
    if unit in NANOSECONDS_IN and (stem := stem.removesuffix("_in")) in _TIMES:
        return _TIMES.index(stem), unit
    # Without a unit, `time` may as well be the time of day, so any name with one is better.
    return (len(_TIMES) + _TIMES.index(name), None) if name and name in _TIMES else None
