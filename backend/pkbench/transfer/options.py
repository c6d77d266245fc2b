"""What a user can say about a file to import, and what the import asks when the file leaves it open."""

import enum
import shlex
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from pkbench import limits
from pkbench.errors import BadInputError
from pkbench.experiments.mapping import Blanks, DecimalMark, Scaling, Unit
from pkbench.schema import Schema, Text
from pkbench.specs.schema import Link, Name
from pkbench.transfer.format import Moment

Columns = Annotated[list[Text], Field(max_length=limits.IMPORT_COLUMNS)]


class ImportFormat(enum.StrEnum):
    EXPORT = "export"
    CSV = "csv"
    XLSX = "xlsx"
    HYPERFINE = "hyperfine"
    GOOGLE_BENCHMARK = "google-benchmark"
    GO = "go"
    OPENSSL_SPEED = "openssl-speed"


FORMATS = (
    "The formats are: a pkbench export; a table as CSV or .xlsx; hyperfine's JSON, CSV or Markdown;"
    " Google Benchmark's JSON or CSV; the output of go test -bench; and that of openssl speed"
)

# A CI job's variable may be empty, and a commit's subject of any length.
Label = Annotated[Name | None, BeforeValidator(lambda text: (text and text.strip()) or None)]
Subject = Annotated[Label, BeforeValidator(lambda text: text and text[: limits.NAME_CHARACTERS])]


class ImportOptions(BaseModel):
    """Columns go by their titles; give several by repeating the parameter, or with commas. The rest get suggestions."""

    format: ImportFormat | None = Field(None, description="By default as the file's content says")
    name: Name | None = Field(None, description="For timings: the experiment's name")
    filename: Text | None = Field(None, description="It names an experiment that has no other name")
    sheet: Name | None = Field(None, description="Of a workbook; by default the first that is not empty")
    time: Columns = Field([], description="The column of times, or several that differ as `across` says")
    unit: Unit | None = Field(None, description="For times whose column and cells name none")
    decimal: DecimalMark | None = Field(None, description="For a table in which 1.234 could mean two things")
    threads: Name | None = Field(None, description="The column that counts threads")
    processes: Name | None = Field(None, description="The column that counts processes")
    round: Name | None = Field(None, description="The column that numbers the repeats of a case")
    axes: Columns = Field([], description="Settings: rows that differ in one are different cases")
    metrics: Columns = Field([], description="Measurements other than the time")
    ignore: Columns = Field([], description="Columns to leave out")
    across: Name | None = Field(None, description="`round`, `threads`, `processes`, or a name for a setting")
    scaling: Scaling | None = Field(None, description="`weak` if the work grows in step with the workers")
    blanks: Blanks | None = Field(None, description="An empty setting has the value `above` it, or `none`")
    library_version: str | None = Field(
        None, pattern=r"^v?[0-9]{1,3}(\.[0-9]{1,3}){1,2}$", description="Of Google Benchmark, if the file names none"
    )
    gomaxprocs: str | None = Field(
        None, pattern=r"^[1-9][0-9]{0,4}(,[1-9][0-9]{0,4})*$", description="Go's `-cpu` list, if names leave it open"
    )
    commit: Label = Field(None, description="The commit that was measured")
    commit_subject: Subject = None
    committed_at: Moment | None = None
    branch: Label = None
    ci_url: Link | None = Field(None, description="The CI job that measured it")
    program: Label = Field(None, description="The cases' `algorithm`; for a harness's output by default its name")
    machine: Label = Field(None, description="A name for the machine that stays the same from one import to the next")


class Way(Schema):
    """One answer to a question: a parameter of the import, and what to give it."""

    parameter: str
    values: list[str]

    def as_flags(self) -> str:
        return " ".join(f"--{self.parameter.replace('_', '-')} {shlex.quote(value)}" for value in self.values)


class Question(Schema):
    problem: str
    column: str | None = Field(None, description="Its title")
    ways: list[Way] = Field([], description="Each would settle it. Without any, the file must change")

    def __str__(self) -> str:
        return f"{self.problem}; say {' or '.join(way.as_flags() for way in self.ways)}" if self.ways else self.problem


class UnclearError(BadInputError):
    def __init__(self, *questions: Question) -> None:
        super().__init__("\n".join(map(str, questions)))
        self.questions = questions
        self.field = next((way.parameter for question in questions for way in question.ways), None)


def ways(parameter: str, *values: str) -> list[Way]:
    """An answer for each of these values of one parameter."""
    return [Way(parameter=parameter, values=[value]) for value in values]
