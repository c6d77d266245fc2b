"""A case's parameters: one value on every axis."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Self

from pkbench.catalogue.schema import COMMON_AXES, Value, as_text
from pkbench.schema import Schema

type Axes = Mapping[str, Value | None]

# An algorithm has one of these at most, apart from the bits of its curve.
SIZE_AXES = ("curve", "key_bits", "parameter_set")


class Parameters(Schema):
    algorithm: str
    implementation: str | None = None
    curve: str | None = None
    key_bits: int | None = None
    message_length: int | None = None
    processes: int = 1
    threads: int = 1
    options: dict[str, Value] = {}

    @classmethod
    def from_axes(cls, axes: Axes) -> Self:
        common = {name: axes[name] for name in ("algorithm", *COMMON_AXES) if axes.get(name) is not None}
        options = {name: value for name, value in axes.items() if name not in common and value is not None}
        return cls.model_validate(common | {"options": options})

    def axes(self) -> dict[str, Value | None]:
        return {name: getattr(self, name) for name in ("algorithm", *COMMON_AXES)} | self.options

    @property
    def workers(self) -> int:
        return self.processes * self.threads


def fingerprint(axes: Axes) -> str:
    """A hash of a case's values, whatever their order."""
    given = {name: value for name, value in axes.items() if value is not None}
    return hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:32]


def varying(cases: Iterable[Axes]) -> list[str]:
    """The axes on which these cases differ. A curve stands for its size."""
    seen: dict[str, set[Value]] = {}
    for axes in cases:
        for name, value in axes.items():
            values = seen.setdefault(name, set())
            if value is not None:
                values.add(value)
    names = [name for name, values in seen.items() if len(values) > 1]
    return [name for name in names if name != "key_bits" or "curve" not in names or "algorithm" in names]


def naming_axes(cases: Collection[Axes]) -> list[str]:
    """The axes that name these cases for a reader: those that vary, and with several algorithms their sizes."""
    names = varying(cases)
    sizes = [name for name in SIZE_AXES if name not in names and any(axes.get(name) is not None for axes in cases)]
    # Beside a registered program, which has no implementation, the others say which of ours they ran.
    implementations = {axes.get("implementation") for axes in cases}
    lone = ["implementation"] * (None in implementations and len(implementations) == 2)
    return names + sizes + lone if "algorithm" in names else names


def label(axes: Axes, names: Collection[str], units: Mapping[str, str] | None = None) -> str:
    """A case in a few words, such as "portable, P-256, 2 threads". `units` has what each algorithm's length counts."""
    given = {name: value for name, value in axes.items() if name in names and value is not None}
    if "curve" in given:
        given.pop("key_bits", None)
    if isinstance(given.get("parameter_set"), int) and axes.get("algorithm"):
        # As the standards name them: ML-KEM-768.
        sized = f"{axes['algorithm']}-{given.pop('parameter_set')}"
        given = {"algorithm": sized} | {name: value for name, value in given.items() if name != "algorithm"}
    unit = (units or {}).get(str(axes.get("algorithm")))
    return ", ".join(_words(name, value, unit) for name, value in given.items())


def _words(name: str, value: Value, length_unit: str | None) -> str:
    match name:
        case "algorithm" | "implementation" | "curve":
            return str(value)
        case "revision" if re.fullmatch(r"[0-9a-f]{40,64}", str(value)):
            return f"revision {value:.12}"
        case "key_bits":
            return f"{value} bits"
        case "message_length" if length_unit:
            return f"{value} {length_unit.removesuffix('s') if value == 1 else length_unit}"
        case "message_length":
            return f"length {value}"
        case "processes":
            return "1 process" if value == 1 else f"{value} processes"
        case "threads":
            return "1 thread" if value == 1 else f"{value} threads"
    return f"{name.replace('_', ' ').strip()} {as_text(value)}"
