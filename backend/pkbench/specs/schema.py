"""A spec's fields. What needs no catalogue is checked here; the rest in sweep.py."""

import difflib
import enum
import itertools
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    ValidationInfo,
    model_serializer,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from pkbench import limits
from pkbench.catalogue.schema import COMMON_AXES, Value, as_whole_number
from pkbench.errors import BadInputError
from pkbench.schema import Storable, Text
from pkbench.specs.counts import Cores, as_relative_count, expand_range, resolve_count

SECURITY_LEVELS = (112, 128, 192, 256)
# Fields that came after the first release, whose programs may have parameters of these names and flags for them.
SECURITY_BITS, LATENCY_PASS = "security_bits", "latency_pass"
# These apply to programs too, so in a spec they are never handed to a parameter. Their flags are.
METHOD_FIELDS = PRECISION, INTERLEAVE, COUNT_INSTRUCTIONS = "precision", "interleave", "count_instructions"
LATER_FIELDS = (SECURITY_BITS, LATENCY_PASS, *METHOD_FIELDS)
BOTH_SIZES = "give key_bits or curve, not both"

ROUNDS_FOR_PRECISION = 200

# The fields whose counts may depend on the machine, and their limits.
_RELATIVE = {"message_length": limits.MESSAGE_LENGTH, "processes": limits.PROCESSES, "threads": limits.THREADS}
_RANGES = "Also as text: a range such as `1..8` or `1..64*2`"
_OF_WORKERS = (
    f"{_RANGES}, `cores`, `2*cores`, `1..cores`, or `auto`: powers of two up to the usable cores, and that number"
)


def shown(value: object) -> str:
    """A user's value, short enough for an error message."""
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(name[:100], known, n=1)
    hint = f" (did you mean {close[0]}?)" if close else ""
    return f"unknown {kind} {shown(name)}{hint}; allowed: {', '.join(known) or 'none'}"


def split_thousands(values: Sequence[object]) -> str | None:
    """What to tell someone whose 1,024 has become the list of 1 and 024."""
    for before, value in itertools.pairwise(values):
        if isinstance(value, str) and re.fullmatch(r"[0-9]{1,3},0[0-9]{2}", typed := f"{before},{value}"):
            return f"a comma parts values, so {typed} would be {before} and {int(value)}; write {before}{value}"
    return None


def _plain(value: Any) -> Any:
    """Text becomes a number or boolean only if that loses nothing: 0123456 may be a commit. Axes read the rest."""
    number = as_whole_number(value)
    if not isinstance(value, str):
        return number if number is not None else str(value) if isinstance(value, float) else value
    text = value.strip()
    if number is not None and str(number) == text and abs(number) <= limits.SEED:
        return number
    return {"true": True, "false": False}.get(text, text)


def _each(value: Any, field: str | None, convert: Callable[[Any], Any]) -> Any:
    if not isinstance(value, list):
        return convert(value)
    if not value:
        raise BadInputError("must be one value or a list with at least one", field)
    return [convert(item) for item in value]


def with_ranges(value: Any, field: str | None) -> Any:
    """One value or a list, with the numbers of each range in its place."""
    if not isinstance(value, list):
        return expand_range(value, field) or value
    values: list[Any] = []
    for item in value:
        values += expand_range(item, field) or [item]
        if len(values) > limits.VALUES_IN_DOCUMENT:
            raise BadInputError(f"has more than {limits.CASES} values", field)
    return values


def _whole(low: int, high: int, *, many: bool = False) -> BeforeValidator:
    def validate(value: Any, info: ValidationInfo) -> Any:
        of_workers = info.field_name in ("processes", "threads")

        def convert(item: Any) -> int | str:
            if info.field_name in _RELATIVE and (text := as_relative_count(item, with_auto=of_workers)):
                return text
            number = as_whole_number(item)
            if number is None or not low <= number <= high:
                hint = "; write a number without commas, and several as a list" if many and "," in shown(item) else ""
                if many and number is None and not hint:
                    hint = "; a range reads 1..8 or 1..64*2" + ", and auto scales to the machine" * of_workers
                problem = f"must be a whole number from {low} to {high}, not {shown(item)}{hint}"
                raise BadInputError(problem, info.field_name)
            return number

        if many and (problem := split_thousands(as_list(value))):
            raise BadInputError(problem, info.field_name)
        return _each(with_ranges(value, info.field_name), info.field_name, convert) if many else convert(value)

    return BeforeValidator(validate)


def _levels(value: Any) -> Any:
    def convert(item: Any) -> int | None:
        if as_whole_number(item) not in SECURITY_LEVELS:
            levels = ", ".join(map(str, SECURITY_LEVELS))
            raise BadInputError(f"must be one of {levels}, not {shown(item)}", SECURITY_BITS)
        return as_whole_number(item)

    return _each(value, SECURITY_BITS, convert)


def _fraction(value: Any, info: ValidationInfo) -> float:
    """A fraction between 0 and 1, given as such or as a percentage."""
    text = str(value).strip()
    try:
        fraction = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        fraction = math.nan
    if not 0 < fraction < 1:
        raise BadInputError(f"must be a fraction such as 0.01, or 1%, not {shown(value)}", info.field_name)
    return fraction


def _names(value: Any, info: ValidationInfo) -> Any:
    def convert(item: Any) -> str:
        if not isinstance(item, str):
            raise BadInputError(f"must be a name or a list of names, not {shown(item)}", info.field_name)
        return item.strip()

    return _each(value, info.field_name, convert)


def _options(value: Any) -> dict[str, Any]:
    def convert(field: str, given: Any) -> Any:
        plain = _each(given, field, _plain)
        for item in as_list(plain):
            if not isinstance(item, bool | int | str) or not str(item).isprintable():
                raise BadInputError(f"must be a name, a number, true or false, not {shown(item)}", field)
        return plain

    options = named_fields(value, "options")
    return {name: convert(f"options.{name}", given) for name, given in options.items()}


def named_fields(value: Any, what: str) -> dict[str, Any]:
    """A mapping with its keys in the usual spelling, and without those left empty."""
    if not isinstance(value, dict):
        raise BadInputError(f"must be a mapping of names to values, not {shown(value)}", what)
    fields: dict[str, Any] = {}
    for key, given in value.items():
        name = re.sub(r"[ -]", "_", str(key).strip().lower())
        if not re.fullmatch(r"\w{1,100}", name, re.ASCII):
            raise BadInputError(f"{shown(key)} is not a field's name", what)
        if name in fields:
            raise BadInputError("is given twice", name)
        fields[name] = given
    return {name: given for name, given in fields.items() if given is not None}


def as_list[T](value: T | list[T]) -> list[T]:
    return value if isinstance(value, list) else [value]


# What the API returns is always fitted to a machine, and so has only numbers.
Count = int | SkipJsonSchema[str]
Names = Annotated[Text | list[Text], BeforeValidator(_names)]
Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS), Storable]
Notes = Annotated[str, Field(max_length=limits.NOTES_CHARACTERS), Storable]
Link = Annotated[str, Field(max_length=2000, pattern=r"^https?://[!#-;=?-~]+$")]
Tag = Annotated[str, Field(min_length=1, max_length=limits.TAG_CHARACTERS), Storable]
Tags = Annotated[list[Tag], Field(max_length=limits.TAGS), BeforeValidator(as_list)]


class Interleave(enum.StrEnum):
    """How closely the cases of a round share their time on the machine."""

    RUNS = "runs"
    PASSES = "passes"
    TOGETHER = "together"


class Sweep(BaseModel):
    """Axes, each with one value or a list. Their product is measured."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    algorithm: Names | None = None
    implementation: Names | None = Field(
        None, description="`all` stands for every one that the machine has for the case, and `-NAME` takes one out"
    )
    curve: Names | None = None
    key_bits: Annotated[int | list[int], _whole(1, 2**20, many=True)] | None = Field(None, description=_RANGES)
    security_bits: Annotated[int | list[int], BeforeValidator(_levels)] | None = Field(
        None, description="112, 128, 192 or 256: each algorithm's smallest usual size that reaches it"
    )
    message_length: Annotated[Count | list[Count], _whole(1, limits.MESSAGE_LENGTH, many=True)] | None = Field(
        None, description=f"{_RANGES}, or so much for each usable core, as in `128*cores`"
    )
    processes: Annotated[Count | list[Count], _whole(1, limits.PROCESSES, many=True)] | None = Field(
        None, description=_OF_WORKERS
    )
    threads: Annotated[Count | list[Count], _whole(1, limits.THREADS, many=True)] | None = Field(
        None, description=_OF_WORKERS
    )
    options: Annotated[dict[str, Value | list[Value]], BeforeValidator(_options)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, value: Any) -> Any:
        if isinstance(value, cls):
            return value
        fields = named_fields(value, cls.__name__.lower())
        for name in fields:
            if name not in cls.model_fields:
                raise BadInputError(unknown("field", name, cls.model_fields), name)
        # Of several algorithms, some may take the one and some the other.
        if "curve" in fields and "key_bits" in fields and len(as_list(fields.get("algorithm"))) < 2:
            raise BadInputError(BOTH_SIZES, "key_bits")
        return fields

    @model_serializer(mode="wrap")
    def _without_unset(self, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # A return annotation would replace the fields in the OpenAPI document.
        return {name: value for name, value in serialize(self).items() if value is not None}

    def fitted_to(self, cores: Cores) -> Self:
        """A copy with numbers in place of the counts that depend on the machine."""
        fitted: dict[str, Any] = {}
        for name, most in _RELATIVE.items():
            given, usable = getattr(self, name), cores.of_ranks if name == "processes" else cores.of_process
            if any(isinstance(count, str) for count in as_list(given)):
                counts = list(
                    dict.fromkeys(one for count in as_list(given) for one in resolve_count(count, usable, most))
                )
                fitted[name] = counts if len(counts) > 1 else counts[0]
        return self.model_copy(update=fitted)

    def axes(self) -> dict[str, list[Value]]:
        """The axes that are named here, options among them, without repeated values."""
        common = {name: getattr(self, name) for name in ("algorithm", *COMMON_AXES)}
        given = {name: value for name, value in common.items() if value is not None}
        for name, value in (self.options or {}).items():
            if name in common:
                raise BadInputError(f"is not an option; write {name} beside options", f"options.{name}")
            given[name] = value
        return {name: list(dict.fromkeys(as_list(value))) for name, value in given.items()}


EXAMPLE: dict[str, Any] = {
    "name": "ElGamal scaling",
    "algorithm": "ec-elgamal",
    "key_bits": [64, 256],
    "message_length": 1024,
    "threads": [1, 2],
    "options": {"encoding": "char"},
    "rounds": 10,
}


class Spec(Sweep):
    """What to measure. Only `algorithm` is required."""

    model_config = ConfigDict(json_schema_extra={"examples": [EXAMPLE]})

    name: Name | None = None
    sweeps: list[Sweep] | None = Field(
        None,
        min_length=1,
        max_length=limits.SWEEPS,
        description="For a grid that is not one product: each entry overrides the axes above, and all are measured",
    )
    rounds: Annotated[int, _whole(1, limits.ROUNDS)] = Field(
        10, description=f"With `precision`, the most, and by default {ROUNDS_FOR_PRECISION}"
    )
    precision: Annotated[float, BeforeValidator(_fraction)] | None = Field(
        None, description="Add rounds until every ratio's interval reaches no further than this fraction to either side"
    )
    interleave: Interleave | None = Field(
        None,
        description="`passes`, the default for built-in algorithms, has cases take short turns; `runs` runs each whole;"
        " `together` runs serial programs at once on one CPU, and takes their CPU time",
    )
    count_instructions: bool | None = Field(
        None,
        description="Also count a serial program's instructions, in runs of their own; a gate then decides on them",
    )
    seed: Annotated[int, _whole(0, limits.SEED)] = 1
    keygen: bool | None = Field(None, description="Time `keygen` and `overall`; by default unless the key is slow")
    latency_pass: bool | None = Field(
        None, description="Also time single operations, in a pass of their own; by default as the algorithm says"
    )
    timeout_seconds: Annotated[int, _whole(1, limits.TIMEOUT_SECONDS)] | None = Field(
        None, description="For one run of one case; by default 20 times its estimate, and at least 600"
    )
    machine: Name | Annotated[list[Name], Field(min_length=1, max_length=limits.MACHINES)] | None = Field(
        None, description="A name or id, a list of them, or `all` that are up; by default the first that is free"
    )
    preset: Name | None = Field(None, description="The preset that this spec comes from, for its citation")
    commit: Name | None = Field(None, description="The commit that a CI job measures")
    branch: Name | None = Field(None, description="A newer commit on it supersedes a waiting experiment of this name")
    ci_url: Link | None = Field(None, description="A link to the CI job; it is shown, and never fetched")
    tags: Tags | None = None
    notes: Notes | None = None

    @model_validator(mode="after")
    def _allow_rounds_for_precision(self) -> Self:
        if self.precision and "rounds" not in self.model_fields_set:
            self.rounds = ROUNDS_FOR_PRECISION
        return self

    @classmethod
    def parse(cls, document: Any) -> Self:
        try:
            return cls.model_validate(document)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            raise BadInputError(error["msg"], str(error["loc"][0])) from None

    def fitted_to(self, cores: Cores) -> Self:
        sweeps = {"sweeps": [sweep.fitted_to(cores) for sweep in self.sweeps]} if self.sweeps else {}
        return super().fitted_to(cores).model_copy(update=sweeps)

    def all_levels(self) -> list[list[int]]:
        """The security levels of each sweep. They are no axis: a program may have a parameter of the same name."""
        given = (sweep.security_bits or self.security_bits or [] for sweep in self.sweeps or [Sweep()])
        return [list(dict.fromkeys(as_list(levels))) for levels in given]

    def all_axes(self) -> list[dict[str, list[Value]]]:
        """The axes of each sweep, over those that all of them share."""
        merged = []
        for sweep in self.sweeps or [Sweep()]:
            shared, own = self.axes(), sweep.axes()
            if own.keys() & {"curve", "key_bits"}:
                shared = {name: values for name, values in shared.items() if name not in ("curve", "key_bits")}
            merged.append(shared | own)
        return merged
