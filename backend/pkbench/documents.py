"""Reads YAML and JSON as people save them, and refuses oversized ones before building them."""

import json
from collections.abc import Iterable
from typing import Any

import yaml

from pkbench import limits
from pkbench.errors import BadInputError, TooLargeError

# Scalars stay text, and each field converts its own: YAML would read the name 1.10 as 1.1, and 010 threads as 8.
_Loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_TOO_DEEP = f"the document is nested more than {limits.NESTING} levels deep"


def decode_text(data: bytes) -> str:
    """Decodes UTF-8 or UTF-16, with or without a byte-order mark, and otherwise Windows-1252."""
    # Slow to load, and most commands read no file.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"]).unicode_markup or ""


def read_document(data: bytes) -> Any:
    if len(data) > limits.BODY_BYTES:
        raise TooLargeError(f"the document is larger than {limits.BODY_BYTES} bytes")
    text = decode_text(data)
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise BadInputError(_TOO_DEEP) from None
    except ValueError:
        return _read_yaml(text)


def _without_repeats(pairs: Iterable[tuple[str, Any]], where: str = "") -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise BadInputError(f"{where}{key[:60]!r} is given twice")
        mapping[key] = value
    return mapping


def _read_yaml(text: str) -> Any:
    try:
        _check_depth(text)
        root = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise BadInputError(f"{line}not valid YAML or JSON: {error.problem} {error.context or ''}".strip()) from None
    except yaml.YAMLError as error:
        raise BadInputError(f"not valid YAML or JSON: {str(error).splitlines()[0]}") from None
    return None if root is None else _Builder().build(root, depth=0)


def _check_depth(text: str) -> None:
    """Refuses deep nesting from the flat stream of events, before composing recurses into it."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.NESTING:
            raise BadInputError(_TOO_DEEP)


class _Builder:
    """Builds values from YAML nodes. It counts them as aliases expand, which stops an alias bomb."""

    def __init__(self) -> None:
        self._values = 0

    def build(self, node: yaml.Node, depth: int) -> Any:
        self._values += 1
        if self._values > limits.VALUES_IN_DOCUMENT:
            raise BadInputError(f"the document expands to more than {limits.VALUES_IN_DOCUMENT} values")
        if depth > limits.NESTING:
            raise BadInputError(_TOO_DEEP)
        if isinstance(node, yaml.ScalarNode):
            return None if not node.style and node.value in _NULLS else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, depth + 1) for item in node.value]
        pairs = ((str(self.build(key, depth + 1)), self.build(value, depth + 1)) for key, value in node.value)
        return _without_repeats(pairs, f"from line {node.start_mark.line + 1}: ")
