"""A gate's verdict and its checks, worked out from its stored samples."""

from statistics import median
from typing import Literal, NamedTuple

from sqlalchemy.orm import Session

from pkbench.catalogue.schema import REVISION, SIDE
from pkbench.experiments.models import Experiment, Status
from pkbench.gates import decision
from pkbench.gates.decision import GateVerdict
from pkbench.gates.evidence import Evidence, gather
from pkbench.gates.schemas import CheckOut, GateSettings
from pkbench.results.statistics import ratio
from pkbench.specs.parameters import label, varying

type Ending = GateVerdict | Literal["error", "calibrated"]


class Judgement(NamedTuple):
    # None until the gate has ended.
    ending: Ending | None
    rounds: int
    # Worst first.
    checks: list[CheckOut]
    evidence: list[Evidence]


def judge(db: Session, experiment: Experiment) -> Judgement:
    settings = GateSettings.model_validate(experiment.gate)
    evidence = gather(db, experiment, settings)
    checks = [one.check for one in evidence]
    judged = bool(checks) and experiment.status is not Status.FAILED and not settings.calibrate
    look = decision.decide(checks, settings.margin, experiment.rounds_done) if judged else None
    rounds = look.rounds if look and look.final else experiment.rounds_done
    rows = _rows(evidence, look, rounds)

    ending: Ending | None = None
    if experiment.status is Status.FINISHED and rows:
        ending = "calibrated" if settings.calibrate else look.verdict if look else "error"
    elif experiment.status.ended:
        ending = "error"
    return Judgement(ending, rounds, rows, evidence)


def _rows(evidence: list[Evidence], look: decision.Look | None, rounds: int) -> list[CheckOut]:
    naming = {"threads", *varying(one.head.axes for one in evidence)} - {REVISION, SIDE}
    rows = []
    for place, one in enumerate(evidence):
        check, counted = one.check.until(rounds), one.kind == "instructions"
        if found := ratio(check.head, check.base, paired=check.paired):
            rows.append(
                CheckOut(
                    kind=one.kind,
                    label=label(one.head.axes, naming),
                    phase=one.head.phase,
                    case=one.head.case.number,
                    ratio=found.value,
                    ratio_low=found.low,
                    ratio_high=found.high,
                    base_ns=median(one.base.wall_ns.values()),
                    head_ns=median(one.head.wall_ns.values()),
                    base_instructions=median(check.base.values()) if counted else None,
                    head_instructions=median(check.head.values()) if counted else None,
                    verdict=look.verdicts[place] if look else None,
                )
            )
    return sorted(rows, key=lambda row: (list(GateVerdict).index(row.verdict or GateVerdict.PASS), -row.ratio))
