"""Our kernels against the peers, on one thread; then short batches, and how time and memory grow.

Arguments choose parts. The plug-ins that the user has added are among the peers.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from unittest import mock

from benchmarks.common import Scorecard, measure, scratch_instance, select
from pkbench import paths
from pkbench.papers.presets import get_preset
from pkbench.settings import Settings
from pkbench.units import format_ns
from tests.instance import Instance, Json


class Target(NamedTuple):
    work: str
    ratio: float
    # Without one, the fastest.
    peer: str | None = None
    ours: str = "tuned"


CURVES = ["P-256", "secp256k1", "Curve25519", "P-384", "P-521"]
WORK: dict[str, Json] = {
    **{f"{curve} {base} base": {"curve": curve, "base": base} for curve in CURVES for base in ("variable", "fixed")},
    **{f"P-256 ElGamal {phase}": {"curve": "P-256", "phase": phase} for phase in ("encrypt", "decrypt")},
    **{f"P-256 ECDSA {phase}": {"curve": "P-256", "phase": phase} for phase in ("sign", "verify")},
    "P-256 ECDH": {"curve": "P-256", "phase": "derive"},
    "X25519": {"curve": "Curve25519", "phase": "derive"},
    **{f"RSA-{bits} private": {"key_bits": bits, "phase": "decrypt"} for bits in (2048, 3072, 4096)},
    "RSA-2048 public": {"key_bits": 2048, "phase": "encrypt"},
}
RSA_PRIVATE = [name for name in WORK if name.endswith("private")]
AVX2_TARGETS = [
    *(Target(f"P-256 {work}", 1.8) for work in ("variable base", "ECDH", "ElGamal decrypt", "ECDSA verify")),
    *(Target(f"P-256 {work}", 4) for work in ("fixed base", "ElGamal encrypt", "ECDSA sign")),
    *(Target(work, 1.6) for work in ("Curve25519 variable base", "X25519")),
    Target("secp256k1 variable base", 2),
    *(Target(f"{curve} variable base", 1.2) for curve in ("P-384", "P-521")),
    *(Target(work, 1.5) for work in RSA_PRIVATE),
    Target("RSA-2048 public", 1.2),
    Target("RSA-2048 private", 0.95, ours="portable"),
    Target("P-256 variable base", 0.8, "openssl", "portable"),
    Target("P-256 ElGamal encrypt", 1.5, "openssl", "portable"),
]
IFMA_TARGETS = [
    Target("P-256 variable base", 1.4, "crypto-mb"),
    Target("P-256 fixed base", 3, "crypto-mb"),
    Target("P-256 ElGamal encrypt", 8, "openssl"),
    Target("P-256 ElGamal decrypt", 5.5, "openssl"),
    Target("secp256k1 variable base", 4, "libsecp256k1"),
    *(Target(f"{curve} variable base", 1) for curve in ("P-384", "P-521", "Curve25519")),
    *(Target(work, 1) for work in ("X25519", *RSA_PRIVATE)),
    Target("RSA-2048 public", 0.9),
]
# How OpenSSL and AWS-LC are told that the CPU has no AVX-512: these are its bits in CPUID's leaf 7.
WITHOUT_AVX512 = {"OPENSSL_ia32cap": "~0:~0xdc230000"}


@contextmanager
def avx2_instance() -> Iterator[Instance]:
    """Any CPU with AVX2 then runs what one with nothing more would."""
    with (
        mock.patch.dict(os.environ, WITHOUT_AVX512),
        scratch_instance(kernel="avx2", plugins_dir=Settings().plugins_dir) as instance,
    ):
        yield instance


def avx2(card: Scorecard) -> None:
    with avx2_instance() as instance:
        against_peers(instance, card, AVX2_TARGETS, ["-crypto-mb", "portable"])


def ifma(card: Scorecard) -> None:
    with scratch_instance(plugins_dir=Settings().plugins_dir) as instance:
        if "avx512ifma" in instance.get("/machines")[0]["cpu_extensions"]:
            against_peers(instance, card, IFMA_TARGETS, [])


def against_peers(instance: Instance, card: Scorecard, targets: list[Target], implementations: list[str]) -> None:
    full = get_preset("libraries").full_spec
    assert full
    spec = full.model_dump() | {"implementation": ["all", "-textbook", *implementations]}
    spec["sweeps"] += [{"algorithm": "ecdsa"}, {"algorithm": "ecdh", "curve": ["P-256", "Curve25519"]}]
    experiment = measure(instance, spec | {"latency_pass": False})
    peers = {row["implementation"] for row in instance.results(experiment)} - {"tuned", "portable"}
    against = {peer: instance.results(experiment, reference=peer) for peer in peers}
    for target in targets:
        rivals = [target.peer] if target.peer else peers
        ours = {peer: select(against.get(peer, []), implementation=target.ours, **WORK[target.work]) for peer in rivals}
        measured = {peer: row for peer, row in ours.items() if row and row["speedup"]}
        peer = min(measured, key=lambda name: measured[name]["speedup"], default=target.peer)
        card.speedup(f"{target.ours} {target.work} over {peer}", measured.get(peer or ""), target.ratio)

    print("\nTime of one operation:")
    for name, work in WORK.items():
        rows = {row["implementation"]: row for row in against["openssl"] if work.items() <= row.items()}
        times = (f"{one} {format_ns(1e9 / row['operations_per_s'])}" for one, row in rows.items())
        print(f"{name:<26} {', '.join(times)}")


def short_batches(card: Scorecard) -> None:
    lengths = [1, 2, 3, 4, 5, 6, 7, 8, 9, 17]
    spec = {"algorithm": ["ec-elgamal", "rsa"], "implementation": ["tuned", "portable"], "message_length": lengths}
    with avx2_instance() as instance:
        rows = instance.results(measure(instance, spec | {"keygen": False, "rounds": 10}), reference="portable")
    for row in rows:
        if row["implementation"] == "tuned":
            what = f"tuned over portable, {row['algorithm']} {row['phase']}, {row['message_length']} items"
            # The shortest run the same code, so no slower means that the interval reaches 1.
            card.at_least(what, row["speedup_high"], 1, f"(median {row['speedup']:.2f})")


def growth(card: Scorecard) -> None:
    short, long = 2000, 20_000
    spec = {"algorithm": "ec-elgamal", "message_length": [short, long], "keygen": False, "rounds": 6}
    with scratch_instance() as instance:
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
    for part in (avx2, ifma, short_batches, growth):
        if part.__name__ in parts or not parts:
            part(card)
    card.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
