"""What more workers gain, in a sentence for each method."""

from collections import defaultdict
from collections.abc import Collection

from pkbench.results.baselines import Baseline, Baselines
from pkbench.results.counterparts import WORKER_AXES, differences
from pkbench.results.findings import flattening
from pkbench.results.ranking import fastest_first
from pkbench.results.schemas import Gain
from pkbench.results.sentences import comparison, listed, quoted
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import label, naming_axes, varying


def gains(shown: Collection[Series], baselines: Baselines, measured: Measured) -> list[Gain]:
    lines: dict[tuple[int | None, Series], list[tuple[Series, Baseline]]] = defaultdict(list)
    for series in shown:
        baseline = baselines[series]
        if isinstance(baseline, Baseline) and series.parameters.workers > baseline.series.parameters.workers:
            lines[series.case.baseline_number, baseline.series].append((series, baseline))
    methods = naming_axes([one.axes for one in measured.series if one.is_baseline])
    methods = [name for name in methods if name not in WORKER_AXES]
    return [gain for line in lines.values() if (gain := _gain(line, measured, methods))]


def _gain(line: list[tuple[Series, Baseline]], measured: Measured, methods: list[str]) -> Gain | None:
    if not (in_order := fastest_first(line, measured)):
        return None
    best, *others = in_order
    against = line[0][1].series
    members = [rival.series for rival in in_order]
    naming = set(varying(one.axes for one in (against, *members))) - set(methods)

    def workers(series: Series) -> str:
        return label(series.axes, naming - {axis for axis in WORKER_AXES if series.axes[axis] == 1})

    def name(series: Series) -> str:
        return "That" if series is best.series else quoted(workers(series))

    if against.serial and against is measured.baseline(best.series):
        other = "the serial run"
    elif against.serial:
        other = f"the serial run of {quoted(label(against.axes, differences(best.series, against) & set(methods)))}"
    else:
        other = quoted(label(against.axes, naming))
    pause = "," * bool(naming - set(WORKER_AXES))
    sentences = [comparison(f"With {workers(best.series)}{pause} it", best.series.phase, other, best.speedup)]
    if best.speedup.low is not None and (ties := [name(one.series) for one in others if not best.beats(one)]):
        sentences.append(f"That ties with {listed(ties)}.")
    if measured.experiment.status.ended:
        sentences.append(flattening(best.series, members, measured, name))
    return Gain(
        phase=best.series.phase,
        subject=measured.label(best.series.axes, measured.worth_naming(best.series, methods)),
        sentence=" ".join(filter(None, sentences)),
        case=best.series.case.number,
    )
