"""A spec that someone is still writing: as much of it as can be read, and all that is wrong with it."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field
from pydantic_core import PydanticSerializationError, to_json

from pkbench.catalogue.schema import COMMON_AXES, Algorithm
from pkbench.errors import BadInputError
from pkbench.schema import Problem, Schema
from pkbench.specs.counts import Cores
from pkbench.specs.schema import Spec, as_list, named_fields
from pkbench.specs.values import accept, never_valid, with_option_ranges


class Reading(Schema):
    spec: dict[str, Any] = Field(description="The fields that were given, in the usual spelling; wrong ones as written")
    problems: list[Problem] = Field(description="One for each field that is wrong by itself")


def read_draft(document: Any, algorithms: Sequence[Algorithm]) -> Reading:
    """Reads what it can of a draft, and lists its problems. Only a document that is no mapping of fields is refused."""
    written = named_fields(document, "spec")
    valid: dict[str, Any] = {}
    errors: list[BadInputError] = []
    for part in _parts(written):
        try:
            valid = _merged(valid, Spec.parse(part).model_dump(include=set(part)))
        except BadInputError as error:
            errors.append(error)

    names = as_list(valid.get("algorithm", []))
    algorithm = next((one for one in algorithms if [one.name.casefold()] == [name.casefold() for name in names]), None)
    draft = _merged(written, valid)
    if algorithm and "sweeps" not in written:
        errors += _respell(draft, valid, algorithm)
    try:
        to_json(draft)
    except PydanticSerializationError:
        raise next(iter(errors), BadInputError("holds text that is not valid Unicode", "spec")) from None
    return Reading(spec=draft, problems=[Problem(detail=_printable(error), field=error.field) for error in errors])


def _parts(written: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each field and each option as a spec of its own. Spells the options' names as usual on the way."""
    for name, value in written.items():
        if name == "options" and isinstance(value, dict):
            written[name] = named_fields(value, name)
            yield from ({name: {option: given}} for option, given in written[name].items())
        else:
            yield {name: value}


def _merged(fields: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    options = {"options": fields.get("options", {}) | more["options"]} if "options" in more else {}
    return fields | more | options


def _respell(draft: dict[str, Any], valid: dict[str, Any], algorithm: Algorithm) -> list[BadInputError]:
    """Spells the draft's valid values as the catalogue does, and returns the errors of the others."""
    draft["algorithm"] = algorithm.name
    errors: list[BadInputError] = []
    options = {name: value for name, value in valid.get("options", {}).items() if name not in COMMON_AXES}
    for name, given in ({name: valid[name] for name in COMMON_AXES if name in valid} | options).items():
        try:
            # Any machine will do to check a count such as `auto`, which stays as it was written.
            asked = Spec.parse({"options": {name: given}} if name in options else {name: given}).fitted_to(Cores())
            refusals = list(never_valid(with_option_ranges(asked.axes(), [algorithm]), [algorithm]))
        except BadInputError as refusal:
            refusals = [refusal]
        errors += refusals
        if refusals:
            continue
        # What is valid and yet not the catalogue's is `all`, an implementation taken out of it, or such a count.
        accepted = [accept(algorithm, name, value) or (name, str(value).lower()) for value in as_list(given)]
        axis, values = accepted[0][0], [value for _, value in accepted]
        fields = draft if name in COMMON_AXES else draft["options"]
        # A size becomes its curve, unless that would hide that both were given.
        if axis == name or axis not in fields:
            fields[axis] = values if isinstance(given, list) else values[0]
            if axis != name:
                del fields[name]
    return errors


def _printable(error: BadInputError) -> str:
    return str(error).encode(errors="replace").decode()
