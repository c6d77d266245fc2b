"""A gate as the API shows it: its verdict in words, with advice and cautions."""

from sqlalchemy.orm import Session

from pkbench.errors import NotFoundError
from pkbench.experiments.models import Experiment, Status
from pkbench.experiments.progress import describe
from pkbench.gates import decision
from pkbench.gates.decision import GateVerdict
from pkbench.gates.evidence import Evidence, counted_by, quantity_of
from pkbench.gates.judgement import Ending, judge
from pkbench.gates.schemas import CheckOut, GateOut, GateSettings, Quantity
from pkbench.metrics import VALGRIND_INSTRUCTIONS
from pkbench.results.flags import ADVICE, Flag
from pkbench.results.series import Series

EXIT_CODES: dict[Ending, int] = {
    GateVerdict.PASS: 0,
    "calibrated": 0,
    GateVerdict.REGRESSION: 1,
    "error": 2,
    GateVerdict.INCONCLUSIVE: 3,
}
_LOG_CHARACTERS = 6000
_NARROW_MARGIN = 0.02
_EXCESS = {
    Quantity.WALL_TIME: "takes {} longer",
    Quantity.CPU_TIME: "takes {} more CPU time",
    Quantity.INSTRUCTIONS: "executes {} more instructions",
}
_NO_BASE = {
    False: "its base has been deleted",
    True: "its base has been deleted, or one side's instructions were counted by valgrind and the other's by hardware",
}
_STEADIER = (
    " If the program only computes, try --interleave together, which compares CPU time on one shared CPU,"
    " or --count-instructions true."
)


def outcome_of(db: Session, experiment: Experiment) -> GateOut:
    if experiment.gate is None:
        raise NotFoundError(f"experiment {experiment.id} is not a gate")
    settings = GateSettings.model_validate(experiment.gate)
    ending, rounds, rows, evidence = judge(db, experiment)
    recommended = decision.recommend_margin([one.check for one in evidence]) if ending == "calibrated" else None
    return GateOut(
        **settings.model_dump(),
        id=experiment.id,
        experiment=describe(db, experiment),
        verdict=ending,
        exit_code=EXIT_CODES[ending] if ending else None,
        sentence=_sentence(ending, experiment, rows, recommended or settings.margin, rounds)
        + _advice(ending, experiment, evidence, recommended),
        quantity=quantity_of(experiment),
        paired=settings.base_experiment is None,
        rounds=rounds,
        base_version=_version(db, evidence[0].base) if evidence else None,
        head_version=_version(db, evidence[0].head) if evidence else None,
        checks=rows,
        recommended_margin=recommended,
        cautions=_cautions(db, experiment, settings, evidence),
        log=_log(experiment),
    )


def percent(fraction: float) -> str:
    return f"{100 * fraction:.4g}%"


def _sentence(ending: Ending | None, experiment: Experiment, rows: list[CheckOut], margin: float, rounds: int) -> str:
    quantity = quantity_of(experiment)
    of = "" if quantity is Quantity.WALL_TIME else f" in {quantity}"
    worse = f"{percent(margin)} worse than base{of}"
    match ending:
        case None:
            return f"No verdict yet. The gate looks after {', '.join(map(str, decision.LOOKS))} rounds."
        case "error":
            missing = (
                "it was cancelled"
                if experiment.status is Status.CANCELLED
                else _NO_BASE[quantity is Quantity.INSTRUCTIONS]
            )
            return f"There is no verdict: {experiment.error or missing}."
        case "calibrated":
            return f"With the same code on both sides, this machine resolves a margin of {percent(margin)}{of}."
        case GateVerdict.PASS:
            return f"After {rounds} rounds, every check shows that head is less than {worse}."
        case GateVerdict.REGRESSION:
            worst = rows[0]
            # Rounded to whole percents, it could equal a narrow margin.
            excess = f"{worst.ratio - 1:.{int(worst.ratio - 1 < margin + 0.05)}%}"
            how = _EXCESS[quantity].format(excess) + " relative to its serial run" * (worst.kind == "scaling")
            return f"At {worst.label}, head {how}, which is beyond the margin of {percent(margin)}."
    samples = "counts" if quantity is Quantity.INSTRUCTIONS else "timings"
    return (
        f"After {rounds} rounds, the {samples} cannot tell whether head is more than {worse}. "
        "That does not mean no change; calibrate to see the margin that this machine can resolve."
    )


def _advice(ending: Ending | None, experiment: Experiment, evidence: list[Evidence], margin: float | None) -> str:
    """Advice for a serial program whose wall time was too unsteady, and otherwise nothing."""
    unsteady = ending is GateVerdict.INCONCLUSIVE or (margin or 0) > _NARROW_MARGIN
    serial_programs = all(one.head.case.version and one.head.serial for one in evidence)
    return _STEADIER if unsteady and serial_programs and quantity_of(experiment) is Quantity.WALL_TIME else ""


def _version(db: Session, series: Series) -> str | None:
    return series.case.version or db.get_one(Experiment, series.case.experiment_id).build_id


def _cautions(db: Session, experiment: Experiment, settings: GateSettings, evidence: list[Evidence]) -> list[str]:
    cautions = []
    if stored := settings.base_experiment and db.get(Experiment, settings.base_experiment):
        cautions.append(f"Unpaired. {ADVICE[Flag.UNPAIRED]}")
        if experiment.machine_id not in (None, stored.machine_id):
            cautions.append("The base was measured on another machine, so a difference may be the machine's.")
    if any(len({one.head.case.inputs_digest, one.base.case.inputs_digest} - {None}) > 1 for one in evidence):
        cautions.append(
            "The two sides differ in their manifest, their compilers or a file from outside the repository, "
            "so a difference may come from that."
        )
    if evidence and evidence[0].kind == "instructions":
        source = "valgrind" if counted_by(evidence[0].head) == VALGRIND_INSTRUCTIONS else "the processor"
        cautions.append(
            f"Instructions, counted by {source}, are not time: they miss cache misses, waiting and the kernel's work."
        )
    if not all(one.head.verified and one.base.verified for one in evidence):
        cautions.append("Unverified. The output was not checked, so a revision that does less work looks faster.")
    return cautions


def _log(experiment: Experiment) -> str | None:
    launch = next((case.launch for case in experiment.cases if case.error), None) or {}
    return (launch.get("stdout", "") + launch.get("stderr", ""))[-_LOG_CHARACTERS:] or None
