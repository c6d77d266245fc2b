"""The algorithms of a family in order of speed, each in every implementation, for one party of a connection."""

from collections.abc import Iterable, Iterator, Sequence

from pkbench.catalogue.schema import Algorithm
from pkbench.libraries.costs import Cost, as_ratio, fastest_first
from pkbench.libraries.implementations import missing_from, without_aliases
from pkbench.libraries.schemas import Contender, Entry, Missing, Operation, Party, Scaled, Standings
from pkbench.libraries.variants import HYBRID_KEM, KEY_EXCHANGE, SIGNATURE, Run, Variant, first
from pkbench.results.ranking import Placing, Rival, placings
from pkbench.results.sentences import work_in
from pkbench.results.series import Series
from pkbench.results.statistics import median_of
from pkbench.specs.parameters import label

_TITLES = {
    (SIGNATURE, Party.SERVER): "Signing",
    (SIGNATURE, Party.CLIENT): "Verifying",
    (KEY_EXCHANGE, Party.SERVER): "Key exchange at the server",
    (KEY_EXCHANGE, Party.CLIENT): "Key exchange at the client",
}


def standings_of(
    family: str, party: Party, variants: Sequence[Variant], algorithms: Iterable[Algorithm], level: int
) -> Standings:
    found = [_contender(variant, party) for variant in variants if variant.algorithm.family == family]
    timed = {best: one for one, best in found if best}
    if any(one.name == HYBRID_KEM for one in timed.values()):
        for one in timed.values():
            if one.algorithm == "ml-kem" and one.name != HYBRID_KEM:
                one.unranked = f"TLS deploys {HYBRID_KEM}"
    ranked = fastest_first([best for best, one in timed.items() if not one.unranked])
    unranked = [best for best, one in timed.items() if one.unranked]
    for best in (*ranked[1:], *unranked):
        leader = timed[ranked[0]]
        name = f"{leader.name} in {leader.libraries[0].implementation}"
        timed[best].speed = as_ratio(best.speedup_over(ranked[0]), name)
    for best, placing in _placings(ranked).items():
        timed[best].rank, timed[best].tied = placing
    present = {contender.algorithm for contender, _ in found}
    return Standings(
        family=family,
        party=party,
        title=_TITLES[family, party],
        contenders=[*(timed[best] for best in (*ranked, *unranked)), *(one for one, best in found if best is None)],
        missing=[
            Missing(name=algorithm.title, reason=f"not measured at {level} bits of security or more")
            for algorithm in algorithms
            if algorithm.family == family and algorithm.name not in present
        ],
    )


def _placings(in_order: list[Cost]) -> dict[Cost, Placing]:
    """Ranks and ties against the first cost, by the same rule as an experiment's answer."""
    rivals = {
        cost: Rival(cost.steps[0], speedup, cost.by_round, cost.measured.experiment.paired)
        for cost in in_order
        if (speedup := cost.speedup_over(in_order[0]))
    }
    return dict(zip(rivals, placings(list(rivals.values()), next(iter(rivals.values()), None)), strict=True))


def _contender(variant: Variant, party: Party) -> tuple[Contender, Cost | None]:
    """A variant's contender, and its cost in its best library if any has a time."""
    phases = variant.duties(party)
    runs = {first(run): run for run in variant.serial_runs(variant.base_setting)}
    same_code = without_aliases(list(runs), variant.algorithm)
    costs = {cost: series for series in same_code if (cost := variant.cost(runs[series], phases)).by_round}
    libraries = fastest_first([cost for cost, series in costs.items() if series.case.library])
    best = libraries[0] if libraries else None

    entries = []
    for cost in (*libraries, *fastest_first([cost for cost in costs if cost not in libraries])):
        series = costs[cost]
        case, against_best = series.case, None
        if best and best is not cost:
            against_best = as_ratio(cost.speedup_over(best), str(costs[best].case.implementation))
        entries.append(
            Entry(
                implementation=str(case.implementation),
                same_code=same_code[series],
                library=case.library,
                kernel=case.kernel,
                work=work_in(case, phases),
                rounds=len(cost.by_round),
                per_s=cost.per_s,
                speed=against_best,
                operations=[_operation(step, variant) for step in cost.steps],
                scaling=sorted(_scaling(variant, runs[series], phases), key=lambda one: one.processes * one.threads),
                flags=cost.flags,
            )
        )
    contender = Contender(
        name=variant.name,
        algorithm=variant.algorithm.name,
        options=label(variant.base_setting, variant.base_setting),
        security_bits=variant.level,
        public_key_bytes=variant.bytes_of("public_key_bytes"),
        output_bytes=variant.bytes_of("output_bytes"),
        libraries=[entry for entry in entries if entry.library],
        kernels=[entry for entry in entries if not entry.library],
        missing=(missing_from(list(runs), variant.algorithm) if runs else [])
        + list(_failed_in_parallel(variant, runs)),
        speed=None,
    )
    return contender, best


def _operation(series: Series, variant: Variant) -> Operation:
    def median(metric: str) -> float | None:
        by_round = series.metric(metric)
        return median_of(by_round.values()).value if by_round else None

    batch = median("latency_batch")
    return Operation(
        phase=series.phase,
        case=series.case.number,
        per_s=Cost(variant.measured, (series,)).per_s,
        latency_p50_ns=median("latency_p50_ns"),
        latency_p99_ns=median("latency_p99_ns"),
        latency_batch=round(batch) if batch else None,
    )


def _parallel_runs(variant: Variant, serial: Run) -> Iterator[tuple[Run, str, str]]:
    """A serial run's parallel forms, each with its workers in words and the options in which it differs."""
    for run in variant.runs:
        series = first(run)
        if not series.serial and series.case.baseline_number == first(serial).case.number:
            workers = label(series.axes, [name for name in ("processes", "threads") if series.axes[name] != 1])
            yield run, workers, label(series.axes, variant.setting_of(run).keys() - variant.base_setting.keys())


def _scaling(variant: Variant, serial: Run, phases: Sequence[str]) -> Iterator[Scaled]:
    alone = variant.cost(serial, phases)
    for run, workers, options in _parallel_runs(variant, serial):
        case, cost = first(run).case, variant.cost(run, phases)
        if cost.by_round:
            yield Scaled(
                label=workers,
                case=case.number,
                processes=case.processes,
                threads=case.threads,
                options=options,
                per_s=cost.per_s,
                speed=as_ratio(cost.speedup_over(alone), "1 thread"),
                ideal_speedup=variant.measured.usable(first(run)),
                flags=cost.flags,
            )


def _failed_in_parallel(variant: Variant, serial_runs: dict[Series, Run]) -> Iterator[Missing]:
    """The failed parallel runs of implementations that work on one thread. The others are reported already."""
    for serial in (run for series, run in serial_runs.items() if series.wall_ns):
        for run, *words in _parallel_runs(variant, serial):
            if (case := first(run).case).error:
                yield Missing(
                    name=", ".join(filter(None, [case.implementation, *words])), reason=case.error, failed=True
                )
