"""Large imports: how long their results take, and how much memory a million samples need on their way out and in."""

import itertools
import math
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import psutil

from benchmarks.common import Scorecard, scratch_instance
from benchmarks.database import answer_ms, experiment_id, fill
from pkbench.results.statistics import rank_sum_rank
from tests.instance import PKBENCH, Instance, Json

ROUNDS = 1000
FEWER_ROUNDS = 250
REQUESTS = 3
THREADS = range(1, 11)
VARIANTS = 20
PAGES = {
    "results": "/experiments/{0}/results",
    "findings": "/experiments/{0}/findings",
    "answer": "/experiments/{0}/answer",
    "comparison": "/comparison?experiment={0}&experiment={1}",
    "report.zip": "/experiments/{0}/report.zip",
    "report.html": "/experiments/{0}/report.html",
}


def timings(rounds: int, seed: int) -> dict[tuple[str, int], list[int]]:
    """Of 200 cases, by variant and threads. Each variant ties with its neighbours."""
    rng = random.Random(seed)
    return {
        (f"v{variant}", threads): [
            round(1e9 * (1 + variant / 1000) * (0.1 + 0.9 / threads) * rng.lognormvariate(0, 0.05))
            for _ in range(rounds)
        ]
        for variant, threads in itertools.product(range(VARIANTS), THREADS)
    }


def import_table(instance: Instance, rounds: int, seed: int) -> Json:
    rows = (f"{name},{threads},{ns}\n" for (name, threads), own in timings(rounds, seed).items() for ns in own)
    response = instance.api.post("/import", content="variant,threads,wall_ns\n" + "".join(rows))
    return dict(response.raise_for_status().json()["imported"][0])


def answering(instance: Instance, card: Scorecard) -> None:
    large, small = ([import_table(instance, rounds, seed) for seed in (1, 2)] for rounds in (ROUNDS, FEWER_ROUNDS))
    n_log_n = ROUNDS * math.log(ROUNDS) / (FEWER_ROUNDS * math.log(FEWER_ROUNDS))
    for name, page in PAGES.items():
        paths = [page.format(*(one["id"] for one in pair)) for pair in (large, small)]
        pairs = [[answer_ms(instance, path) / 1000 for path in paths] for _ in range(REQUESTS)]
        large_s, small_s = map(median, zip(*pairs, strict=True))
        card.at_most(f"{name}, 200 cases of {ROUNDS} unpaired rounds", large_s, 2, "s")
        card.at_most(f"    over the same with {FEWER_ROUNDS} rounds", large_s / small_s, round(n_log_n, 2), "times")

    times, k, wrong = timings(ROUNDS, 1), rank_sum_rank(ROUNDS, ROUNDS), 0
    rows = [row for row in instance.results(large[0]) if row["threads"] > 1][::18]
    for row in rows:
        ratios = sorted(a / b for a in times[row["variant"], 1] for b in times[row["variant"], row["threads"]])
        wrong += (row["speedup"], row["speedup_low"], row["speedup_high"]) != (
            median(ratios),
            ratios[k - 1],
            ratios[-k],
        )
    card.at_most(f"Of {len(rows)} speedups, those that differ from sorting all ratios", wrong, 0)


def peak_mb(process: psutil.Process) -> float:
    """The most resident memory that it has ever had; 0 once it has ended."""
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith("VmHWM")), 0)


def run_command(instance: Instance, card: Scorecard, *arguments: str) -> None:
    started = time.monotonic()
    command = subprocess.Popen([*PKBENCH, *arguments], env=instance.environment, stdout=subprocess.DEVNULL)

    def peaks() -> Iterator[float]:
        while command.poll() is None:
            yield peak_mb(psutil.Process(command.pid))
            time.sleep(0.05)

    own = max(peaks())
    assert command.returncode == 0
    server = peak_mb(psutil.Process(instance.process.pid))
    what = f"{arguments[0]} in {time.monotonic() - started:.0f} s: server ({server:.0f} MB) and command together"
    card.at_most(what, server + own, 300, "MB")


def carrying(source: Instance, target: Instance, card: Scorecard) -> None:
    """The million samples are in one experiment, which is the harder case."""
    fill(source, 1, 1, cases=500, rounds=ROUNDS)
    file = source.folder / "export.json"
    run_command(source, card, "export", "--output", str(file))
    run_command(target, card, "import", str(file))
    samples = sum(row["rounds"] for row in target.results({"id": experiment_id(1)}))
    card.at_least(f"Millions of samples that arrived, in {file.stat().st_size / 1e6:.0f} MB", samples / 1e6, 1)


def main() -> None:
    card = Scorecard()
    parts = sys.argv[1:] or ["time", "memory"]
    if "time" in parts:
        with scratch_instance() as instance:
            answering(instance, card)
    if "memory" in parts:
        with scratch_instance() as source, scratch_instance() as target:
            carrying(source, target, card)
    card.finish()


if __name__ == "__main__":
    main()
