"""A gate's verdict, worked out from its stored samples."""

from statistics import median
from typing import Literal

from sqlalchemy.orm import Session

from pkbench.catalogue.schema import REVISION, SIDE
from pkbench.errors import NotFoundError
from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.progress import describe
from pkbench.gates import decision
from pkbench.gates.decision import GateVerdict
from pkbench.gates.evidence import Evidence, gather
from pkbench.gates.schemas import CheckOut, GateOut, GateSettings
from pkbench.results.flags import ADVICE, Flag
from pkbench.results.series import Series
from pkbench.results.statistics import ratio
from pkbench.specs.parameters import label, varying

type Ending = GateVerdict | Literal["error", "calibrated"]

EXIT_CODES: dict[Ending, int] = {
    GateVerdict.PASS: 0,
    "calibrated": 0,
    GateVerdict.REGRESSION: 1,
    "error": 2,
    GateVerdict.INCONCLUSIVE: 3,
}
_LOG_CHARACTERS = 6000


def outcome_of(db: Session, experiment: Experiment) -> GateOut:
    if experiment.gate is None:
        raise NotFoundError(f"experiment {experiment.id} is not a gate")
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
    recommended = decision.recommend_margin(checks) if ending == "calibrated" else None
    return GateOut(
        **settings.model_dump(),
        id=experiment.id,
        experiment=describe(db, experiment),
        verdict=ending,
        exit_code=EXIT_CODES[ending] if ending else None,
        sentence=_sentence(ending, experiment, rows, recommended or settings.margin, rounds),
        paired=settings.base_experiment is None,
        rounds=rounds,
        base_version=_version(db, evidence[0].base) if evidence else None,
        head_version=_version(db, evidence[0].head) if evidence else None,
        checks=rows,
        recommended_margin=recommended,
        cautions=_cautions(db, experiment, settings, evidence),
        log=_log(experiment),
    )


def _rows(evidence: list[Evidence], look: decision.Look | None, rounds: int) -> list[CheckOut]:
    naming = {"threads", *varying(one.head.axes for one in evidence)} - {REVISION, SIDE}
    rows = []
    for place, one in enumerate(evidence):
        check = one.check.until(rounds)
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
                    verdict=look.verdicts[place] if look else None,
                )
            )
    return sorted(rows, key=lambda row: (list(GateVerdict).index(row.verdict or GateVerdict.PASS), -row.ratio))


def percent(fraction: float) -> str:
    return f"{100 * fraction:.4g}%"


def _sentence(ending: Ending | None, experiment: Experiment, rows: list[CheckOut], margin: float, rounds: int) -> str:
    match ending:
        case None:
            return f"No verdict yet. The gate looks after {', '.join(map(str, decision.LOOKS))} rounds."
        case "error":
            missing = "it was cancelled" if experiment.status is Status.CANCELLED else "its base has been deleted"
            return f"There is no verdict: {experiment.error or missing}."
        case "calibrated":
            return f"With the same code on both sides, this machine resolves a margin of {percent(margin)}."
        case GateVerdict.PASS:
            return f"After {rounds} rounds, every check shows that head is less than {percent(margin)} worse than base."
        case GateVerdict.REGRESSION:
            worst = rows[0]
            how = f"takes {worst.ratio - 1:.0%} longer" + (" relative to its serial run" * (worst.kind == "scaling"))
            return f"At {worst.label}, head {how}, which is beyond the margin of {percent(margin)}."
    return (
        f"After {rounds} rounds, the timings cannot tell whether head is more than {percent(margin)} worse than base. "
        "That does not mean no change; calibrate to see the margin that this machine can resolve."
    )


def _version(db: Session, series: Series) -> str | None:
    return series.case.version or db.get_one(Experiment, series.case.experiment_id).build_id


def _cautions(db: Session, experiment: Experiment, settings: GateSettings, evidence: list[Evidence]) -> list[str]:
    cautions = []
    if stored := settings.base_experiment and db.get(Experiment, settings.base_experiment):
        cautions.append(f"Unpaired. {ADVICE[Flag.UNPAIRED]}")
        if experiment.machine_id not in (None, stored.machine_id):
            cautions.append("The base was measured on another machine, so a difference may be the machine's.")
    if not all(one.head.verified and one.base.verified for one in evidence):
        cautions.append("Unverified. The output was not checked, so a revision that does less work looks faster.")
    return cautions


def _log(experiment: Experiment) -> str | None:
    launch = next((case.launch for case in experiment.cases if case.error), None) or {}
    return (launch.get("stdout", "") + launch.get("stderr", ""))[-_LOG_CHARACTERS:] or None
