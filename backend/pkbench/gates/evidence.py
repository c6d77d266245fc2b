"""From a gate's samples to its checks: on the time and scaling of every case and phase, or on its instructions."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from pkbench.catalogue.schema import REVISION, SIDE
from pkbench.experiments.models import Experiment
from pkbench.gates.decision import Check, decide
from pkbench.gates.schemas import CheckKind, GateSettings, Quantity
from pkbench.metrics import INSTRUCTION_COUNTS
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import Axes, fingerprint
from pkbench.specs.schema import COUNT_INSTRUCTIONS, Interleave


@dataclass(frozen=True)
class Evidence:
    kind: CheckKind
    head: Series
    base: Series
    check: Check


def quantity_of(experiment: Experiment) -> Quantity:
    if (experiment.spec or {}).get(COUNT_INSTRUCTIONS):
        return Quantity.INSTRUCTIONS
    return Quantity.CPU_TIME if experiment.interleave == Interleave.TOGETHER else Quantity.WALL_TIME


def counted_by(series: Series) -> str | None:
    """The metric that holds a series' instruction counts, if any."""
    return next((metric for metric in INSTRUCTION_COUNTS if series.metric(metric)), None)


def either_side(axes: Axes, names: list[str]) -> str:
    """A key that is the same for a case on both sides of a gate, from the axes that both have."""
    return fingerprint({name: axes.get(name) for name in names if name not in (REVISION, SIDE)})


def gather(db: Session, experiment: Experiment, settings: GateSettings) -> list[Evidence]:
    """A gate's checks with their series.

    Empty if the stored experiment to compare with has been deleted, or counted instructions in the other way.
    """
    paired = settings.base_experiment is None
    heads = bases = Measured.load(db, experiment)
    if not paired:
        stored = db.get(Experiment, settings.base_experiment)
        if stored is None:
            return []
        bases = Measured.load(db, stored)
    names = shared_axes([one.axes for one in heads.series], [one.axes for one in bases.series])
    # Where the stored experiment has several revisions, the last one is the base.
    counterparts = {
        (either_side(one.axes, names), one.phase): one
        for one in bases.series
        if one.wall_ns and not (paired and one.axes.get(SIDE) == "head")
    }
    evidence = []
    for head in heads.series:
        base = counterparts.get((either_side(head.axes, names), head.phase))
        if base is None or not head.wall_ns or head.axes.get(SIDE) == "base":
            continue
        if quantity_of(experiment) is Quantity.INSTRUCTIONS:
            if not (metric := counted_by(head)) or metric != counted_by(base):
                return []
            evidence.append(
                Evidence("instructions", head, base, Check(head.metric(metric), base.metric(metric), paired))
            )
            continue
        evidence.append(Evidence("time", head, base, Check(head.wall_ns, base.wall_ns, paired)))
        if not head.serial:
            scaling = Check(_over_serial(head, heads), _over_serial(base, bases), paired)
            evidence += [Evidence("scaling", head, base, scaling)] if scaling.head and scaling.base else []
    return [one for one in evidence if settings.on is None or (one.kind == "scaling") == (settings.on == "scaling")]


def shared_axes(heads: list[Axes], bases: list[Axes]) -> list[str]:
    """The axes that both sides have. An option that a later version added is no reason for two cases to differ."""
    return sorted({name for axes in heads for name in axes} & {name for axes in bases for name in axes})


def _over_serial(series: Series, measured: Measured) -> dict[int, float]:
    serial = baseline.wall_ns if (baseline := measured.baseline(series)) else {}
    return {round_: ns / serial[round_] for round_, ns in series.wall_ns.items() if round_ in serial}


def is_decided(db: Session, experiment: Experiment) -> bool:
    settings = GateSettings.model_validate(experiment.gate)
    checks = [one.check for one in gather(db, experiment, settings)]
    if not checks:
        return True
    latest = decide(checks, settings.margin, experiment.rounds_done)
    return latest is not None and latest.final and not settings.calibrate
