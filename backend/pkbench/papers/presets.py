"""The presets: one YAML file each, in presets/."""

import functools
from pathlib import Path

from pydantic import Field

from pkbench.catalogue.schema import Value
from pkbench.documents import read_document
from pkbench.errors import NotFoundError
from pkbench.schema import Schema
from pkbench.specs.schema import Spec, unknown

_FOLDER = Path(__file__).parent / "presets"


class Paper(Schema):
    citation: str
    bibtex: str
    claim: str
    hardware: str
    cores: int
    hardware_threads: int
    repetitions: str
    assumptions: list[str] = Field(description="What we had to assume or repair")
    x_title: str = Field(description="What the `x` of its figures is")
    slowest_thread_timer: bool = Field(False, description="Whether it reports the slowest thread's time")
    case: dict[str, Value] = Field(description="The axes that all of its figures share")


class Preset(Schema):
    name: str
    title: str
    summary: str
    spec: Spec = Field(description="The short form")
    full_spec: Spec | None = Field(description="The whole grid, where the short form is a subset")
    paper: Paper | None = None


@functools.cache
def all_presets() -> dict[str, Preset]:
    return {path.stem: _read(path) for path in sorted(_FOLDER.glob("*.yaml"))}


def get_preset(name: str) -> Preset:
    if name not in all_presets():
        raise NotFoundError(unknown("preset", name, all_presets()))
    return all_presets()[name]


def _read(path: Path) -> Preset:
    """Reads a preset's file, whose `full` gives only what differs from its `spec`."""
    document = read_document(path.read_bytes())
    spec = {"name": document["title"], "preset": path.stem} | document["spec"]
    full = spec | {"name": f"{document['title']}, in full"} | document["full"] if "full" in document else None
    return Preset.model_validate(document | {"name": path.stem, "spec": spec, "full_spec": full})
