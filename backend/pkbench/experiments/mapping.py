"""How a table of timings was read. An experiment that was imported from one keeps this."""

import enum
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from pkbench import limits
from pkbench.metrics import MetricUnit, ResultMetric, Summary
from pkbench.schema import Schema
from pkbench.specs.schema import Name

type Unit = Literal["ns", "us", "ms", "s", "min", "h"]
type DecimalMark = Literal["point", "comma"]
type Scaling = Literal["strong", "weak"]
type Blanks = Literal["above", "none"]


def _field_name(name: str) -> str:
    if not name.isidentifier() or name != name.lower() or name.startswith("_"):
        raise ValueError("must be a letter followed by letters, digits or _, without capitals")
    return name


# Of an option or a metric, in any script.
FieldName = Annotated[str, Field(max_length=120), AfterValidator(_field_name)]


class ColumnRole(enum.StrEnum):
    TIME = "time"
    THREADS = "threads"
    PROCESSES = "processes"
    ROUND = "round"
    SETTING = "setting"
    MEASUREMENT = "measurement"
    IGNORED = "ignored"
    # These say something about the time in their row: its unit, or that the run failed.
    UNIT = "unit"
    ERROR = "error"


class MappedColumn(Schema):
    title: Name
    role: ColumnRole
    name: FieldName | None = Field(None, description="What a setting or a measurement is called in the results")
    unit: Unit | None = Field(None, description="Of a time, unless each row gives its own")


class TableMetric(Schema):
    name: FieldName
    title: Name

    def described(self) -> ResultMetric:
        return ResultMetric(
            name=self.name,
            title=self.title,
            unit=MetricUnit.NUMBER,
            help="As the imported table gives it",
            summary=Summary.INTERVAL,
        )


class TableMapping(Schema):
    columns: list[MappedColumn] = Field(max_length=limits.IMPORT_COLUMNS)
    metrics: list[TableMetric] = Field([], max_length=limits.IMPORT_COLUMNS)
    across: Name | None = Field(None, description="What several columns of times differ in")
    scaling: Scaling | None = None
    blanks: Blanks | None = None
    decimal: DecimalMark | None = None
    sheet: Name | None = None
    machine: Name | None = Field(None, description="What the file or its user called the machine")
    harness: Name | None = Field(None, description="The format of the harness from whose output the table was made")
