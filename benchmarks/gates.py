"""The gate's verdicts on real processes, and what measuring a registered program costs beside hyperfine."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.bursts import bursty_load
from benchmarks.common import Scorecard, scratch_instance
from pkbench.results.statistics import relative_spread
from tests.gated_program import register_worker
from tests.instance import Instance, Json

GATES = 20
SAMPLES = 100
ALTERNATIONS = 5
NAP = ["sleep", "0.05"]


def gate(instance: Instance, spec: Json, head: str, margin: float = 0.05) -> Json:
    query = {"base": "base", "head": head, "margin": str(margin)}
    started = instance.api.post("/gates", json=spec, params=query).raise_for_status().json()
    instance.wait(started, every_s=0.25)
    return dict(instance.get(f"/gates/{started['id']}"))


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in ("pass", "regression", "inconclusive", "error"))


def count_verdicts(instance: Instance, head: str, *, computing: bool) -> Counter[str]:
    spec = {"algorithm": "worker", "options": {"ms": 20, "computing": computing}}
    outcomes = [gate(instance, spec | {"seed": seed}, head) for seed in range(GATES)]
    samples = (instance.get(f"/experiments/{outcome['id']}/cases/1")["samples"] for outcome in outcomes)
    noise = median(relative_spread([sample["wall_ns"] for sample in own]) for own in samples)
    counts = Counter(outcome["verdict"] for outcome in outcomes)
    print(f"A program that {'computes' if computing else 'waits'} (noise {noise:.1%}), head {head}: {listed(counts)}")
    return counts


def verdicts(instance: Instance, card: Scorecard) -> None:
    same, slower = (count_verdicts(instance, head, computing=False) for head in ("same", "slower"))
    card.at_least("Same code: passes of 20", same["pass"], 18)
    card.at_most("Same code: regressions of 20", same["regression"], 1)
    card.at_least("20% slower: regressions of 20", slower["regression"], 19)
    for head in ("same", "slower"):
        count_verdicts(instance, head, computing=True)
    locked = gate(instance, {"algorithm": "worker", "threads": [1, 2], "options": {"computing": True}}, "locked")
    for check in locked["checks"]:
        print(f"With a lock: {check['kind']} at {check['label']} is {check['ratio']:.2f} times, {check['verdict']}")
    card.at_least("A lock that only serialises the threads is caught", locked["verdict"] == "regression", 1)


def loaded_verdicts(instance: Instance, method: str, head: str, gates: int) -> Counter[str]:
    spec = {"algorithm": "whole-worker", "interleave": method, "options": {"ms": 100, "computing": True}}
    started, outcomes = time.monotonic(), []
    for seed in range(gates):
        with bursty_load(seed):
            outcomes.append(gate(instance, spec | {"seed": seed}, head, margin=0.02))
    counts = Counter(outcome["verdict"] for outcome in outcomes)
    each = (
        f"{median(outcome['rounds'] for outcome in outcomes):g} rounds and {(time.monotonic() - started) / gates:.1f} s"
    )
    print(f"{gates} gates under load, {method}, head {head}: {listed(counts)}; about {each} a gate", flush=True)
    return counts


def loaded(instance: Instance, card: Scorecard) -> None:
    """Gates with a margin of 2% on a serial program that computes, beside bursty load. Only `together` has targets."""
    for head in ("same", "bit-slower"):
        loaded_verdicts(instance, "runs", head, GATES // 2)
    same, slower = (loaded_verdicts(instance, "together", head, GATES) for head in ("same", "bit-slower"))
    card.at_least("Under load, same code: passes of 20", same["pass"], 18)
    card.at_least("Under load, 5% slower: regressions of 20", slower["regression"], 19)


def overhead(instance: Instance, card: Scorecard) -> None:
    durations, medians, report = [], [], instance.folder / "hyperfine.json"
    for _ in range(ALTERNATIONS):
        started = time.monotonic()
        command = [
            "hyperfine",
            "--shell=none",
            "--warmup=1",
            f"--runs={SAMPLES}",
            f"--export-json={report}",
            " ".join(NAP),
        ]
        subprocess.run(command, capture_output=True, check=True)
        theirs = json.loads(report.read_text())["results"][0]
        between = time.monotonic()
        experiment = instance.wait(instance.submit({"algorithm": "nap", "rounds": SAMPLES}))
        durations.append((time.monotonic() - between) / (between - started))
        medians.append(instance.results(experiment)[0]["median_ns"] / (theirs["median"] * 1e9))
    card.at_most("100 samples, from submitting to the end, over hyperfine's", median(durations), 1.15, "times")
    card.at_most("Our median's distance from hyperfine's", 100 * abs(median(medians) - 1), 2, "%")


def main(parts: list[str]) -> None:
    card = Scorecard()
    with tempfile.TemporaryDirectory() as programs:
        register_worker(Path(programs))
        Path(programs, "nap.yaml").write_text(json.dumps({"name": "nap", "command": NAP}))
        with scratch_instance(programs_dir=programs) as instance:
            for part in (verdicts, loaded, overhead):
                if part.__name__ in parts or not parts:
                    part(instance, card)
    card.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
