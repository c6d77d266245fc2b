"""The results that a selection leaves, and the words that go with a picture or a table of them."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from sqlalchemy.orm import Session

from pkbench.catalogue.schema import COMMON_AXES, Value, as_text
from pkbench.errors import BadInputError
from pkbench.experiments.models import Experiment
from pkbench.report.measures import Quantity, quantities
from pkbench.report.methods import describe_reference, lacks_serial_runs
from pkbench.report.view import Selection
from pkbench.results.amdahl import fit_all
from pkbench.results.display import Cells
from pkbench.results.references import OWN, is_about_workers, read_reference
from pkbench.results.rows import result_rows
from pkbench.results.schemas import AmdahlFit
from pkbench.results.series import Measured
from pkbench.specs.parameters import label, naming_axes
from pkbench.specs.schema import unknown
from pkbench.units import counted

WORKERS = "workers"
PHASE = "phase"


class Shown:
    """The results that a report shows. `every_row` has the whole experiment, and `rows` the selected ones as dicts."""

    def __init__(self, db: Session, experiment: Experiment, selection: Selection) -> None:
        self.experiment = experiment
        self.selection = selection
        self.measured = Measured.load(db, experiment)
        self.every_row = result_rows(self.measured, selection.reference)
        self.axes = ["algorithm", *COMMON_AXES, *experiment.option_names]
        self.by_case = {(row.case, row.phase): row.model_dump() for row in self.every_row}
        self.rows = self._selected(list(self.by_case.values()))
        self.baseline = describe_reference(selection.reference, self.every_row)
        units = self.measured.length_units
        self._quantities = quantities(
            self.axes, {name: units.get(name) for name in experiment.algorithms}, experiment.own_metrics
        )

    def _selected(self, all_rows: Sequence[Cells]) -> list[Cells]:
        rows, phase = list(all_rows), self.selection.phase
        for name, wanted in ({PHASE: phase} if phase else {}).items() | self.selection.only.items():
            field = PHASE if name == PHASE else f"only.{name}"
            values = [as_text(value) for value in values_of(self.axis(name, field), all_rows)]
            if wanted not in values:
                raise BadInputError(unknown(name, wanted, values), field)
            rows = [row for row in rows if row[name] is None or as_text(row[name]) == wanted]
        if not rows:
            raise BadInputError("no case passes all of the filters", "only")
        return rows

    def axis(self, name: str, field: str) -> str:
        """Returns the name if results can be laid out by it, and otherwise refuses the parameter `field`."""
        known = [*self.axes, WORKERS, PHASE]
        if name not in known:
            raise BadInputError(unknown("axis", name, known), field)
        return name

    def quantity(self, usual: str) -> Quantity:
        """The selected quantity, or else the one named `usual`."""
        name = self.selection.measure or usual
        if name not in self._quantities:
            raise BadInputError(unknown("measure", name, self._quantities), "y")
        return self._quantities[name]

    @cached_property
    def against_one_worker(self) -> bool:
        """Whether the baselines have one worker, so that an ideal speedup means anything."""
        named = read_reference(self.selection.reference, self.measured.case_axes)
        return is_about_workers(named) and (named.value == 1 if named else not lacks_serial_runs(self.every_row))

    def fits_of(self, line: Sequence[Cells]) -> list[AmdahlFit]:
        """The Amdahl fits whose cases are all on this line.

        There are none before the end, or for another reference than `own`.
        """
        if self.selection.reference != OWN or not self.experiment.status.ended:
            return []
        cases = {row["case"] for row in line}
        return [fit for phase, fit in self._fits if phase == line[0][PHASE] and cases.issuperset(fit.cases)]

    @cached_property
    def _fits(self) -> list[tuple[str, AmdahlFit]]:
        groups = self.measured.groups.items()
        return [(phase, fit) for (_, phase), group in groups for fit in fit_all(group, self.measured)]

    def naming(self, rows: Sequence[Cells]) -> list[str]:
        """The axes that tell these rows' cases apart."""
        return naming_axes([{name: row[name] for name in self.axes} for row in rows])

    def in_common(self, rows: Sequence[Cells]) -> str:
        """What all of these rows share. Options that a spec left at their default would only be noise."""
        spec = self.experiment.spec
        named = ["algorithm", *COMMON_AXES, *spec.get("options", {}), *self.selection.only] if spec else self.axes
        alone = all(row[WORKERS] == 1 for row in rows)
        named = [
            name for name in named if not (name == "processes" or (name == "threads" and alone)) or rows[0][name] > 1
        ]
        shared = [name for name in [*named, PHASE] if len({row.get(name) for row in rows}) == 1]
        return self.words(rows[0], shared)

    def words(self, row: Cells, axes: Collection[str]) -> str:
        return words(row, axes, self.measured.length_units)

    def caption(self, rows: Sequence[Cells], quantity: Quantity, *, intervals: bool = True) -> str:
        """How these values came about, with the warnings that must travel with them."""
        rounds = sorted({row["rounds"] for row in rows if row["rounds"]}) or [0]
        bounded = intervals and any((value := quantity.of(row)) and value.low is not None for row in rows)
        flags = dict.fromkeys(flag for row in rows for flag in row["flags"])
        sentences = [
            f"Speedup is over {self.baseline}." * quantity.has_baseline,
            f"Medians of {f'{rounds[0]} to ' * (len(rounds) > 1)}{counted(rounds[-1], 'round')}"
            + (", with 95% intervals." if bounded else "."),
            f"Flags: {', '.join(flags)}." * bool(flags),
            *dict.fromkeys(row["warning"] for row in rows),
        ]
        return " ".join(filter(None, sentences))


def values_of(axis: str, rows: Sequence[Cells]) -> list[Value]:
    """An axis's distinct values: numbers rising, and names in the order of the cases."""
    values = list(dict.fromkeys(row[axis] for row in rows if row[axis] is not None))
    return sorted(values) if all(map(is_number, values)) else values


def is_number(value: Value) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def words(row: Cells, axes: Collection[str], units: Mapping[str, str] | None = None) -> str:
    """A row's values on these axes, of which `workers` and `phase` may be two."""
    rest = label(row, [name for name in axes if name not in (WORKERS, PHASE)], units)
    workers = counted(row[WORKERS], "worker") if WORKERS in axes else ""
    return ", ".join(filter(None, [rest, workers, row[PHASE] if PHASE in axes else ""]))


def title_of(axis: str) -> str:
    return "Workers (processes × threads)" if axis == WORKERS else axis.replace("_", " ").capitalize()
