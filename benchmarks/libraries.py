"""Our kernels against the peers, on one thread; then short batches, and how time and memory grow."""

import json
import os
import subprocess
import sys
from typing import NamedTuple

from benchmarks.common import Scorecard, measure, scratch_instance, select
from pkbench import paths
from pkbench.papers.presets import get_preset
from pkbench.units import format_ns
from tests.instance import Instance, Json


class Target(NamedTuple):
    ours: str
    what: str
    row: Json
    peer: str
    ratio: float


def variable(curve: str) -> Json:
    return {"curve": curve, "base": "variable"}


def rsa(bits: int, phase: str) -> Json:
    return {"algorithm": "rsa", "key_bits": bits, "phase": phase}


ENCRYPT, DECRYPT = ({"curve": "P-256", "phase": phase} for phase in ("encrypt", "decrypt"))
TARGETS = [
    Target("tuned", "P-256 variable base", variable("P-256"), "crypto-mb", 1.4),
    Target("tuned", "P-256 fixed base", {"curve": "P-256", "base": "fixed"}, "crypto-mb", 3),
    Target("tuned", "P-256 ElGamal encrypt", ENCRYPT, "openssl", 8),
    Target("tuned", "P-256 ElGamal decrypt", DECRYPT, "openssl", 5.5),
    Target("tuned", "secp256k1 variable base", variable("secp256k1"), "libsecp256k1", 4),
    *(Target("tuned", f"{c} variable base", variable(c), "crypto-mb", 1) for c in ("P-384", "P-521", "Curve25519")),
    *(Target("tuned", f"RSA-{bits} private", rsa(bits, "decrypt"), "crypto-mb", 1) for bits in (2048, 3072, 4096)),
    Target("tuned", "RSA-2048 public", rsa(2048, "encrypt"), "crypto-mb", 0.9),
    Target("portable", "P-256 variable base", variable("P-256"), "openssl", 0.8),
    Target("portable", "P-256 ElGamal encrypt", ENCRYPT, "openssl", 1.5),
]


def peers(instance: Instance, card: Scorecard) -> None:
    spec = get_preset("libraries").full_spec
    assert spec
    experiment = measure(instance, spec.model_dump() | {"implementation": ["all", "-textbook", "portable"]})
    rows = instance.results(experiment)
    present = {row["implementation"] for row in rows}
    against = {peer: instance.results(experiment, reference=peer) for peer in present}
    has_ifma = any("ifma" in extension for extension in experiment["machine"]["cpu_extensions"])
    for target in TARGETS:
        # The targets of `tuned` are those of its vector kernels.
        candidates = against.get(target.peer, []) if has_ifma or target.ours != "tuned" else []
        row = select(candidates, implementation=target.ours, **target.row)
        card.speedup(f"{target.ours} {target.what} over {target.peer}", row, target.ratio)

    print("\nTime of one unit of the message, and speedup over OpenSSL:")
    for row in against["openssl"]:
        work = " ".join(str(row[name]) for name in ("curve", "key_bits", "base", "phase") if row[name])
        gain = f"{row['speedup']:.2f} ({row['speedup_low']:.2f} to {row['speedup_high']:.2f})" if row["speedup"] else ""
        each = format_ns(row["median_ns"] / row["message_length"])
        print(f"{work:<36} {row['implementation']:<13} {each:>9} {gain:<24} {row['kernel']}")


def short_batches(instance: Instance, card: Scorecard) -> None:
    lengths = [1, 7, 8, 9]
    spec = {"algorithm": ["ec-elgamal", "rsa"], "implementation": ["tuned", "portable"], "message_length": lengths}
    rows = instance.results(measure(instance, spec | {"keygen": False, "rounds": 6}), reference="portable")
    for row in rows:
        if row["implementation"] == "tuned":
            what = f"tuned over portable, {row['algorithm']} {row['phase']}, {row['message_length']} items"
            # No slower means that the interval reaches 1: without IFMA both are the same code.
            card.at_least(
                what, row["speedup_high"], 1 if row["message_length"] >= 8 else 0.5, f"(median {row['speedup']:.2f})"
            )


def growth(instance: Instance, card: Scorecard) -> None:
    short, long = 2000, 20_000
    spec = {"algorithm": "ec-elgamal", "message_length": [short, long], "keygen": False, "rounds": 6}
    rows = instance.results(measure(instance, spec))
    for first, second in zip(rows[:2], rows[2:], strict=True):
        card.at_most(
            f"Time to {first['phase']} ten times the message", second["median_ns"] / first["median_ns"], 11, "times"
        )
    # A character, its nonce, two points of ciphertext and the recovered character.
    own_bytes = 1 + 32 + 128 + 1
    grown = (peak_bytes(long) - peak_bytes(short)) / (long - short)
    card.at_most(
        f"Memory for each further character ({own_bytes} are input and output)", grown, 1.25 * own_bytes, "bytes"
    )


def peak_bytes(length: int) -> int:
    """Under `time`, since a child's own count starts from the memory of the process that forked it."""
    request = json.dumps({"command": "run", "algorithm": "ec-elgamal", "message_length": length})
    timed = ["time", "--format=%M", os.fspath(paths.NATIVE_BINARY)]
    return 1024 * int(subprocess.run(timed, input=request, capture_output=True, text=True, check=True).stderr)


def main(parts: list[str]) -> None:
    card = Scorecard()
    with scratch_instance() as instance:
        for part in (peers, short_batches, growth):
            if part.__name__ in parts or not parts:
                part(instance, card)
    card.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
