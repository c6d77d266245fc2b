"""Cases that share a baseline, ranked against it."""

from collections import defaultdict
from collections.abc import Collection

from pkbench.results.baselines import Baseline, Baselines
from pkbench.results.flags import flags_among
from pkbench.results.instructions import instruction_ratios, instructions_sentence
from pkbench.results.ranking import Placing, Rival, fastest_first, placings
from pkbench.results.schemas import Contest, Standing
from pkbench.results.sentences import verdict, work_in
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import SIZE_AXES, label, naming_axes, varying
from pkbench.specs.schema import Interleave

_BY_CPU_TIME = " This compares CPU time."

# A baseline, which comes first, and its rivals at one number of workers.
type RivalGroup = list[tuple[Series, Baseline]]


def rival_groups(shown: Collection[Series], baselines: Baselines) -> list[RivalGroup]:
    """A group for each baseline and number of workers at which that baseline has a rival."""
    found: dict[tuple[Series, int, int], RivalGroup] = defaultdict(list)
    for series in shown:
        baseline = baselines[series]
        # A serial run is not its own parallel form's rival.
        if isinstance(baseline, Baseline) and baseline.series.case.number not in _own_and_baseline_numbers(series):
            found[baseline.series, series.case.processes, series.case.threads].append((series, baseline))
    asked = {key: own for key, own in found.items() if not all(one.case.added for one, _ in own)} or found
    return [[(against, Baseline(against)), *own] for (against, _, _), own in asked.items()]


def at_fewest_and_most_workers(
    groups: list[RivalGroup], measured: Measured
) -> tuple[list[RivalGroup], list[RivalGroup]]:
    """The groups with the fewest workers, and those with the most that have a core each, or else the most of all."""
    fewest = min(map(_workers, groups), default=1)
    wider = [group for group in groups if _workers(group) > fewest]
    wider = [group for group in wider if measured.usable(group[1][0]) == _workers(group)] or wider
    most = max(map(_workers, wider), default=0)
    return [one for one in groups if _workers(one) == fewest], [one for one in wider if _workers(one) == most]


def _workers(group: RivalGroup) -> int:
    return group[1][0].parameters.workers


def _own_and_baseline_numbers(series: Series) -> tuple[int, int | None]:
    return series.case.number, series.case.baseline_number


def contest_of(group: RivalGroup, measured: Measured, naming: Collection[str]) -> Contest | None:
    """A group ranked, or None until a rival has a speedup. `naming` has the axes that vary in the whole experiment."""
    in_order = fastest_first(group, measured)
    baseline = next((rival for rival in in_order if rival.series is group[0][0]), None)
    if baseline is None or len(in_order) < 2:
        return None
    members = [series.axes for series, _ in group]
    apart = _distinguishing_axes([series for series, _ in group])
    names = {
        rival: measured.label(rival.series.axes, apart) or f"case {rival.series.case.number}" for rival in in_order
    }
    shared = [name for name in naming if name not in apart and len({axes.get(name) for axes in members}) == 1]
    shared = measured.worth_naming(group[0][0], shared)
    instructions = instruction_ratios(group, measured)

    def standing(rival: Rival, placing: Placing) -> Standing:
        series = rival.series
        speedup = rival.speedup._replace(low=None, high=None) if rival is baseline else rival.speedup
        return Standing(
            name=names[rival],
            case=series.case.number,
            phase=series.parts[-1].phase if series.parts else series.phase,
            rank=placing.rank,
            tied=placing.tied,
            speedup=speedup.value,
            speedup_low=speedup.low,
            speedup_high=speedup.high,
            rounds=len(series.wall_ns),
            library=series.case.library,
            work=work_in(series.case, [series.phase]),
            flags=flags_among(series.parts or [series], measured),
            instructions=instructions[series].value if series in instructions else None,
        )

    return Contest(
        phase=group[1][0].phase,
        subject=measured.label(members[0], shared),
        sentence=verdict(in_order, baseline, names)
        + _BY_CPU_TIME * (measured.experiment.interleave == Interleave.TOGETHER),
        instructions=instructions_sentence(in_order, baseline, names, instructions),
        baseline=names[baseline],
        baseline_case=baseline.series.case.number,
        baseline_median_ns=baseline.series.time.value,
        compared="; ".join(dict.fromkeys(terms.compared for _, terms in group[1:])),
        standings=list(map(standing, in_order, placings(in_order, baseline))),
    )


def _distinguishing_axes(members: list[Series]) -> list[str]:
    """The axes that name these series. A length that only follows the algorithm or size is left to `compared`."""
    names = naming_axes([one.axes for one in members])
    if not {"algorithm", *SIZE_AXES}.isdisjoint(varying(one.axes for one in members)):
        fewer = [name for name in names if name != "message_length"]
        if len({label(one.axes, fewer) for one in members}) == len(members):
            return fewer
    return names
