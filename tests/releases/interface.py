"""The public interface as lines of text, so that a later version's can be compared with a release's as sets."""

from collections.abc import Iterator
from typing import Any

import typer.main

from pkbench import cli, paths
from pkbench.catalogue.describe import describe
from pkbench.catalogue.schema import as_text
from pkbench.settings import Settings
from pkbench_worker.programs.manifest import Manifest

type Json = dict[str, Any]

# In each release's database, to show that stored tokens still work.
TOKEN = "pkb_example"
_BOUNDS = (
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
)


def offered_by_api(document: Json) -> set[str]:
    """What a client may rely on: routes, the inputs that they take, and the fields that they return."""
    lines = set()
    for route, operation, inputs, outputs in _operations(document):
        lines |= {f"{route} answers {status}" for status in operation["responses"]}
        for place, schema in _nodes_of(inputs, document):
            lines |= {f"{place} may be {kind}" for kind in _kinds(schema)}
        for place, schema in _nodes_of(outputs, document):
            lines |= {f"{place} is returned"}
            lines |= {f"{place}.{name} is always there" for name in schema.get("required", [])}
    return lines


def demanded_by_api(document: Json, known: Json) -> set[str]:
    """What a client must put up with, in the places that the document `known` has."""

    def demands(source: Json) -> Iterator[tuple[str, str | None]]:
        for route, operation, inputs, outputs in _operations(source):
            yield route, None
            yield from (
                (route, f"needs {role}") for way in operation.get("security", []) for role in way.get("token", [])
            )
            yield from (
                (route, f"needs {one['name']}") for one in operation.get("parameters", []) if one.get("required")
            )
            for place, schema in _nodes_of(inputs, source):
                yield place, None
                yield from ((place, f"needs {name}") for name in schema.get("required", []))
                yield from ((place, f"has {bound} {schema[bound]}") for bound in _BOUNDS if bound in schema)
            for place, schema in _nodes_of(outputs, source):
                yield place, f"comes as {schema['type']}" if "type" in schema else None

    places = {place for place, _ in demands(known)}
    return {f"{place} {demand}" for place, demand in demands(document) if demand and place in places}


def other_names() -> set[str]:
    """Commands and flags, settings, manifest fields, and the catalogue's axes and values."""
    manifest = Manifest.model_json_schema()
    lines = {f"setting {name}" for name in Settings.model_fields}
    lines |= {place for place, _ in _nodes(manifest, manifest, "manifest")}
    lines |= set(_commands("pkbench", typer.main.get_command(cli.build_app())))
    for algorithm in describe(paths.NATIVE_BINARY).algorithms:
        for axis in algorithm.axes:
            lines.add(f"{algorithm.name} {axis.name} by default {as_text(axis.default)}")
            lines |= {f"{algorithm.name} {axis.name} {as_text(choice.value)}" for choice in axis.choices or []}
    return lines


def _commands(name: str, command: Any) -> Iterator[str]:
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _operations(document: Json) -> Iterator[tuple[str, Json, Json, Json]]:
    """Each with the schemas of its inputs and of its outputs, by their places."""
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            inputs = {f"{route} {one['in']} {one['name']}": one["schema"] for one in operation.get("parameters", [])}
            inputs |= _bodies(f"{route} takes", operation.get("requestBody", {}))
            outputs: Json = {}
            for status, response in operation["responses"].items():
                outputs |= _bodies(f"{route} {status}", response)
            yield route, operation, inputs, outputs


def _bodies(place: str, message: Json) -> Json:
    def schema_of(body: Json) -> Json:
        # An event stream's items are JSON inside a text field.
        found: Json = body.get("schema") or body["itemSchema"]["properties"]["data"]["contentSchema"]
        return found

    return {f"{place} {kind} ": schema_of(body) for kind, body in message.get("content", {}).items()}


def _nodes_of(schemas: Json, root: Json) -> Iterator[tuple[str, Json]]:
    for place, schema in schemas.items():
        yield from _nodes(schema, root, place)


def _nodes(schema: Json, root: Json, place: str) -> Iterator[tuple[str, Json]]:
    if "$ref" in schema:
        reference, schema = schema["$ref"], root
        for step in reference.split("/")[1:]:
            schema = schema[step]
    yield place, schema
    for choice in schema.get("anyOf", []):
        yield from _nodes(choice, root, place)
    for name, inner in schema.get("properties", {}).items():
        yield from _nodes(inner, root, f"{place}.{name}")
    for keyword, suffix in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(keyword), dict):
            yield from _nodes(schema[keyword], root, place + suffix)


def _kinds(schema: Json) -> list[str]:
    return list(schema.get("enum") or ([schema["type"]] if "type" in schema else []))
