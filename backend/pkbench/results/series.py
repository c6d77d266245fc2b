"""An experiment's samples, gathered by case and phase: the input of every statistic."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Text, func, select
from sqlalchemy.orm import Session, object_session
from sqlalchemy.types import NullType

from pkbench.catalogue.merge import merge_algorithms
from pkbench.catalogue.phases import Phase, phase_named
from pkbench.catalogue.schema import Algorithm, Value
from pkbench.experiments.models import Case, Experiment, Sample
from pkbench.grouping import grouped
from pkbench.machines.service import known_catalogues
from pkbench.results.statistics import Estimate, median_of, ratio
from pkbench.specs.estimate import cores_for
from pkbench.specs.parameters import SIZE_AXES, Axes, Parameters, label, varying

# Both turn the peer's message into the secret with one's own key.
_ROLES = {"derive": "decapsulate"}
# Roles that an algorithm without such a phase fills by several phases together, as ECDH does.
JOINT_ROLES = {"encapsulate": ("keypair", "derive")}
_CIPHER_PHASES = {"encrypt", "decrypt"}
_KIND = ("algorithm", *SIZE_AXES)


def role_of(phase: str) -> str:
    """A phase's role. Phases of different algorithms can be compared if they have the same one."""
    return _ROLES.get(phase, phase)


@dataclass(eq=False)
class Series:
    """One case in one phase. Its times and metrics are by round; a failed case has none."""

    case: Case
    phase: str
    parameters: Parameters
    verified: bool = False
    wall_ns: dict[int, float] = field(default_factory=dict)
    metrics: dict[int, dict[str, float]] = field(default_factory=dict)
    # For a series that was never timed itself, the phases whose sum it is.
    parts: tuple["Series", ...] = ()
    # A cache of this series' time over that of others.
    ratios: dict["Series", Estimate | None] = field(default_factory=dict, init=False, repr=False)

    def metric(self, name: str) -> dict[int, float]:
        """A metric's value in each round that has one."""
        if name not in self._metric_names:
            return {}
        return {round_: values[name] for round_, values in self.metrics.items() if name in values}

    @cached_property
    def _metric_names(self) -> set[str]:
        return set().union(*self.metrics.values())

    def constant(self, name: str) -> float | None:
        """The value of a metric that is the same in every round."""
        return next((values[name] for values in self.metrics.values() if name in values), None)

    @cached_property
    def axes(self) -> dict[str, Value | None]:
        return self.parameters.axes()

    @cached_property
    def ordered_ns(self) -> list[float]:
        """The sorted times. Several statistics sort them, which is quick once they are in order."""
        return sorted(self.wall_ns.values())

    @cached_property
    def time(self) -> Estimate:
        """The median time with its interval. The series must have samples."""
        return median_of(self.ordered_ns)

    @property
    def kind(self) -> Phase:
        return phase_named(self.phase)

    @property
    def is_cipher(self) -> bool:
        """Whether the case encrypts or decrypts. Its work is then its message, however many items that makes."""
        return not _CIPHER_PHASES.isdisjoint(self.case.phases)

    @property
    def counts_operations(self) -> bool:
        """Whether its time per operation can be compared with that of another length."""
        return self.constant("operations") is not None and (self.kind.serial or not self.is_cipher)

    @property
    def is_baseline(self) -> bool:
        """Whether the case is its own baseline: serial, or the fewest workers of an import without a serial run."""
        return self.case.number == self.case.baseline_number

    @property
    def serial(self) -> bool:
        return self.is_baseline and self.parameters.workers == 1

    @property
    def timed_phases(self) -> str:
        return " + ".join(one.phase for one in self.parts or (self,))


def joint_series(all_series: Sequence[Series]) -> Iterator[Series]:
    """For each case that fills a role by several phases, their sum in each round, under the role's name."""
    by_phase = {(one.case.number, one.phase): one for one in all_series}
    for role, phases in JOINT_ROLES.items():
        for first in (one for one in all_series if one.phase == phases[0] and role not in one.case.phases):
            parts = tuple(found for name in phases if (found := by_phase.get((first.case.number, name))))
            if len(parts) == len(phases):
                rounds = (round_ for round_ in first.wall_ns if all(round_ in one.wall_ns for one in parts))
                wall_ns = {round_: sum(one.wall_ns[round_] for one in parts) for round_ in rounds}
                verified = all(one.verified for one in parts)
                yield Series(first.case, role, first.parameters, verified, wall_ns, first.metrics, parts)


def load_series(db: Session, cases: Sequence[Case], phase: str | None = None) -> list[Series]:
    """The series of these cases in order, measured yet or not. With `phase`, only the phases of the same role."""
    wanted = {name for case in cases for name in case.phases if phase is None or role_of(name) == role_of(phase)}
    wanted.update(JOINT_ROLES.get(phase or "", ()))
    series: dict[tuple[int, str], Series] = {}
    for case in cases:
        parameters = Parameters.model_validate(case)
        series |= {(case.id, name): Series(case, name, parameters) for name in case.phases if name in wanted}
    # One row a series is far quicker than one a sample, and without a type SQLAlchemy does not walk each array again.
    arrays: list[Any] = [func.array_agg(column, type_=NullType()) for column in (Sample.round, Sample.wall_ns)]
    # As text, because pydantic parses JSON faster than the driver does.
    arrays.append(func.json_agg(Sample.metrics).cast(Text))
    query = (
        select(Sample.case_id, Sample.phase, func.bool_and(Sample.verified), *arrays)
        .where(Sample.case_id == func.any([case.id for case in cases if case.error is None] or [0]))
        .group_by(Sample.case_id, Sample.phase)
    )
    for case_id, name, verified, rounds, wall_ns, metrics in db.execute(
        query if phase is None else query.where(Sample.phase.in_(wanted))
    ):
        found = series[case_id, name]
        found.verified = verified
        found.wall_ns = dict(zip(rounds, wall_ns, strict=True))
        found.metrics = dict(zip(rounds, from_json(metrics), strict=True))
    return list(series.values())


def _kind_of(axes: Axes) -> tuple[Value | None, ...]:
    return tuple(axes.get(name) for name in _KIND)


class Measured:
    """All series of one experiment, and how they relate."""

    def __init__(self, experiment: Experiment, series: list[Series], phase: str | None = None) -> None:
        self.experiment = experiment
        self.series = [one for one in series if phase in (None, one.phase)]
        self.with_same_roles = series
        self._by_number = {(one.case.number, one.phase): one for one in series}
        self._usable: dict[Series, int] = {}
        # The series that have samples, by work and phase. Those of one group may be compared.
        self.groups = grouped((one for one in self.series if one.wall_ns), lambda one: (one.case.work_key, one.phase))

    @classmethod
    def load(cls, db: Session, experiment: Experiment, phase: str | None = None) -> "Measured":
        return cls(experiment, load_series(db, experiment.cases, phase), phase)

    @cached_property
    def case_axes(self) -> list[dict[str, Value | None]]:
        """The axes of all the experiment's cases, also of those that lack the loaded phase."""
        loaded = {one.case.number: one.axes for one in self.series}
        return [loaded.get(case.number) or Parameters.model_validate(case).axes() for case in self.experiment.cases]

    @cached_property
    def algorithms(self) -> dict[str, Algorithm]:
        """The algorithms that any machine's catalogue has, by name."""
        db = object_session(self.experiment)
        return {one.name: one for one in merge_algorithms(own for _, own in known_catalogues(db))} if db else {}

    @cached_property
    def length_units(self) -> dict[str, str]:
        return {name: algorithm.length_unit for name, algorithm in self.algorithms.items()}

    def label(self, axes: Axes, names: Collection[str]) -> str:
        """A case in a few words, and its length with a unit."""
        return label(axes, names, self.length_units if "message_length" in names else None)

    def worth_naming(self, series: Series, names: Collection[str]) -> list[str]:
        """The names without axes that a series' algorithm and size imply, such as the length that they got."""
        return [name for name in names if name in _KIND or name in self._varying_by_kind[_kind_of(series.axes)]]

    @cached_property
    def _varying_by_kind(self) -> dict[tuple[Value | None, ...], list[str]]:
        return {kind: varying(cases) for kind, cases in grouped(self.case_axes, _kind_of).items()}

    @cached_property
    def cores(self) -> int | None:
        return self.experiment.machine.usable_cores if self.experiment.machine else None

    def usable(self, series: Series) -> int:
        """The cores that a series' workers can use, and so its ideal speedup over a serial run."""
        if series not in self._usable:
            machine, own = self.experiment.machine, series.parameters
            self._usable[series] = cores_for(own, machine.usable_cores, machine.mpi_hosts) if machine else own.workers
        return self._usable[series]

    def ideal(self, series: Series) -> float:
        """A series' ideal speedup over its own baseline."""
        baseline = self.baseline(series)
        return self.usable(series) / (self.usable(baseline) if baseline else 1)

    def baseline(self, series: Series) -> Series | None:
        return self._by_number.get((series.case.baseline_number or 0, series.phase))

    def time_ratio(self, top: Series, bottom: Series) -> Estimate | None:
        """The ratio of two series' times. It is cached, since rows, flags, sentences and fits ask for the same ones."""
        if bottom not in top.ratios:
            top.ratios[bottom] = ratio(top.wall_ns, bottom.wall_ns, paired=self.experiment.paired)
        return top.ratios[bottom]

    def speedup(self, series: Series, reference: Series | None) -> Estimate | None:
        """A series' speedup over another. In weak scaling it is scaled to the same amount of work."""
        if reference is None or not (found := self.time_ratio(reference, series)):
            return None
        return found.times(series.case.work_scale / reference.case.work_scale)
