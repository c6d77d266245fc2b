"""The manifests in PKBENCH_PROGRAMS_DIR. A broken one is reported with its file and line, and stops nothing else."""

import contextlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from pydantic import ValidationError

from pkbench import limits
from pkbench.catalogue.schema import BrokenManifest
from pkbench.documents import decode_text, read_document
from pkbench.errors import BadInputError
from pkbench_worker.programs.manifest import FieldError, Manifest


@dataclass(frozen=True)
class Program:
    manifest: Manifest
    folder: Path


@dataclass
class Registry:
    programs: dict[str, Program] = field(default_factory=dict)
    broken: list[BrokenManifest] = field(default_factory=list)


def manifest_files(folder: Path | None) -> dict[Path, int]:
    """The YAML files in the folder and in its direct subfolders, each with the time of its last change."""
    found = {}
    for path in sorted(folder.glob("*.y*ml")) + sorted(folder.glob("*/*.y*ml")) if folder else []:
        if path.suffix in (".yaml", ".yml") and not path.name.startswith("."):
            with contextlib.suppress(OSError):
                found[path] = path.stat().st_ctime_ns
    return found


def load_registry(folder: Path | None, built_in: Collection[str]) -> Registry:
    registry = Registry()
    if folder is None:
        return registry
    if not folder.is_dir():
        registry.broken.append(BrokenManifest(file=str(folder), line=1, message="PKBENCH_PROGRAMS_DIR is not a folder"))
    for path in manifest_files(folder):
        taken = {name.casefold() for name in (*built_in, *registry.programs)}
        found = _read(path, str(path.relative_to(folder)), taken)
        if isinstance(found, BrokenManifest):
            registry.broken.append(found)
        elif found:
            registry.programs[found.name] = Program(found, path.parent)
    return registry


def _read(path: Path, file: str, taken: set[str]) -> Manifest | BrokenManifest | None:
    """A file's manifest or its fault. None for a spec, which may lie beside its program's manifest."""
    try:
        with path.open("rb") as opened:
            data = opened.read(limits.BODY_BYTES + 1)
        document = read_document(data)
    except OSError as error:
        return BrokenManifest(file=file, line=1, message=error.strerror or str(error))
    except BadInputError as error:
        place = re.match(r"(?:from )?line (\d+): (.*)", str(error), re.DOTALL)
        return BrokenManifest(file=file, line=int(place[1]) if place else 1, message=place[2] if place else str(error))
    if isinstance(document, dict) and "algorithm" in document and "command" not in document:
        return None

    try:
        manifest = Manifest.model_validate(document)
        if manifest.name.casefold() not in taken:
            return manifest
        where: Sequence[str | int] = ["name"]
        message = f"{manifest.name} is taken"
    except ValidationError as invalid:
        # An unknown field is the likeliest cause of a missing one.
        first = min(invalid.errors(), key=lambda found: found["type"] != "extra_forbidden")
        cause = first.get("ctx", {}).get("error")
        where = cause.path if isinstance(cause, FieldError) else first["loc"]
        message = "is not a field" if first["type"] == "extra_forbidden" else str(cause or first["msg"])
    name = ".".join(map(str, where))
    return BrokenManifest(file=file, line=_line_of(data, where), message=f"{name}: {message}" if name else message)


def _line_of(data: bytes, path: Sequence[str | int]) -> int:
    """The line of a field in a YAML document, or that of its deepest parent which is there."""
    try:
        node = yaml.compose(decode_text(data), yaml.BaseLoader)
    except yaml.YAMLError:
        return 1
    line = 0
    for part in path:
        if isinstance(node, yaml.MappingNode):
            marked, node = next(((key, value) for key, value in node.value if key.value == part), (None, None))
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            marked = node = node.value[part]
        else:
            break
        line = marked.start_mark.line if marked else line
    return line + 1
