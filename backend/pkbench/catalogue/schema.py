"""The catalogue's format; docs/protocol.md explains each field."""

import enum
import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator

from pkbench.schema import Schema, Text

type Value = bool | int | str

# Every other axis is one of the algorithm's own options.
COMMON_AXES = ("implementation", "curve", "key_bits", "message_length", "processes", "threads")
# Options that pkbench itself adds: to a program with a repository, to one that scales weakly, and to a gate's cases.
REVISION, SCALING, SIDE = "revision", "scaling", "side"
# An option that a worker adds to every algorithm, unless a program has such a parameter, and its non-default value.
PLACEMENT, SPREAD = "placement", "spread"
# What git takes for a commit, but never an option, a URL or a path out of the repository. A...B is their merge base.
_IN_NAME = r"^\x00-\x20\x7f:?*\[\\."
REVISION_PATTERN = rf"^[{_IN_NAME}/-](?:\.?[{_IN_NAME}]|\.\.\.[{_IN_NAME}/-]){{0,199}}$"
NUMBER_PATTERN = r"^[+-]?(?:[0-9]{1,20}\.?[0-9]{0,25}|\.[0-9]{1,25})(?:[eE][+-]?[0-9]{1,3})?$"

_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,20}(\.0)?")
_BOOLEANS = {"yes": True, "no": False}


def _is_revision(text: str) -> str:
    if not re.fullmatch(REVISION_PATTERN, text):
        raise ValueError("must be the name of a commit, branch or tag")
    return text


Revision = Annotated[Text, AfterValidator(_is_revision)]


class Bounds(Schema):
    min: int | None = None
    max: int | None = None

    def __contains__(self, value: object) -> bool:
        if not isinstance(value, int) or isinstance(value, bool):
            return False
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)


class NumberRange(Schema):
    """The values of an axis that takes fractions."""

    min: float
    max: float

    def accept(self, text: str) -> Value | None:
        """A whole number, or else text in one spelling, so that 0.10 and 1e-1 are one case."""
        if not (re.fullmatch(NUMBER_PATTERN, text) and self.min <= float(text) <= self.max):
            return None
        number = Decimal(text).normalize()
        return int(number) if number == int(number) and abs(number) <= 2**53 else str(number).lower()


type Condition = dict[str, list[Value] | Bounds]


def holds(condition: Condition, axes: Mapping[str, Value | None]) -> bool:
    return all(axes.get(name) in allowed for name, allowed in condition.items())


def as_text(value: Value) -> str:
    """A value as a spec spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_whole_number(value: object) -> int | None:
    """A value as an int, however it was quoted or spelled, or None if it is no whole number."""
    text = str(value).strip() if isinstance(value, str | float) else ""
    return value if type(value) is int else int(text.removesuffix(".0")) if _WHOLE_NUMBER.fullmatch(text) else None


class Choice(Schema):
    value: Value
    help: str = ""
    key_bits: int | None = None
    unavailable: str | None = None
    warning: str | None = None
    # The rest are about an implementation: that it does not have the algorithm at all, the library behind it (ours
    # have none), and which other one runs the very same code on this machine.
    absent: bool = False
    library: str | None = None
    same_as: str | None = None


class Axis(Bounds):
    name: str
    title: str
    help: str = ""
    default: Value
    choices: list[Choice] | None = None
    pattern: str | None = None
    numbers: NumberRange | None = None
    suggested: list[int] = []
    changes_output: bool = False
    changes_key: bool = False
    parallel: bool = False
    implies: str | None = None

    def choice(self, value: Value) -> Choice | None:
        wanted = as_text(value).casefold()
        return next((choice for choice in self.choices or [] if as_text(choice.value).casefold() == wanted), None)

    def accept(self, value: Value) -> Value | None:
        """The value as the catalogue spells it, or None if this axis never takes it."""
        text = as_text(value)
        if self.numbers:
            return self.numbers.accept(text)
        if self.pattern:
            return text if re.fullmatch(self.pattern, text) else None
        if self.choices is None:
            number = as_whole_number(value)
            return number if number in self else None
        choice = self.choice(value) or self.choice(_BOOLEANS.get(text.lower(), value))
        return None if choice is None else choice.value

    def allowed(self) -> str:
        if self.numbers:
            return f"a number from {self.numbers.min:g} to {self.numbers.max:g}"
        if self.pattern:
            return "the name of a commit, branch or tag; `pkbench track` measures a range"
        if self.choices is None:
            return f"a whole number from {self.min} to {self.max}"
        return "one of " + ", ".join(as_text(choice.value) for choice in self.choices)


class Rule(Schema):
    when: Condition
    require: Condition
    reason: str

    def is_broken_by(self, axes: Mapping[str, Value | None]) -> bool:
        return holds(self.when, axes) and not holds(self.require, axes)


class Cost(Schema):
    when: Condition
    factor: float
    bits_exponent: float = 0


class SecurityLevel(Schema):
    bits: int
    when: Condition
    # The axes of the size that people usually choose for this level, if there is one.
    usual: dict[str, Value] | None = None


class Timer(enum.StrEnum):
    """Where a registered program's time comes from: its whole process, or a time or a rate that it prints."""

    PROCESS = "process"
    TIME = "time"
    RATE = "rate"


class Algorithm(Schema):
    name: str
    title: str
    help: str = ""
    family: str | None = None
    phases: list[str]
    keygen_when: Condition | None = None
    # A case that breaks one of these rules has no keygen phase, whatever its spec asks for.
    keygen_rules: list[Rule] = []
    latency_pass: bool = False
    # In ascending order.
    security_levels: list[SecurityLevel] = []
    length_unit: str = "bytes"
    axes: list[Axis]
    rules: list[Rule] = []
    costs: list[Cost] = []
    # True for a program from a manifest, which may also limit the time of one run.
    registered: bool = False
    timeout_s: float | None = None
    mpi: bool = False
    timer: Timer | None = None
    # Whether each case runs once, untimed, before the first round.
    warm_up: bool = False

    def axis(self, name: str) -> Axis | None:
        return next((axis for axis in self.axes if axis.name == name), None)

    @property
    def implementations(self) -> list[Choice]:
        """The choices of the axis `implementation`, available or not."""
        axis = self.axis("implementation")
        return (axis.choices or []) if axis else []

    @property
    def is_placed(self) -> bool:
        """Whether its option `placement` is the worker's, and no parameter of a program."""
        return (axis := self.axis(PLACEMENT)) is not None and axis.parallel

    @property
    def options(self) -> list[Axis]:
        return [axis for axis in self.axes if axis.name not in COMMON_AXES]


class BuildFacts(Schema):
    compiler: str
    flags: str
    libraries: dict[str, str]


class BrokenManifest(Schema):
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.message}"


class Plugin(Schema):
    name: str
    library: str | None = None
    help: str = ""
    algorithms: list[str] = []
    unavailable: str | None = None


class Catalogue(Schema):
    build: BuildFacts
    cpu_extensions: list[str]
    reference_ns: float
    curves: list[dict[str, Any]]
    algorithms: list[Algorithm]
    plugins: list[Plugin] = []
    broken_manifests: list[BrokenManifest] = []

    def algorithm(self, name: str) -> Algorithm | None:
        return next((algorithm for algorithm in self.algorithms if algorithm.name.casefold() == name.casefold()), None)

    def option_names(self, used: Collection[str]) -> list[str]:
        """The options of the programs in use and of every built-in algorithm, so that all tables have equal columns."""
        algorithms = (algorithm for algorithm in self.algorithms if not algorithm.registered or algorithm.name in used)
        return list(dict.fromkeys(axis.name for algorithm in algorithms for axis in algorithm.options))
