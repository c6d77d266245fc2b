"""How long the TLS preset takes, and what batching gains over AWS-LC. `pkbench plugins add aws-lc` comes first."""

import sys
import time

from benchmarks.common import Scorecard, measure, scratch_instance, select
from pkbench.papers.presets import get_preset
from pkbench.plugins.store import installed
from pkbench.settings import Settings
from pkbench.units import format_ns
from tests.instance import Instance


def time_preset(instance: Instance, card: Scorecard, libraries: str) -> None:
    started = time.monotonic()
    experiment = measure(instance, get_preset("tls").spec.model_dump())
    card.at_most(f"The preset {libraries}, {experiment['case_count']} cases", time.monotonic() - started, 60, "s")


def batching(instance: Instance, card: Scorecard) -> None:
    sweeps = [
        {"algorithm": "ecdsa", "curve": "P-256"},
        {"algorithm": "ecdh", "curve": ["P-256", "Curve25519"]},
        {"algorithm": "rsa-pss", "message_length": 16},
        {"algorithm": "ed25519"},
        {"algorithm": "ml-kem"},
        {"algorithm": "ml-dsa", "message_length": 64},
    ]
    spec = {"implementation": "all", "message_length": 256, "sweeps": sweeps, "latency_pass": False, "rounds": 10}
    rows = instance.results(measure(instance, spec), reference="aws-lc")
    signing = select(rows, algorithm="ecdsa", implementation="tuned", phase="sign")
    card.speedup("tuned P-256 signing over AWS-LC", signing, 2.5)

    print("\nTime of one operation, and speedup over AWS-LC:")
    for row in rows:
        work = " ".join(str(row[name]) for name in ("algorithm", "curve", "parameter_set", "phase") if row[name])
        each = format_ns(1e9 / row["operations_per_s"])
        gain = f"{row['speedup']:.2f} ({row['speedup_low']:.2f} to {row['speedup_high']:.2f})"
        print(f"{work:<28} {row['implementation']:<16} {each:>9} {gain:<24} {row['library'] or ''}")


def main() -> None:
    card, plugins_dir = Scorecard(), Settings().plugins_dir
    if "aws-lc" not in installed(plugins_dir):
        sys.exit(f"aws-lc is not in {plugins_dir}")
    with scratch_instance() as instance:
        time_preset(instance, card, "as installed")
    with scratch_instance(plugins_dir=plugins_dir) as instance:
        time_preset(instance, card, f"with {', '.join(installed(plugins_dir))}")
        batching(instance, card)
    card.finish()


if __name__ == "__main__":
    main()
