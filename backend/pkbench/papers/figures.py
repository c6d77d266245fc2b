"""A paper's published numbers, each with the case of ours that corresponds to it.

They are in published/, one number a row, exactly as printed. `case` holds axes as name=value beyond those that the
whole paper shares, and is empty where we have no counterpart. `against` holds what differs in the ratio's baseline.
"""

import csv
import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pkbench.catalogue.schema import as_text
from pkbench.papers.presets import get_preset
from pkbench.results.counterparts import WORKER_AXES
from pkbench.specs.parameters import Parameters

type Metric = Literal["time", "speedup", "efficiency"]

_FOLDER = Path(__file__).parent / "published"
_SCALES = {"s": 1e9, "ms": 1e6, "ns": 1, "ratio": 1, "percent": 0.01}
_METRICS: dict[str, Metric] = {"time": "time", "speedup": "speedup", "efficiency": "efficiency"}


@dataclass(frozen=True)
class Figure:
    table: str
    series: str
    x: str
    phase: str
    metric: Metric
    # Null for a ratio that the paper does not print, and that we worked out from two times that it does.
    printed: str | None
    # In nanoseconds, or a plain ratio.
    value: float
    misprinted: bool
    note: str
    case: dict[str, str] | None
    baseline: dict[str, str] | None

    @property
    def parameters(self) -> Parameters:
        """The figure's case, with only its threads and processes."""
        return Parameters.from_axes({"algorithm": ""} | {name: (self.case or {}).get(name) for name in WORKER_AXES})

    @property
    def workers(self) -> int:
        return self.parameters.workers


@functools.cache
def published_figures(preset: str) -> list[Figure]:
    paper = get_preset(preset).paper
    shared = {name: as_text(value) for name, value in paper.case.items()} if paper else {}
    with (_FOLDER / f"{preset}.csv").open(newline="", encoding="utf-8") as file:
        printed = [_figure(row, shared) for row in csv.DictReader(file)]
    return printed + _derived_speedups(printed)


def _figure(row: dict[str, str], shared: dict[str, str]) -> Figure:
    case = shared | _axes(row["case"]) if row["case"] else None
    unit = {"ratio": "", "percent": "%"}.get(row["unit"], f" {row['unit']}")
    return Figure(
        table=row["table"],
        series=row["series"],
        x=row["x"],
        phase=row["phase"],
        metric=_METRICS[row["metric"]],
        printed=row["value"] + unit,
        value=float(row["value"]) * _SCALES[row["unit"]],
        misprinted=row["misprinted"] == "true",
        note=row["note"],
        case=case,
        baseline=case | _axes(row["against"]) if case and row["against"] else None,
    )


def _axes(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


def _derived_speedups(printed: list[Figure]) -> list[Figure]:
    """Speedups from pairs of printed times. Times from other hardware cannot be judged, but their ratio can."""
    derived = []
    for time in printed:
        if time.metric != "time" or time.baseline is None:
            continue
        same_table = [other for other in printed if (other.table, other.phase) == (time.table, time.phase)]
        serial = next(other for other in same_table if other.metric == "time" and other.case == time.baseline)
        suspect = [figure for figure in (serial, time) if figure.misprinted]
        note = "; ".join(f"from {figure.printed}: {figure.note}" for figure in suspect)
        speedup = serial.value / time.value
        derived.append(
            replace(time, metric="speedup", printed=None, value=speedup, misprinted=bool(suspect), note=note)
        )
    return derived
