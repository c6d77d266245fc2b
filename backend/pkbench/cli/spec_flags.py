"""A spec from a command line: a file or a preset, and flags that override its fields."""

from collections.abc import Collection
from typing import Annotated, Any

import typer

from pkbench import limits
from pkbench.cli.client import Client
from pkbench.cli.files import read_file
from pkbench.documents import read_document
from pkbench.errors import BadInputError
from pkbench.papers.presets import get_preset
from pkbench.specs.schema import (
    COUNT_INSTRUCTIONS,
    INTERLEAVE,
    LATENCY_PASS,
    LATER_FIELDS,
    METHOD_FIELDS,
    PRECISION,
    SECURITY_BITS,
    SECURITY_LEVELS,
    Spec,
    Sweep,
    as_list,
)

SpecWords = Annotated[
    list[str] | None, typer.Argument(metavar="SPEC", help="A YAML or JSON file, and flags that override its fields.")
]

_SIZES = {"curve", "key_bits"}


class GivenSpec:
    """What a command line asks for. Bad input is refused here, before any server is started or asked."""

    def __init__(self, words: list[str], preset: str | None = None, *, full: bool = False) -> None:
        files, self._flags = _split(words)
        if len(files) + (preset is not None) > 1:
            raise BadInputError(f"give one spec file or one --preset, not {' and '.join([*files, preset or ''])}")
        if full and preset is None:
            raise BadInputError("needs --preset", "--full")
        if not (files or preset or self._flags):
            raise BadInputError("give a spec file, --preset or --algorithm; see `pkbench measure --help`")
        self._base = _preset(preset, full) if preset else _file(files[0]) if files else Spec()
        self._has_own_rounds = bool(files) and "rounds" in self._base.model_fields_set
        self.spec()

    def spec(self, parameters: Collection[str] = ()) -> Spec:
        """The spec with its flags applied.

        A flag named in `parameters`, a program's, is an option whatever its value.
        """
        fields: dict[str, Any] = {}
        options: dict[str, Any] = {}
        for name, text in self._flags.items():
            listed = name in (*Sweep.model_fields, *LATER_FIELDS, "tags", "machine") or name not in Spec.model_fields
            value = [item.strip() for item in text.split(",")] if listed and "," in text else text
            (fields if name not in parameters and _is_field(name, value) else options)[name] = value
        document = _without(self._base.model_dump(), self._flags)
        if "sweeps" in document:
            document["sweeps"] = [_without(sweep, self._flags) for sweep in document["sweeps"]]
        if PRECISION in fields and not self._has_own_rounds:
            document.pop("rounds", None)
        return Spec.parse(document | {"options": document.get("options", {}) | options or None} | fields)

    def spec_for(self, client: Client) -> Spec:
        """The spec, after asking the server whether a flag such as --precision names a parameter of the program."""
        spec = self.spec()
        if self._flags.keys().isdisjoint(METHOD_FIELDS):
            return spec
        named = {str(name).casefold() for axes in spec.all_axes() for name in axes.get("algorithm", [])}
        algorithms = [one for one in client.json("GET", "/catalogue")["algorithms"] if one["name"].casefold() in named]
        return self.spec({axis["name"] for one in algorithms for axis in one["axes"] if axis["name"] in METHOD_FIELDS})


def build_spec(words: list[str], preset: str | None, *, full: bool) -> Spec:
    """A command line's spec without a server, where a flag with a field's name and a fitting value is that field."""
    return GivenSpec(words, preset, full=full).spec()


def _is_field(name: str, value: str | list[str]) -> bool:
    """Whether a flag sets a spec's field.

    A program may have a parameter with a later field's name, so a value that the field refuses is an option.
    """
    if name == SECURITY_BITS:
        return all(item in map(str, SECURITY_LEVELS) for item in as_list(value))
    if name in (PRECISION, INTERLEAVE):
        try:
            Spec.parse({name: value})
        except BadInputError:
            return False
    return value in ("true", "false") if name in (LATENCY_PASS, COUNT_INSTRUCTIONS) else name in Spec.model_fields


def _split(words: list[str]) -> tuple[list[str], dict[str, str]]:
    files: list[str] = []
    flags: dict[str, str] = {}
    remaining = iter(words)
    for word in remaining:
        if not word.startswith("--"):
            files.append(word)
            continue
        flag, equals, attached = word.partition("=")
        value = attached if equals else next(remaining, None)
        if value is None or (not equals and value.startswith("--")):
            raise BadInputError("needs a value", flag)
        name = flag.removeprefix("--").replace("-", "_")
        flags[name] = f"{flags[name]},{value}" if name in flags else value
    return files, flags


def _without(sweep: dict[str, Any], flags: dict[str, str]) -> dict[str, Any]:
    """A sweep without the fields that flags replace. A size replaces a curve, and a curve a size."""
    replaced = flags.keys() | (_SIZES if _SIZES & flags.keys() else set())
    # The flag for a program's `precision` leaves the spec's own alone.
    kept = {name: value for name, value in sweep.items() if name not in replaced or name in METHOD_FIELDS}
    if "options" in kept:
        kept["options"] = {name: value for name, value in kept["options"].items() if name not in replaced}
    return kept


def _preset(name: str, full: bool) -> Spec:
    preset = get_preset(name)
    return preset.full_spec if full and preset.full_spec else preset.spec


def _file(name: str) -> Spec:
    data = read_file(name, limits.BODY_BYTES)
    try:
        return Spec.parse(read_document(data))
    except BadInputError as error:
        raise BadInputError(f"{name}: {error}") from None
