"""A paper's figures beside those of an experiment."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from pydantic import Field
from sqlalchemy.orm import Session

from pkbench.catalogue.schema import as_text
from pkbench.errors import NotFoundError
from pkbench.experiments import service
from pkbench.experiments.schemas import ExperimentSummary
from pkbench.machines.models import Machine
from pkbench.machines.service import list_machines
from pkbench.papers.figures import Figure, Metric, published_figures
from pkbench.papers.latest import latest_run
from pkbench.papers.presets import Paper, get_preset
from pkbench.papers.verdicts import Verdict, judge
from pkbench.results.flags import Flag, flags_among
from pkbench.results.series import Measured, Series
from pkbench.results.statistics import Estimate, median_of, ratio
from pkbench.schema import Schema
from pkbench.specs.estimate import cores_for, cores_of


class Interval(Schema):
    value: float
    low: float | None
    high: float | None


class FigureOut(Schema):
    table: str
    series: str = Field(description="With `x`, its place in the table; figures of one series make one line")
    x: str
    phase: str
    metric: Metric
    printed: str | None = Field(description="As printed, with its unit; null for a ratio of two printed times")
    published: float = Field(description="In nanoseconds, or a plain ratio")
    misprinted: bool
    note: str
    ours: Interval | None = Field(description="By the wall clock, in the unit of `published`")
    ours_by_slowest_thread: Interval | None = Field(description="The same runs by the slowest thread's own time")
    case: int | None = Field(description="Our case's number in the experiment")
    verdict: Verdict | None = Field(description="Always on wall time. Null for absolute times, which are not judged")
    flags: list[Flag] = Field([], description="Of our case, and for a ratio of its baseline too")


class Reproduction(Schema):
    experiment: ExperimentSummary | None
    usable_cores: int | None = Field(
        description="Of the experiment's machine, or else of the largest that is up, with its MPI hosts"
    )
    verdict_counts: dict[Verdict, int] = Field(description="A speedup and its efficiency count as one")
    figures: list[FigureOut]


def reproduce(db: Session, name: str, experiment_id: UUID | None) -> Reproduction:
    paper = get_preset(name).paper
    if paper is None:
        raise NotFoundError(f"the preset {name} does not rerun a paper")
    experiment = service.get(db, experiment_id) if experiment_id else latest_run(db, name)
    ours = _Ours(Measured.load(db, experiment)) if experiment else None
    machines = [experiment.machine] if experiment and experiment.machine else _online(db)
    figures = [_beside(figure, paper, ours, machines) for figure in published_figures(name)]
    speedups = {_place(figure) for figure in figures if figure.metric == "speedup"}
    counts = Counter(one.verdict for one in figures if one.metric != "efficiency" or _place(one) not in speedups)
    return Reproduction(
        experiment=ExperimentSummary.model_validate(experiment) if experiment else None,
        usable_cores=max((max(cores_of(one.usable_cores, one.mpi_hosts)) for one in machines), default=None),
        verdict_counts={verdict: counts[verdict] for verdict in Verdict},
        figures=figures,
    )


def _online(db: Session) -> list[Machine]:
    return [machine for machine in list_machines(db) if machine.online]


def _place(figure: FigureOut) -> tuple[str, ...]:
    return figure.table, figure.series, figure.x, figure.phase


class _Ours:
    def __init__(self, measured: Measured) -> None:
        self.measured = measured
        self._spelled = [
            (series, {name: as_text(value) for name, value in series.axes.items() if value is not None}.items())
            for series in measured.series
            if series.wall_ns
        ]

    def matching(self, axes: dict[str, str] | None, phase: str) -> Iterator[Series]:
        return (one for one, own in self._spelled if axes and one.phase == phase and axes.items() <= own)

    def baseline(self, figure: Figure, series: Series) -> Series | None:
        candidates = self.matching(figure.baseline, figure.phase) if figure.metric != "time" else ()
        return next((one for one in candidates if one.case.work_key == series.case.work_key), None)

    def flags(self, figure: Figure, series: Series) -> list[Flag]:
        return flags_among(filter(None, (series, self.baseline(figure, series))), self.measured)

    def estimate(self, figure: Figure, series: Series, times_ns: dict[int, float]) -> Estimate | None:
        if figure.metric == "time":
            # A figure without a length is for one operation, where we time a batch.
            count = 1 if "message_length" in (figure.case or {}) else series.parameters.message_length or 1
            return median_of(times_ns.values()).times(1 / count) if times_ns else None
        baseline = self.baseline(figure, series)
        speedup = ratio(baseline.wall_ns, times_ns, paired=self.measured.experiment.paired) if baseline else None
        return speedup.times(1 / figure.workers) if speedup and figure.metric == "efficiency" else speedup


def _beside(figure: Figure, paper: Paper, ours: _Ours | None, machines: list[Machine]) -> FigureOut:
    cores = max((cores_for(figure.parameters, one.usable_cores, one.mpi_hosts) for one in machines), default=None)
    series = next(ours.matching(figure.case, figure.phase), None) if ours else None
    by_wall = ours.estimate(figure, series, series.wall_ns) if ours and series else None
    by_thread = ours.estimate(figure, series, series.metric("slowest_thread_ns")) if ours and series else None
    return FigureOut.model_validate(
        vars(figure)
        | {
            "published": figure.value,
            "ours": by_wall,
            "ours_by_slowest_thread": by_thread if paper.slowest_thread_timer else None,
            "case": series.case.number if series else None,
            "verdict": judge(figure, paper, by_wall, cores),
            "flags": ours.flags(figure, series) if ours and series else [],
        }
    )
