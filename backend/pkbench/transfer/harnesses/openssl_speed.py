"""The output of `openssl speed`, for people or with -mr, and with or without its standard error.

It gives one rate for each operation, which with -multi is the sum over the processes. The time is its inverse.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pkbench.errors import BadInputError
from pkbench.transfer.harnesses.report import BENCHMARK, Report, Timing, first_few, number_duplicates
from pkbench.transfer.options import ImportOptions

_OUTPUT = re.compile(
    r"^(The 'numbers' are in 1000s of bytes|type +\d+ bytes|(Got: )?\+F\d*:\d+:|Forked child 0"
    r"| *(sign|op|keygen) [a-z ]+ (sign|op|keygens)/s)",
    re.MULTILINE,
)
_VERSION = re.compile(r"(?:version:|OpenSSL|LibreSSL) (\d\S*)")
_FORKED = re.compile(r"Forked child \d+")
_GOT = re.compile(r"Got: (\+\S.*) from (\d+)")
_PROGRESS = re.compile(r"Doing |\+DT|You have chosen")
_NAMED_PROGRESS = re.compile(r"\+R(15|18):\d+:(.+):[\d.]+")
_SIZES = re.compile(r"\+H(:\d{1,10})+|type( *\d{1,10} bytes)+")
_BYTE_RATE = re.compile(r"\d+\.\d\dk?")

# A row whose last rate has all its decimals and, in a table of bytes, the k or the space that follows them.
_WHOLE_ROW = re.compile(r"\+F:.*\.\d\d|\+F\d.*\.\d{6}|[^+].*\.\d|.*(k|\s|inf|nan)")
# The phase for each title of a rate. `keygen` would be pkbench's serial phase of that name.
_PHASES = {
    "sign/s": "sign",
    "verify/s": "verify",
    "encr./s": "encrypt",
    "decr./s": "decrypt",
    "op/s": "derive",
    "keygens/s": "keypair",
    "encaps/s": "encapsulate",
    "decaps/s": "decapsulate",
}
_SIGNS, _DERIVES = ("sign", "verify"), ("derive",)
_KEM, _SIGNATURE = ("keypair", "encapsulate", "decapsulate"), ("keypair", "sign", "verify")
# `rsa2048` is in both of these tables, and as `rsa 2048 bits` in a third.
_KINDS: dict[tuple[str, ...], str] = {_KEM: " (KEM)", _SIGNATURE: " (signature)"}


class _Table(NamedTuple):
    """A table of -mr output. Its rows have a number, then the fields that `name` takes, then the rates."""

    name: str
    phases: tuple[str, ...]


_TABLES = {
    "+F2": _Table("rsa {} bits", (*_SIGNS, "encrypt", "decrypt")),
    "+F3": _Table("dsa {} bits", _SIGNS),
    "+F4": _Table("ecdsa ({})", _SIGNS),
    "+F5": _Table("ecdh ({})", _DERIVES),
    "+F6": _Table("EdDSA ({})", _SIGNS),
    "+F7": _Table("SM2 ({})", _SIGNS),
    "+F8": _Table("ffdh {} bits", _DERIVES),
}
# These rows have no name at all. That is only in the lines of progress with this number.
_UNNAMED = {"+F9": ("15", _KEM), "+F10": ("18", _SIGNATURE)}

# -mr gives a curve as its bits and its place in this list, from which a build may leave out the binary curves.
_PRIME = [("secp160r1", 160), *((f"nistp{bits}", bits) for bits in (192, 224, 256, 384, 521))]
_BINARY = [(f"nist{kind}{bits}", bits) for kind in "kb" for bits in (163, 233, 283, 409, 571)]
_OTHERS = [(f"brainpoolP{bits}{kind}1", bits) for bits in (256, 384, 512) for kind in "rt"]
_OTHERS += [("X25519", 253), ("X448", 448)]
_CURVES = {
    (str(place), str(bits)): name
    for curves in (_PRIME + _OTHERS, _PRIME + _BINARY + _OTHERS)
    for place, (name, bits) in enumerate(curves)
}


class _Rate(NamedTuple):
    name: str
    phase: str
    per_s: float
    # The block size of a cipher or a digest, in bytes.
    size: int | None = None


@dataclass
class _Run:
    """One call of the command. A file may have several, with other counts of processes or as repeats."""

    rates: list[_Rate] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    version: str = ""
    # `CPU` or `elapsed`, and empty where the output does not say which clock was used.
    clock: str = ""
    forked: int = 0
    children: set[str] = field(default_factory=set)
    # The rows that the children gave and the parent has not yet summed, by table and number.
    awaited: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    sizes: list[int] = field(default_factory=list)
    phases: tuple[str, ...] = ()
    names: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def ends_before(self, line: str) -> bool:
        starts = _FORKED.search(line) or _VERSION.match(line) or _PROGRESS.match(line) or line.startswith("+H")
        foreign = self.forked and line.startswith("+F") and tuple(line.split(":")[:2]) not in self.awaited
        return bool((self.rates or self.left_out) and (starts or foreign))

    def take(self, line: str) -> None:
        if _FORKED.search(line):
            self.forked, self.clock = self.forked + 1, "elapsed"
        elif got := _GOT.fullmatch(line):
            self.children.add(got[2])
            if got[1].startswith("+F"):
                self.awaited[tuple(got[1].split(":")[:2])] = got[1].split(":")
            else:
                # The parent prints no sizes of its own.
                self.take(got[1])
        elif version := _VERSION.match(line):
            self.version = version[1]
        elif line.startswith(("You have chosen to measure elapsed", "Doing ")):
            self.clock = self.clock or ("CPU" if line.startswith("Doing ") else "elapsed")
        elif named := _NAMED_PROGRESS.fullmatch(line):
            self.names[named[1]] += [named[2]] * (named[2] not in self.names[named[1]])
        elif _SIZES.fullmatch(line):
            self.sizes, self.phases = list(map(int, re.findall(r"\d+", line))), ()
        elif line.startswith("+F"):
            self._take_fields(*line.split(":"))
        elif words := line.split():
            self._take_words(words)

    def _take_words(self, words: list[str]) -> None:
        half, count = len(words) // 2, len(self.phases)
        if half and all(word in _PHASES for word in words[half:]):
            self.phases = tuple(_PHASES[word] for word in words[half:])
        elif (
            count
            and len(words) > 2 * count
            and all(re.fullmatch(r"([\d.]+|inf)s", w) for w in words[-2 * count : -count])
        ):
            name = " ".join(words[: -2 * count])
            # As -mr names them: `256 bits ecdsa (nistp256)` and `2048 bits ffdh`.
            name = re.sub(r"^(\d+) bits? (.*)", lambda m: m[2] if "(" in m[2] else f"{m[2]} {m[1]} bits", name)
            for phase, time, rate in zip(self.phases, words[-2 * count : -count], words[-count:], strict=True):
                self.rates.append(_Rate(name + _KINDS.get(self.phases, ""), phase, _more_precise_rate(time[:-1], rate)))
        elif not count:
            cells = [word for word in words[1:] if _BYTE_RATE.fullmatch(word)]
            # A small rate has no k, and is in bytes.
            if cells == words[-len(cells) :] and (self.sizes or cells[-1].endswith("k")):
                rates = [float(cell.removesuffix("k")) * (1000 if cell.endswith("k") else 1) for cell in cells]
                self._take_bytes(" ".join(words[: -len(cells)]), rates)

    def _take_bytes(self, name: str, bytes_per_s: list[float]) -> None:
        if len(bytes_per_s) != len(self.sizes) or not all(self.sizes):
            raise ValueError("its rates do not match a header of sizes")
        if key := next((key for key in self.awaited if key[0] == "+F"), None):
            # The parent may only know it as `evp`.
            name = ":".join(self.awaited.pop(key)[2 : -len(self.sizes)])
        self.rates += (
            _Rate(name, "run", rate / size, size) for rate, size in zip(bytes_per_s, self.sizes, strict=True)
        )

    def _take_fields(self, tag: str, *fields: str) -> None:
        number, *rest = fields
        if tag == "+F":
            self._take_bytes(rest[0] if rest else "", list(map(float, rest[1:])))
            return
        self.awaited.pop((tag, number), None)
        if tag in _UNNAMED and (names := self.names[_UNNAMED[tag][0]]):
            phases: tuple[str, ...] = _UNNAMED[tag][1]
            name = names.pop(0) + _KINDS[phases]
        elif tag in _TABLES:
            label, *rest = rest
            if tag in ("+F4", "+F5"):
                label = _CURVES.get((number, label), f"curve {number} of {label} bits")
            elif tag in ("+F6", "+F7"):
                label, *rest = rest
            name, phases = _TABLES[tag].name.format(label), _TABLES[tag].phases
        else:
            self.left_out.append(f"{tag}:{number}")
            return
        rates = list(map(float, rest))
        if len(rates) not in (len(phases), 2):
            raise ValueError("it is cut short")
        # No verification or key agreement takes a second.
        if tag in _TABLES and 0 < max(rates[: len(phases)]) < 1:
            raise ValueError("it has times in place of rates, as -mr had before OpenSSL 1.1.1; leave out -mr")
        self.rates += (_Rate(name, phase, rate) for phase, rate in zip(phases, rates, strict=False))

    def timings(self) -> Iterator[Timing]:
        lost = self.forked - len(self.children) if self.children else 0
        context = {title: text for title, text in (("version", self.version), ("clock", self.clock)) if text}
        # One call may time `sha256` and `-evp sha256`, which are not repeats.
        names = number_duplicates((rate.name, (rate.phase, rate.size)) for rate in self.rates)
        for rate, name in zip(self.rates, names, strict=True):
            settings = {BENCHMARK: name, "phase": rate.phase} | (
                {"message_length": str(rate.size)} if rate.size else {}
            )
            timing = Timing(settings, None, processes={"processes": self.forked or 1}, context=context)
            if lost > 0:
                timing.error = f"{lost} of the {self.forked} processes gave no result."
            elif 0 < rate.per_s < float("inf"):
                timing.wall_ns, timing.metrics = 1e9 / rate.per_s, {"ops/s": rate.per_s}
            yield timing


def _more_precise_rate(time: str, rate: str) -> float:
    """The rate, from whichever has more digits: a quick operation takes 0.0000s, and a slow one has a rate of 0.2."""
    digits = [len(re.sub(r"\D", "", text).lstrip("0")) for text in (time, rate)]
    return 1 / float(time) if digits[0] > digits[1] else float(rate)


def recognises(text: str, options: ImportOptions) -> bool:
    return bool(_OUTPUT.search(text))


def read(text: str, options: ImportOptions) -> Report:
    runs = [_Run()]
    lines = text.split("\n")
    for number, line in enumerate(map(str.strip, lines), start=1):
        if runs[-1].ends_before(line):
            runs.append(_Run())
        earlier_rates = len(runs[-1].rates)
        try:
            runs[-1].take(line)
        except ValueError as error:
            raise BadInputError(f"line {number}: {error}") from None
        if number == len(lines) and len(runs[-1].rates) > earlier_rates and not _WHOLE_ROW.fullmatch(lines[-1]):
            raise BadInputError(f"line {number}: it is cut short within a rate; if it is whole, add a line break")
    return Report([timing for run in runs for timing in run.timings()], list(_notes(runs)))


def _notes(runs: list[_Run]) -> Iterator[str]:
    if left_out := [row for run in runs for row in run.left_out]:
        yield f"Rows that -mr does not name are left out: {first_few(left_out)}. Save standard error too, with 2>&1."
    clocks = {run.clock for run in runs if run.rates}
    if clocks:
        yield "Each call of openssl speed gives one timing, the inverse of its rate; six calls give an interval."
    if "elapsed" in clocks:
        yield "Rates are by elapsed time with -elapsed, and always with -multi."
    if clocks - {"elapsed"}:
        doubt = "is, unless -elapsed was given," if "" in clocks else "is"
        mixed = " So a speedup over it may be too low; use -elapsed or -multi 1." * any(run.forked for run in runs)
        yield f"The time of a call without -multi {doubt} user CPU time.{mixed}"
