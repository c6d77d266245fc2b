from pydantic import Field

from pkbench.results.schemas import ResultRow
from pkbench.schema import Schema


class Missing(Schema):
    name: str
    reason: str


class Place(Schema):
    row: ResultRow


class Ranking(Schema):
    """The cases of one operation that differ in nothing but their implementation."""

    title: str
    length_unit: str | None = Field(description="What the rows' throughput counts")
    places: list[Place] = Field(description="By median time, the fastest first")
    missing: list[Missing] = Field(description="Implementations without a time")
