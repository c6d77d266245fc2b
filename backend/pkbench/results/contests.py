"""Cases that share a baseline, ranked against it."""

from collections import Counter, defaultdict
from collections.abc import Collection

from pkbench.results.baselines import Baseline, Baselines
from pkbench.results.flags import flags_of
from pkbench.results.ranking import Rival, fastest_first, ranks
from pkbench.results.schemas import Contest, Standing
from pkbench.results.sentences import verdict
from pkbench.results.series import Measured, Series
from pkbench.specs.parameters import SIZE_AXES, label, naming_axes, varying
from pkbench.specs.schema import Interleave

_BY_CPU_TIME = " This compares CPU time."

# The baseline comes first.
type Field = list[tuple[Series, Baseline]]


def fields_of(shown: Collection[Series], baselines: Baselines) -> list[Field]:
    """Those with a rival, at the fewest workers that were asked for. More workers are the speedup chart's matter."""
    found: dict[tuple[Series, int, int], Field] = defaultdict(list)
    for series in shown:
        baseline = baselines[series]
        # A serial run is not its own parallel form's rival.
        if isinstance(baseline, Baseline) and baseline.series.case.number not in _itself(series):
            found[baseline.series, series.case.processes, series.case.threads].append((series, baseline))
    asked = {key: own for key, own in found.items() if not all(one.case.added for one, _ in own)} or found
    fewest = min((processes * threads for _, processes, threads in asked), default=1)
    return [
        [(against, Baseline(against)), *own]
        for (against, processes, threads), own in asked.items()
        if processes * threads == fewest
    ]


def _itself(series: Series) -> tuple[int, int | None]:
    return series.case.number, series.case.baseline_number


def contest_of(field: Field, measured: Measured, naming: Collection[str]) -> Contest | None:
    """`naming` has the axes that vary in the whole experiment. None until a rival has a speedup."""
    in_order = fastest_first(field, measured)
    baseline = next((rival for rival in in_order if rival.series is field[0][0]), None)
    if baseline is None or len(in_order) < 2:
        return None
    members = [series.axes for series, _ in field]
    apart = _telling_apart([series for series, _ in field])
    names = {rival: label(rival.series.axes, apart) or f"case {rival.series.case.number}" for rival in in_order}
    shared = [name for name in naming if name not in apart and len({axes.get(name) for axes in members}) == 1]
    places = ranks(in_order)
    sharing, leader = Counter(places), in_order[0]
    ranked = any(rival.speedup.low is not None for rival in in_order if rival is not baseline)

    def standing(rival: Rival, rank: int) -> Standing:
        series = rival.series
        tied = sharing[rank] > 1 or (rival is not leader and not leader.beats(rival))
        tied |= rival is not baseline and not rival.speedup.excludes(1)
        speedup = rival.speedup._replace(low=None, high=None) if rival is baseline else rival.speedup
        return Standing(
            name=names[rival],
            case=series.case.number,
            phase=series.phase,
            rank=rank if ranked else None,
            tied=ranked and tied,
            speedup=speedup.value,
            speedup_low=speedup.low,
            speedup_high=speedup.high,
            rounds=len(series.wall_ns),
            library=series.case.library,
            work=series.case.work,
            flags=flags_of(series, measured, measured.speedup(series, measured.baseline(series))),
        )

    return Contest(
        phase=field[1][0].phase,
        subject=label(members[0], shared),
        sentence=verdict(in_order, baseline, names)
        + _BY_CPU_TIME * (measured.experiment.interleave == Interleave.TOGETHER),
        baseline=names[baseline],
        baseline_case=baseline.series.case.number,
        baseline_median_ns=baseline.series.time.value,
        compared="; ".join(dict.fromkeys(terms.compared for _, terms in field[1:])),
        standings=list(map(standing, in_order, places)),
    )


def _telling_apart(members: list[Series]) -> list[str]:
    """A length that only differs because each algorithm or size got its own is left to `compared`."""
    names = naming_axes([one.axes for one in members])
    if not {"algorithm", *SIZE_AXES}.isdisjoint(varying(one.axes for one in members)):
        fewer = [name for name in names if name != "message_length"]
        if len({label(one.axes, fewer) for one in members}) == len(members):
            return fewer
    return names
