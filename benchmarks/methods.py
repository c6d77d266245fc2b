"""The papers' methods against their serial forms, and how long each paper's short form takes."""

import sys
import time

from benchmarks.common import Scorecard, measure, scratch_instance, select
from pkbench.papers.presets import all_presets
from pkbench.results.statistics import ratio
from tests.instance import Instance, Json

SIZES = (256, 512)


def times_by_round(instance: Instance, experiment: Json, row: Json | None) -> dict[int, float]:
    assert row
    samples = instance.get(f"/experiments/{experiment['id']}/cases/{row['case']}")["samples"]
    return {sample["round"]: sample["wall_ns"] for sample in samples}


def pipelines(instance: Instance, card: Scorecard) -> None:
    sweeps = [
        {"threads": 2, "options": {"split": "pipeline", "method": ["mof", "naf"]}},
        {"options": {"method": "wnaf"}},
        {"threads": 2, "options": {"method": "mof"}},
    ]
    spec = {"algorithm": "ec-multiply", "key_bits": list(SIZES), "message_length": 64, "sweeps": sweeps, "rounds": 30}
    experiment = measure(instance, spec)
    rows = instance.results(experiment)
    for bits in SIZES:
        card.speedup(
            f"MOF pipeline over serial MOF, {bits} bits", select(rows, key_bits=bits, method="mof", threads=2), 1.5
        )
        # On a shared host the second core comes and goes, so show what independent work got from it meanwhile.
        control = select(rows, key_bits=bits, method="mof", threads=2, split="message")
        assert control
        print(f"    dividing the message instead: {control['speedup']:.2f}")
        serial = times_by_round(instance, experiment, select(rows, key_bits=bits, method="wnaf"))
        pipelined = times_by_round(instance, experiment, select(rows, key_bits=bits, method="naf", threads=2))
        found = ratio(serial, pipelined, paired=True)
        assert found
        interval = f"({found.low:.2f} to {found.high:.2f})"
        card.at_least(f"NAF pipeline over serial wNAF, {bits} bits", found.value, 1.2, interval)


def papers(instance: Instance, card: Scorecard) -> None:
    for name, preset in all_presets().items():
        if preset.paper is None:
            continue
        started = time.monotonic()
        experiment = measure(instance, preset.spec.model_dump())
        what = f"{name}, short form (estimated at {experiment['estimate_s']:.0f} s)"
        card.at_most(what, time.monotonic() - started, 120, "s")
        reproduction = instance.get(f"/presets/{name}/reproduction")
        print(
            "   ", ", ".join(f"{count} {verdict}" for verdict, count in reproduction["verdict_counts"].items() if count)
        )
        for figure in reproduction["figures"]:
            if figure["metric"] == "speedup" and (ours := figure["ours"]):
                place = f"{figure['series']}, {figure['x']}, {figure['phase']}"
                found = f"{ours['value']:.3g} ({ours['low']:.3g} to {ours['high']:.3g})"
                print(f"    {place}: published {figure['published']:.3g}, ours {found}, {figure['verdict']}")
        if crowded := [row for row in instance.results(experiment) if row["threads"] == 1000]:
            cores = experiment["machine"]["usable_cores"]
            card.at_most("Highest wall-clock speedup at 1000 threads", max(row["speedup"] for row in crowded), cores)
            print(f"    by the slowest thread's timer: {max(row['slowest_thread_speedup'] for row in crowded):.1f}")


def main(parts: list[str]) -> None:
    card = Scorecard()
    with scratch_instance() as instance:
        for part in (pipelines, papers):
            if part.__name__ in parts or not parts:
                part(instance, card)
    card.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
