"""A figure as plain data. The dashboard posts the one that it draws, and the reports build their own."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pkbench import limits
from pkbench.schema import Text

Number = Annotated[float, Field(ge=-1e100, le=1e100, allow_inf_nan=False)]
Index = Annotated[int, Field(ge=0, le=limits.FIGURE_VALUES)]
Names = Annotated[list[Text], Field(max_length=limits.FIGURE_VALUES)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Value(_Part):
    """A value, and the ends of its 95% interval if it has one."""

    value: Number
    low: Number | None = None
    high: Number | None = None

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest of the value and its bounds."""
        known = [one for one in (self.value, self.low, self.high) if one is not None]
        return min(known), max(known)


class Measure(_Part):
    """What the values are."""

    title: Text
    unit: Text = Field(
        "", description="`ns`, `B` and rates such as `op/s` are scaled to suit; `%` is for fractions, `×` for ratios"
    )
    log: bool = Field(False, description="Ignored unless all values are above zero")
    parity: Number | None = Field(None, description="The value that parts a gain from a loss")


class Point(Value):
    x: Number | Text
    x_text: Text | None = Field(None, description="How to write a numeric `x`, such as a date")
    label: Text = Field("", description="A word written above it")

    @property
    def x_name(self) -> str:
        return self.x if isinstance(self.x, str) else self.x_text or f"{self.x:.15g}"


class Look(_Part):
    """Indexes into the colours, markers and dashes."""

    colour: Index = 0
    marker: Index = 0
    dash: Index = 0
    hollow: bool = False


class Series(_Part):
    name: Text
    look: Look = Look()
    points: list[Point]
    guide: Literal["ideal", "fit"] | None = Field(None, description="A line without markers, to read the others by")


class Mark(_Part):
    """A place on a numeric x axis at which something happens."""

    x: Number
    label: Text


class Panel(_Part):
    title: Text = ""
    series: list[Series]
    categories: Names | None = Field(None, description="Its own part of the axis's names")
    marks: list[Mark] = Field([], max_length=limits.FIGURE_SERIES)


class XAxis(_Part):
    title: Text
    log: bool = False
    categories: Names | None = Field(None, description="For an axis of names: all of them, in their order")


class Plot(_Part):
    """Lines or points, in panels that share their scales."""

    kind: Literal["plot"] = "plot"
    x: XAxis
    measure: Measure
    panels: list[Panel] = Field(min_length=1, max_length=limits.FIGURE_PANELS)

    @property
    def series(self) -> list[Series]:
        return [series for panel in self.panels for series in panel.series]

    def values(self) -> Iterator[Point]:
        return (point for series in self.series for point in series.points)

    def categories_of(self, panel: Panel) -> list[str] | None:
        return None if self.x.categories is None else panel.categories or self.x.categories

    @model_validator(mode="after")
    def _points_have_places(self) -> Self:
        if len(self.series) > limits.FIGURE_SERIES:
            raise ValueError(f"it has more than {limits.FIGURE_SERIES} series")
        if sum(len(self.categories_of(panel) or []) for panel in self.panels) > limits.FIGURE_VALUES:
            raise ValueError(f"its panels have more than {limits.FIGURE_VALUES} categories")
        for panel in self.panels:
            names = self.categories_of(panel)
            places = {point.x for series in panel.series for point in series.points}
            if names is None and any(isinstance(x, str) for x in places):
                raise ValueError("an x that is a name needs the axis's categories")
            if names is not None and not places.issubset(names):
                raise ValueError("every x must be one of the categories")
        return self


class Bar(Value):
    name: Text
    note: Text = Field("", description="Written under its name")
    faint: bool = Field(False, description="Drawn in grey, so that the others stand out")


class Bars(_Part):
    """One value under another: bars from zero, or dots on a logarithmic scale."""

    kind: Literal["bars"] = "bars"
    measure: Measure
    bars: list[Bar]

    def values(self) -> Iterator[Bar]:
        return iter(self.bars)


class Cell(Value):
    row: Text
    column: Text


class Grid(_Part):
    title: Text = ""
    cells: list[Cell]


class Side(_Part):
    title: Text
    values: Names


class HeatMap(_Part):
    """Grids of shaded cells. The first row is at the bottom."""

    kind: Literal["heat-map"] = "heat-map"
    across: Side
    down: Side
    measure: Measure
    panels: list[Grid] = Field(min_length=1, max_length=limits.FIGURE_PANELS)

    def values(self) -> Iterator[Cell]:
        return (cell for panel in self.panels for cell in panel.cells)

    @model_validator(mode="after")
    def _cells_have_places(self) -> Self:
        rows, columns = set(self.down.values), set(self.across.values)
        if any(cell.row not in rows or cell.column not in columns for cell in self.values()):
            raise ValueError("every cell's row and column must be among the values of `down` and `across`")
        if any(len({(cell.row, cell.column) for cell in one.cells}) < len(one.cells) for one in self.panels):
            raise ValueError("two cells of one panel are in the same place")
        if len(rows) * len(columns) * len(self.panels) > limits.FIGURE_VALUES:
            raise ValueError(f"its grids have more than {limits.FIGURE_VALUES} places")
        return self


type Chart = Plot | Bars | HeatMap


class Figure(_Part):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "title": "Signing",
                    "chart": {
                        "kind": "bars",
                        "measure": {"title": "Time", "unit": "ns"},
                        "bars": [{"name": "ours", "value": 18200, "low": 18100, "high": 18400}],
                    },
                }
            ]
        }
    )

    title: Text = ""
    caption: Text = ""
    chart: Plot | Bars | HeatMap = Field(discriminator="kind")

    @model_validator(mode="after")
    def _has_values(self) -> Self:
        if not 0 < sum(1 for _ in self.chart.values()) <= limits.FIGURE_VALUES:
            raise ValueError(f"a figure needs 1 to {limits.FIGURE_VALUES} values")
        return self
