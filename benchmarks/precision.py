"""How closely each method of interleaving compares serial code, with and without load. Arguments choose parts."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from benchmarks.bursts import bursty_load
from benchmarks.common import Scorecard, measure, scratch_instance
from pkbench.plugins.adding import add
from pkbench.results.precision import half_width
from pkbench.results.statistics import Estimate, median_of
from pkbench.settings import Settings
from tests.instance import Instance, Json

EXAMPLE = Path(__file__).parents[1] / "examples/plugins/gmp-sec.c"
METHODS = ("runs", "passes")
# Each has two phases, and so gives two comparisons. `a` and `b` are one file under two names.
SAME_CODE = (
    {"algorithm": "rsa", "key_bits": 1024, "implementation": ["a", "b"], "message_length": 4},
    "implementation=a",
)
TWO_PERCENT_MORE = {"algorithm": "ecdsa", "implementation": "openssl", "message_length": [50, 51]}, "message_length=50"
TABLE_HEAVY = {"algorithm": "ec-multiply", "curve": "P-256", "message_length": 128, "options": {"base": "fixed"}}
PARALLEL = {"algorithm": "ec-multiply", "curve": "P-256", "message_length": 64}
AGREEMENT: dict[str, Json] = {
    "OpenSSL's table for P-256": TABLE_HEAVY | {"implementation": "openssl"},
    "our table for P-256": TABLE_HEAVY,
    "two threads": PARALLEL | {"threads": 2},
    "two ranks": PARALLEL | {"processes": 2},
}


@dataclass
class Comparison:
    speedup: Estimate
    rounds: int
    # Of its experiment, which makes one comparison in each phase.
    seconds: float


def compare(instance: Instance, pair: tuple[Json, str], count: int, **fields: object) -> list[Comparison]:
    spec, reference = pair

    def one_experiment(seed: int) -> Iterator[Comparison]:
        done = measure(instance, spec | fields | {"seed": seed, "keygen": False, "latency_pass": False}, every_s=0.5)
        took = datetime.fromisoformat(done["finished_at"]) - datetime.fromisoformat(done["started_at"])
        for row in instance.results(done, reference=reference):
            if row["baseline_case"] != row["case"]:
                speedup = Estimate(row["speedup"], row["speedup_low"], row["speedup_high"])
                yield Comparison(speedup, row["rounds"], took.total_seconds())

    return [found for seed in range(count // 2) for found in one_experiment(seed)]


def width_percent(found: list[Comparison]) -> float:
    return 100 * statistics.median(half_width(one.speedup) or 0 for one in found)


def describe(what: str, found: list[Comparison]) -> None:
    middle, excluding = statistics.median, sum(one.speedup.excludes(1) for one in found)
    print(
        f"{what}: ratio {middle(one.speedup.value for one in found):.4f}, half-width {width_percent(found):.2f}%,",
        f"{excluding} of {len(found)} exclude 1, {middle(one.rounds for one in found):g} rounds,",
        f"{middle(one.seconds for one in found):.1f} s (medians)",
        flush=True,
    )


def quiet(instance: Instance, card: Scorecard) -> None:
    found = {method: compare(instance, SAME_CODE, 20, interleave=method) for method in METHODS}
    for method in METHODS:
        describe(f"Same code, no load, {method}", found[method])
    card.at_most("Half-width without load", width_percent(found["passes"]), 0.5, "%")


def loaded(instance: Instance, card: Scorecard) -> None:
    describe("Same code, load, runs", compare(instance, SAME_CODE, 20, interleave="runs"))
    describe("Same code, load, passes", found := compare(instance, SAME_CODE, 100, interleave="passes"))
    card.at_most("Half-width under load", width_percent(found), 1, "%")
    card.at_most("Time for one comparison under load", statistics.median(one.seconds for one in found) / 2, 5, "s")
    card.at_least("Intervals of 100 that contain 1", sum(not one.speedup.excludes(1) for one in found), 92)


def planted(instance: Instance, card: Scorecard) -> None:
    found = {method: compare(instance, TWO_PERCENT_MORE, 20, interleave=method) for method in METHODS}
    for method in METHODS:
        describe(f"2% more work, load, {method}", found[method])
    slower = sum(one.speedup.excludes(1) and one.speedup.value < 1 for one in found["passes"])
    card.at_least("Times in 20 that 2% is found under load", slower, 18)


def stopping(instance: Instance, card: Scorecard) -> None:
    describe("Same code, load, precision 0.01", found := compare(instance, SAME_CODE, 100, precision=0.01))
    card.at_least("Intervals of 100 that contain 1, stopping", sum(not one.speedup.excludes(1) for one in found), 92)


def agreement(instance: Instance, card: Scorecard) -> None:
    """The methods alternate in short experiments, so that a change in the host's speed falls on both."""
    for name, work in AGREEMENT.items():
        ratios = []
        for seed in range(14):
            times = {}
            for method in METHODS[:: (-1) ** seed]:
                spec = work | {"interleave": method, "rounds": 2, "seed": seed}
                times[method] = instance.results(measure(instance, spec, every_s=0.3))[-1]["median_ns"]
            ratios.append(times["passes"] / times["runs"])
        card.within(f"Time by passes over time by runs, {name}", median_of(ratios), 0.98, 1.02)


def main(names: list[str]) -> None:
    card = Scorecard()
    with tempfile.TemporaryDirectory() as folder:
        for name in "ab":
            add(Settings(plugins_dir=Path(folder)), str(EXAMPLE), name)
        with scratch_instance(plugins_dir=folder) as instance:
            for part in (quiet, agreement, loaded, planted, stopping):
                if part.__name__ in names or not names:
                    with nullcontext() if part in (quiet, agreement) else bursty_load(seed=1):
                        part(instance, card)
    card.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
