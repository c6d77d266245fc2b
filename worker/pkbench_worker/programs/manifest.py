"""A manifest's fields; docs/programs.md explains them."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from pkbench import limits
from pkbench.catalogue.phases import ADDED_PHASES
from pkbench.catalogue.schema import (
    NUMBER_PATTERN,
    REVISION,
    REVISION_PATTERN,
    SCALING,
    SIDE,
    Algorithm,
    Axis,
    Choice,
    NumberRange,
    Revision,
    Rule,
    SecurityLevel,
    Timer,
    Value,
    as_whole_number,
)
from pkbench.results.schemas import RESERVED_COLUMNS
from pkbench.schema import Text
from pkbench.specs.schema import as_list
from pkbench.units import PER_SECOND
from pkbench_worker.programs.numbers import Mark
from pkbench_worker.programs.shell_words import USE_A_SHELL, no_shell_message, shell_word

PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([a-z_][a-z0-9_]*)\}")
MANIFEST_FOLDER = "manifest_folder"
_ALWAYS_THERE = ("threads", "processes", "seed")
# A parameter with one of these names is that axis of the spec, which the built-in algorithms have too.
_SHARED_AXES = {"key_bits": 2**20, "message_length": limits.MESSAGE_LENGTH}

Identifier = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Command = Annotated[list[Text], Field(min_length=1)]
Whole = Annotated[int, Field(ge=-limits.SEED, le=limits.SEED)]
Bound = Annotated[Whole | Annotated[float, Field(allow_inf_nan=False)], Field(union_mode="left_to_right")]
Count = Annotated[int, Field(ge=1, le=limits.SEED)]


class FieldError(ValueError):
    """A fault that only shows between fields, with the path of the one to blame."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
        regex.compile(pattern)
    except (re.error, regex.error) as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return pattern


def _has_one_group(pattern: str) -> str:
    if re.compile(pattern).groups != 1:
        raise ValueError("must have one group in parentheses, around the number")
    return pattern


def _without_percent(value: Any) -> Any:
    percent = isinstance(value, str) and re.fullmatch(r"([0-9]*\.?[0-9]+) ?%", value)
    return float(percent[1]) / 100 if percent else value


Pattern = Annotated[Text, AfterValidator(_compiles)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Parameter(_Part):
    type: Literal["integer", "number", "choice", "boolean"]
    default: Text
    min: Bound = 0
    max: Bound = limits.SEED
    values: list[Text] = []
    help: Text = ""

    def axis(self, name: str) -> Axis:
        axis = Axis(
            name=name, title=name.replace("_", " ").capitalize(), help=self.help, default=0, changes_output=True
        )
        if self.type == "integer":
            axis.min, axis.max = (self._whole(name, bound) for bound in ("min", "max"))
        elif self.type == "number":
            axis.pattern, axis.numbers = NUMBER_PATTERN, NumberRange(min=self.min, max=self.max)
        else:
            values: list[Value] = [True, False] if self.type == "boolean" else list(self.values)
            axis.choices = [Choice(value=value) for value in values]
        if name in _SHARED_AXES:
            self._make_numeric(axis, _SHARED_AXES[name])
        default = axis.accept(self.default)
        if default is None:
            raise FieldError(f"must be {axis.allowed()}", "parameters", name, "default")
        axis.default = default
        return axis

    def _whole(self, name: str, bound: str) -> int:
        value = getattr(self, bound)
        if value != int(value) or abs(value) > limits.SEED:
            raise FieldError("must be a whole number, unless the type is number", "parameters", name, bound)
        return int(value)

    def _make_numeric(self, axis: Axis, most: int) -> None:
        if axis.numbers:
            raise FieldError("takes only whole numbers", "parameters", axis.name, "type")
        if axis.choices is None:
            axis.min, axis.max = max(int(self.min), 1), min(int(self.max), most)
        for choice in axis.choices or []:
            number = as_whole_number(choice.value)
            if number is None or not 1 <= number <= most:
                raise FieldError(f"takes only whole numbers from 1 to {most}", "parameters", axis.name, "values")
            choice.value = number


class Timing(_Part):
    pattern: Annotated[Pattern, AfterValidator(_has_one_group)]
    unit: Literal["ns", "us", "ms", "s", "/s", "k/s", "M/s", "G/s"]
    decimal: Mark | None = None
    exact: bool = False

    @property
    def is_rate(self) -> bool:
        return self.unit in PER_SECOND


class Check(_Part):
    pattern: Pattern | None = None
    equals: Text | None = None
    tolerance: Annotated[float, BeforeValidator(_without_percent), Field(ge=0, lt=1)] | None = None
    absolute_tolerance: float | None = Field(None, ge=0, allow_inf_nan=False)
    every_rank: bool = False
    command: Command | None = None

    @property
    def is_tolerant(self) -> bool:
        return bool(self.tolerance or self.absolute_tolerance)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        about_pattern = self.equals is not None or self.is_tolerant or self.every_rank
        if self.pattern is None and (self.command is None or about_pattern):
            raise ValueError("needs a pattern, or else only a command")
        return self


class Stdin(_Part):
    file: Text | None = Field(None, min_length=1)
    text: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_alone_is_a_file(cls, value: Any) -> Any:
        if isinstance(value, str) and "\n" in value:
            raise ValueError("names a file; for the input itself, write stdin: {text: ...}")
        return {"file": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.file is None) == (self.text is None):
            raise ValueError("needs either a file or text")
        return self


class Source(_Part):
    git: Text = Field(pattern=r"^[^-]")
    build: Command | None = None
    depends_on: Annotated[list[Annotated[Text, Field(min_length=1)]], BeforeValidator(as_list)] = []
    submodules: bool = True
    revision: Revision = "HEAD"
    commit_url: Text | None = Field(None, pattern=r"^https?://[!#-;=?-~]*\{commit\}[!#-;=?-~]*$")
    timeout_seconds: int = Field(3600, ge=1, le=limits.TIMEOUT_SECONDS)


class Manifest(_Part):
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,59}$")
    title: Text | None = None
    help: Text = ""
    command: Command
    stdin: Stdin | None = None
    setup: Command | None = None
    environment: dict[Annotated[str, StringConstraints(pattern=r"^\w+$")], Text] = {}
    parameters: dict[Identifier, Parameter] = {}
    mpi: bool = False
    bind: bool = True
    time: Timing | None = None
    phases: dict[Identifier, Timing] = {}
    items: Count | Text | None = Field(None, union_mode="left_to_right")
    security_bits: Count | dict[Count, Count] | None = None
    check: Check | None = None
    timeout_seconds: int | None = Field(None, ge=1, le=limits.TIMEOUT_SECONDS)
    warm_up: bool = True
    weak_scaling: Identifier | None = None
    source: Source | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for name, parameter in self.parameters.items():
            if name in {*RESERVED_COLUMNS, *_ALWAYS_THERE, REVISION, SCALING, SIDE} - _SHARED_AXES.keys():
                raise FieldError("is the name of a column of the results; choose another", "parameters", name)
            parameter.axis(name)
        if self.time and self.phases:
            raise FieldError("give time or phases, not both", "phases")
        if reserved := self.phases.keys() & ADDED_PHASES.keys():
            raise FieldError("is a phase of the built-in algorithms; choose another name", "phases", reserved.pop())
        growing = self.parameters.get(self.weak_scaling or "")
        if self.weak_scaling and (growing is None or growing.type != "integer"):
            raise FieldError("must name a parameter of type integer", "weak_scaling")
        if self.weak_scaling in _SHARED_AXES:
            raise FieldError("would make that column of the results untrue; name another parameter", "weak_scaling")
        if isinstance(self.security_bits, dict) and "key_bits" not in self.parameters:
            raise FieldError("can go by key size only with a parameter key_bits", "security_bits")
        self._check_items()
        self._check_placeholders()
        if self.setup and (found := shell_word(self.setup)):
            raise FieldError(no_shell_message(self.setup[found[0]], USE_A_SHELL), "setup", found[0])
        return self

    def _check_items(self) -> None:
        if self.items is None and self.timer is Timer.RATE:
            raise FieldError("is needed to make a time of a rate; 1 gives the time of one item", "items")
        if isinstance(self.items, str):
            counts = [f"{{{name}}}" for name, one in self.parameters.items() if _only_counts(one.axis(name))]
            if self.items not in counts:
                known = ", ".join(counts) or "there is none"
                raise FieldError(f"must be a number from 1, or a parameter that is never below 1: {known}", "items")

    def _check_placeholders(self) -> None:
        known = [*self.parameters, *_ALWAYS_THERE, MANIFEST_FOLDER]
        templates: list[tuple[tuple[str | int, ...], str]] = [
            *(((*path, place), word) for path, command in self._commands() for place, word in enumerate(command)),
            *((("environment", name), value) for name, value in self.environment.items()),
            (("stdin",), self.stdin.file or self.stdin.text or "" if self.stdin else ""),
        ]
        for path, template in templates:
            for name in filter(None, PLACEHOLDER.findall(template)):
                if name not in known:
                    raise FieldError(f"{{{name}}} is not one of {', '.join(known)}; write {{{{ for a brace", *path)

    def warnings(self) -> list[str]:
        """Warnings about shell syntax in its commands, which run anyway: a program may want such an argument."""
        building = [(("source", "build"), self.source.build or [])] if self.source else []
        warnings = []
        for path, command in (*self._commands(), *building):
            if found := shell_word(command):
                place, advice = found
                instead = f"unless that is meant, {advice if path == ('command',) else USE_A_SHELL}"
                warnings.append(
                    f"In its manifest's {'.'.join(map(str, path))}, {no_shell_message(command[place], instead)}."
                )
        return warnings

    def _commands(self) -> Iterator[tuple[tuple[str | int, ...], list[str]]]:
        """The commands that take placeholders, each with the path of its field."""
        yield ("command",), self.command
        yield ("setup",), self.setup or []
        yield ("check", "command"), self.check.command or [] if self.check else []

    @property
    def timings(self) -> dict[str, Timing | None]:
        """How each phase's time is read from the output. None means that the whole process is timed."""
        return dict(self.phases) if self.phases else {"run": self.time}

    @property
    def timer(self) -> Timer:
        printed = [timing for timing in self.timings.values() if timing]
        return Timer.RATE if any(one.is_rate for one in printed) else Timer.TIME if printed else Timer.PROCESS

    def security_levels(self) -> list[SecurityLevel]:
        if isinstance(self.security_bits, int):
            return [SecurityLevel(bits=self.security_bits, when={}, usual={})]
        sizes = sorted((bits, size) for size, bits in (self.security_bits or {}).items())
        return [SecurityLevel(bits=bits, when={"key_bits": [size]}, usual={"key_bits": size}) for bits, size in sizes]

    def algorithm(self) -> Algorithm:
        """The program's entry in the catalogue, which tells nothing of commands, paths or URLs."""
        axes = [
            _workers("processes", "MPI ranks.", limits.PROCESSES),
            _workers("threads", "Threads in each process.", limits.THREADS),
            *(parameter.axis(name) for name, parameter in self.parameters.items()),
        ]
        if self.weak_scaling:
            strong = Choice(value="strong", help="The same work on any number of workers")
            weak = Choice(value="weak", help=f"{self.weak_scaling} is multiplied by the number of workers")
            axes.append(
                Axis(name=SCALING, title="Scaling", default="strong", choices=[strong, weak], changes_output=True)
            )
        if self.source:
            about = "A commit, branch or tag of the program's repository."
            axes.append(
                Axis(
                    name=REVISION, title="Revision", help=about, default=self.source.revision, pattern=REVISION_PATTERN
                )
            )
        alone = Rule(when={}, require={"processes": [1]}, reason=f"{self.name} is not an MPI program")
        return Algorithm(
            name=self.name,
            title=self.title or self.name,
            help=self.help,
            registered=True,
            phases=list(self.timings),
            mpi=self.mpi,
            timer=self.timer,
            warm_up=self.warm_up,
            security_levels=self.security_levels(),
            length_unit="operations" if self.items == "{message_length}" else "bytes",
            axes=axes,
            rules=[] if self.mpi else [alone],
            timeout_s=self.timeout_seconds,
        )


def _only_counts(axis: Axis) -> bool:
    values = [choice.value for choice in axis.choices] if axis.choices else [axis.min]
    return all((as_whole_number(value) or 0) >= 1 for value in values)


def _workers(name: str, about: str, most: int) -> Axis:
    return Axis(
        name=name, title=name.title(), help=about, default=1, min=1, max=most, suggested=[1, 2, 4], parallel=True
    )
