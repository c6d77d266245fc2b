"""What a column's title suggests. The patterns match plain names, such as wall_time_us."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from pkbench.experiments.mapping import Unit

_SPELLINGS: dict[Unit, str] = {
    "ns": "ns nsec nanoseconds",
    "us": "us usec microseconds",
    "ms": "ms msec millis milliseconds",
    "s": "s sec secs second seconds",
    "min": "min mins minutes",
    "h": "h hours",
}
UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"(^|.*_)({words.replace(' ', '|')})(_.*|$)")


def _count_of(words: str) -> re.Pattern[str]:
    before, after = "n|num|nb|no|nr|number|of|omp|openmp|mpi", "count|num|number|used|per_(rank|process|proc|task)"
    return re.compile(rf"(({before})_?){{0,4}}({words})(_?({after}))?")


# Names for the time, best first. Wall times rank before all others, even without a unit.
_WALL_TIMES = ("wall", "wall_time", "walltime", "elapsed", "elapsed_time")
_TIMES = (*_WALL_TIMES, "time", "runtime", "duration", "median", "mean", "")
_MORE_TIMES = re.compile(
    r"(wall_?clock|real|total|exec|execution|run(?=_)|median|mean|avg|average)(_(time|runtime|elapsed))?"
    r"|time_(taken|elapsed|total|median|mean|avg)"
)
# The rank of the likes of `openmp_s` and `comm_time`, of which none is better than another.
QUALIFIED = 2 * len(_TIMES) + 4
_A_TIME = _any_word(r"[a-z]*time elapsed duration latency wall tiempo tempo temps zeit czas время 时间")
# The time of a part of the run, which is never taken for the whole run's without asking.
_PARTIAL_TIME = _any_word(r"cpu user sys comm\w* io init setup std\w* dev err\w* min max timeout limit per")
# A quantity worked out from a time, which is not taken for the time without asking either.
_OF_A_TIME = re.compile(r"(?i)^1 ?/|(?<![a-z])(log|ln|inverse|saved|relative|normali[sz]ed)(?![a-z])")
# A factor on the unit, as in `time (10^-3 s)` or `time x100 (ms)`.
_FACTOR = re.compile(r"(?i)10(\^|\*\*|[⁻³⁶⁹])|\b1e[+-]?\d|(?<!\w)[x×*] ?10|[(\[](10+|0[.,]0*1) ?[^\W\d]+[)\]]")
SUMMARY = _any_word("median mean avg average")
THREADS = _count_of("threads?")
PROCESSES = _count_of("process(es)?|procs?|ranks?|np|ntasks")
WORKERS = _count_of("(total_)?(workers?|cores|cpus|processors)")
MAYBE_WORKERS = _count_of(
    r"p|t|nt|ppn|mpi|omp|nodes?|(tasks|ranks)(_per_node)?|jobs|gpus?|goroutines|parallelism|concurrency"
)
# Not `n_iter` or `epoch_count`, which say how much work a run does.
ROUND = re.compile(
    r"((no|nr|num)_?(?=r|t))?(round|run|rep|repeat|repetition|replicate|trial|attempt|iter|iteration|sample|epoch"
    r"|versuch|(durch)?lauf|wiederholung|essai|intento|repeticion|ejecucion)"
    r"(_?(id|no|nr|num|number|idx|index))?"
)
SIZE = _any_word(
    r"\w*size length n n[xyz] dims? dimension rows cols width height elements points particles bodies"
    r" chunk window block tile batch"
)
_MEASURED = _any_word(
    r"[kmgt]?flops? \w*throughput bandwidth rate per_s\w* fps [kmg]i?b mem\w* cycles instructions ipc miss\w*"
    r" faults energy power cpu util\w* pct percent fraction overhead err\w* residual variance cv ci\d*"
    r" (min|max)$ accuracy loss"
)
# Measurements that often take only a few values, which then recur as a setting's do.
NEVER_SET = _any_word(r"user sys (cpu|comm\w*|mpi|system)_times? \w*rss std(_?dev)?$ stdev sd checksum result$")
COMPUTED = _any_word(r"speed_?up efficiency karp_flatt")
REMARK = re.compile(r"id|index|row|unnamed_0|comments?|notes?|remarks?")
DATE = _any_word("date datetime timestamp")
WEAK = re.compile(
    r"(?<![a-z])weak(?![a-z]|_?ptr)|weakscal|(\bn|size|work|load)[ _]per[ _](thread|rank|proc|worker|core)",
    re.IGNORECASE,
)
SERIAL = re.compile(r"0|(.*[\W_])?(serial|seq|sequential)([\W_].*)?", re.IGNORECASE)

# Settings that mean something to pkbench. The first three part a table into experiments.
SOURCES = ("experiment", "machine", "build")
_SETTINGS = {
    "experiment": "",
    "machine": "host hostname",
    "build": "",
    "algorithm": "program benchmark",
    "implementation": "impl",
    "curve": "",
    "key_bits": "bits key_size keybits",
    "message_length": "length message_size message_chars messagelength",
    "phase": "operation",
}
SETTINGS = {name: meaning for meaning, others in _SETTINGS.items() for name in (meaning, *others.split())}


def plain_name(title: str) -> str:
    """ "Wall time (µs)" becomes wall_time_us. Latin letters lose their accents, and other scripts stay."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", unicodedata.normalize("NFKC", title[:200]))
    letters = "".join(map(_plain_letter, re.sub(r"\u03bc(?=s)", "u", spaced.lower())))
    return "_".join(letters.replace("_", " ").split())[:100]


def _plain_letter(letter: str) -> str:
    if unicodedata.name(letter, "").startswith("LATIN"):
        return unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode() or letter
    return letter if f"a{letter}".isidentifier() else " "


def split_time_unit(name: str) -> tuple[str, Unit | None]:
    """A plain name without its trailing unit, and that unit. There `min` is more often a minimum, and `h` a height."""
    stem, _, last = re.sub(r"_column_\d+$", "", name).rpartition("_")
    return (stem.removesuffix("_in"), UNITS[last]) if last in UNITS and last not in ("min", "h") else (name, None)


def time_unit(title: str) -> Unit | None:
    """The unit of time in a title. None if it has none, or scales it by a factor."""
    return None if _FACTOR.search(title) else split_time_unit(plain_name(title))[1]


def unit_named(text: str) -> Unit | None:
    """The unit of time that a cell such as `(µs)` or `Seconds` names."""
    return UNITS.get(text) or UNITS.get(plain_name(text))


def time_rank(name: str) -> int | None:
    """How good a name for the time of a run this is, the best being 0. None if it does not name a time."""
    stem, unit = split_time_unit(name)
    if name and stem in _TIMES:
        # Without a unit, `time` may as well be the time of day.
        return _TIMES.index(stem) + (0 if unit else len(_TIMES))
    if _MORE_TIMES.fullmatch(stem):
        return 2 * len(_TIMES) + (0 if unit else 2) + bool(SUMMARY.match(stem))
    return QUALIFIED if _A_TIME.match(stem) or (unit and not _MEASURED.match(stem)) else None


def is_whole_time(title: str) -> bool:
    """Whether a title names a whole run's time, and not a part's or a rate such as `ops/s` or `items_sec`."""
    name = plain_name(title)
    may_be_rate = time_rank(name) == QUALIFIED and not _A_TIME.match(name) and split_time_unit(name)[1] == "s"
    in_brackets = re.search(r"[(\[]\w+[)\]]", title)
    return not (_PARTIAL_TIME.match(name) or _OF_A_TIME.search(title) or (may_be_rate and not in_brackets))


def is_usual(name: str) -> bool:
    """Whether a name is one of the usual titles of a scaling table, and so unlikely to be a value in one."""
    rank = time_rank(name)
    return (rank is not None and rank < QUALIFIED) or any(one.fullmatch(name) for one in (THREADS, PROCESSES, COMPUTED))


def is_measured(name: str) -> bool:
    return bool(_MEASURED.match(name) or SUMMARY.match(name)) or time_rank(name) is not None


def numbered(name: str) -> tuple[str, str]:
    """`run_2_s` and `2_threads` as their word and their number. Both are empty unless there is just one number."""
    stem = re.sub(r"(^|_)time(_|$)", "_", split_time_unit(name)[0])
    found = re.fullmatch(r"(\D*)(\d+)(\D*)", stem)
    return ((found[1] + found[3]).strip("_"), found[2]) if found else ("", "")


def differences(names: Sequence[str]) -> list[str]:
    """The words in which names differ: `serial_s` and `openmp_s` give serial and openmp."""
    words = [split_time_unit(name)[0].split("_") for name in names]
    shared = set.intersection(*map(set, words))
    short = ["_".join(word for word in own if word not in shared) for own in words]
    return short if all(short) and len(set(short)) == len(short) else list(names)


def free_name(name: str, taken: Collection[str]) -> str:
    """A name for an option or a metric that is not taken. Labels leave out the underscores that this appends."""
    name = name if name[:1].isidentifier() else f"column_{name}"
    while name in taken:
        name += "_"
    return name
