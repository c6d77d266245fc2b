"""Reads an export file as it arrives, one case at a time, so that its size does not matter."""

import codecs
import json
from collections.abc import Iterable, Iterator
from typing import Any

import ijson
from pydantic import BaseModel, ValidationError

from pkbench import limits
from pkbench.errors import BadInputError, TooLargeError
from pkbench.transfer.format import VERSION, CaseRecord, ExperimentRecord, ExportFile, Header, Part

_REFUSAL = "not a whole pkbench export"
# A gate has the cases of two commits.
_MOST_CASES = 4 * limits.CASES
# A string is held whole until it ends, so this bounds what the count of values does not.
_CASE_BYTES = limits.IMPORT_BYTES


def export_parts(head: bytes, chunks: Iterable[bytes]) -> Iterator[Part]:
    """The cases and experiments of an export. `head` is the start of the first chunk, and gives the encoding."""
    try:
        yield from _Reader(codecs.iterdecode(chunks, json.detect_encoding(head))).parts()
    except (ijson.JSONError, UnicodeError) as error:
        raise BadInputError(f"{_REFUSAL}: {str(error).splitlines()[0][:200]}") from None


class _Reader:
    def __init__(self, texts: Iterable[str]) -> None:
        self._events: Iterator[tuple[str, Any]] = ijson.basic_parse(
            ijson.from_iter(self._counted(texts)), use_float=True
        )
        self._values = self._bytes = 0

    def _counted(self, texts: Iterable[str]) -> Iterator[bytes]:
        for text in texts:
            self._bytes += len(text)
            if self._bytes > _CASE_BYTES:
                raise TooLargeError(f"one case of the export has more than {_CASE_BYTES} bytes")
            yield text.encode()

    def parts(self) -> Iterator[Part]:
        fields: dict[str, Any] = {}
        for key in self._keys(next(self._events)[0], "the file"):
            event, value = next(self._events)
            if key != "experiments" or event != "start_array":
                fields[key] = self._value(event, value)
                continue
            fields[key] = []
            if "version" in fields and "format" in fields:
                _check_header(fields)
            for place, (event, _) in enumerate(self._items()):
                yield from self._experiment(event, f"experiments.{place}")
        _check_header(fields)
        _validated(ExportFile, fields, "")
        # Only now does the parser see whether anything follows the document.
        next(self._events, None)

    def _experiment(self, start: str, where: str) -> Iterator[Part]:
        fields: dict[str, Any] = {}
        cases: dict[int, CaseRecord] = {}
        for key in self._keys(start, where):
            event, value = next(self._events)
            if key != "cases" or event != "start_array":
                fields[key] = self._value(event, value)
                continue
            for place, item in enumerate(self._items()):
                case = _validated(CaseRecord, self._value(*item), f"{where}.cases.{place}")
                self._values = self._bytes = 0
                if case.number in cases:
                    raise BadInputError(f"{_REFUSAL}: {where}: two cases have the same number")
                if len(cases) == _MOST_CASES:
                    raise TooLargeError(f"{where} has more than {_MOST_CASES} cases")
                yield case
                # The experiment's own checks need no sample but that of the last round.
                last = sorted(case.samples, key=lambda sample: sample.round)[-1:]
                cases[case.number] = case.model_copy(update={"samples": last, "launch": None})
        yield _validated(ExperimentRecord, fields | {"cases": list(cases.values())}, where)

    def _keys(self, start: str, where: str) -> Iterator[str]:
        if start != "start_map":
            raise BadInputError(f"{_REFUSAL}: {where} must be an object")
        return (key for _, key in iter(self._events.__next__, ("end_map", None)))

    def _items(self) -> Iterator[tuple[str, Any]]:
        return iter(self._events.__next__, ("end_array", None))

    def _value(self, event: str, value: Any, depth: int = 0) -> Any:
        """The whole value that starts with this event."""
        self._values += 1
        if self._values > limits.EXPORT_CASE_VALUES:
            raise TooLargeError(f"one case of the export has more than {limits.EXPORT_CASE_VALUES} values")
        if depth > limits.NESTING:
            raise BadInputError(f"{_REFUSAL}: it is nested more than {limits.NESTING} levels deep")
        if event == "start_map":
            return {key: self._value(*next(self._events), depth + 1) for key in self._keys(event, "")}
        if event == "start_array":
            return [self._value(*item, depth + 1) for item in self._items()]
        return value


def _check_header(fields: dict[str, Any]) -> None:
    if (version := _validated(Header, fields, "").version) > VERSION:
        raise BadInputError(f"the file has format version {version}, and this pkbench reads up to {VERSION}")


def _validated[T: BaseModel](model: type[T], fields: Any, where: str) -> T:
    try:
        return model.model_validate(fields)
    except ValidationError as invalid:
        error = invalid.errors(include_input=False)[0]
        place = ".".join(filter(None, [where, *(str(part)[:40] for part in error["loc"])]))
        raise BadInputError(f"{_REFUSAL}: {place}{': ' if place else ''}{error['msg']}") from None
