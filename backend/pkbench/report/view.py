"""What a page shows of an experiment, in the query parameters that the page's own address has."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from fastapi import Depends, Query, Request

from pkbench.results.references import OWN
from pkbench.results.routes import Reference
from pkbench.specs.schema import Name

ALL = "*"
NONE = "none"

_FILTER_PREFIX = "only."


@dataclass(frozen=True)
class Selection:
    """Which results, and which of their measures."""

    reference: str = OWN
    phase: str | None = None
    only: dict[str, str] = field(default_factory=dict)
    measure: str | None = None
    # Whether the request named a reference. If not, the answer takes the baseline that suits the spec's question.
    reference_given: bool = False


@dataclass(frozen=True)
class ChartLayout:
    """How a chart lays out the selected results. A field that is None is chosen to suit them."""

    chart: Annotated[
        Literal["lines", "grid", "size"] | None,
        Query(description="Lines, a heat map of processes by threads, or one of size by workers"),
    ] = None
    x: Annotated[Name | None, Query(description="The axis across: one of the spec's, `workers` or `phase`")] = None
    colour: Annotated[Name | None, Query(description="The axis that colours the lines")] = None
    facet: Annotated[Name | None, Query(description="The axis that makes the panels")] = None
    size: Annotated[Name | None, Query(description="The axis down a heat map of size by workers")] = None
    logx: bool | None = None
    logy: bool | None = None


def _selection(
    request: Request,
    reference: Reference = OWN,
    phase: Annotated[Name, Query(min_length=1, description="Only this phase")] = ALL,
    y: Annotated[
        Name | None,
        Query(description="`speedup`, `time`, `throughput`, `efficiency`, `cpu`, `karp-flatt` or a metric's name"),
    ] = None,
) -> Selection:
    only = {
        name.removeprefix(_FILTER_PREFIX): value
        for name, value in request.query_params.items()
        if name.startswith(_FILTER_PREFIX) and value != ALL
    }
    return Selection(reference, None if phase == ALL else phase, only, y, "reference" in request.query_params)


Selected = Annotated[Selection, Depends(_selection)]
LaidOut = Annotated[ChartLayout, Depends()]
