"""OpenSSL through pkbench against `openssl speed` of the same library, in alternating runs on one CPU."""

import os
import subprocess
import sys
from typing import NamedTuple

from benchmarks.common import Scorecard
from pkbench.results.statistics import median_of
from tests.native.binary import Json, ask

ROUNDS = 8
TOLERANCE = 0.10


class Pair(NamedTuple):
    """An algorithm of `openssl speed`, the line of its output with the rates, and the phase of each rate on it."""

    name: str
    line: str
    phases: list[str]
    case: Json


def on_curve(algorithm: str, curve: str) -> Json:
    return {"algorithm": algorithm, "curve": curve}


def of_set(algorithm: str, parameter_set: int) -> Json:
    return {"algorithm": algorithm, "options": {"parameter_set": parameter_set}}


SIGNING = ["sign", "verify"]
PAIRS = [
    *(Pair(f"ecdsap{bits}", "+F4", SIGNING, on_curve("ecdsa", f"P-{bits}")) for bits in (256, 384, 521)),
    Pair("ed25519", "+F6", SIGNING, {"algorithm": "ed25519"}),
    # It pads as PKCS #1 v1.5, and hashes nothing.
    Pair("rsa2048", "+F2", [*SIGNING, "", ""], {"algorithm": "rsa-pss", "key_bits": 2048}),
    Pair("ML-DSA-65", "+F10", SIGNING, of_set("ml-dsa", 65)),
    # It derives with one peer again and again, and so parses no public key.
    *(Pair(f"ecdhp{bits}", "+F5", ["derive", ""], on_curve("ecdh", f"P-{bits}")) for bits in (256, 384, 521)),
    Pair("ecdhx25519", "+F5", ["derive", ""], on_curve("ecdh", "Curve25519")),
    Pair("ML-KEM-768", "+F9", ["keypair", "encapsulate", "decapsulate"], of_set("ml-kem", 768)),
]


def theirs(pair: Pair) -> dict[str, float]:
    command = ["openssl", "speed", "-seconds", "1", "-elapsed", "-mr", pair.name]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    fields = next(line for line in lines if line.startswith(f"{pair.line}:")).split(":")
    return {phase: float(rate) for phase, rate in zip(pair.phases, fields[-len(pair.phases) :], strict=True) if phase}


def ours(pair: Pair, rates: dict[str, float]) -> tuple[dict[str, float], str]:
    """Each phase for about half a second. Also gives the library that ran."""
    length = min(512, round(min(rates.values()) / 8))
    repetitions = {phase: round(rate / 2 / length) for phase, rate in rates.items()}
    request = {"command": "run", "implementation": "openssl", "latency_pass": False, **pair.case}
    start, *phases = ask(request | {"message_length": length, "repetitions": repetitions})
    return {event["phase"]: length / event["wall_ns"] * 1e9 for event in phases}, start["ranks"][0]["library"]


def main(names: list[str]) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    version = subprocess.run(["openssl", "version"], capture_output=True, text=True, check=True).stdout.split()
    card = Scorecard()
    print(f"Our rate over that of `openssl speed`, {' '.join(version[:2])}, {ROUNDS} rounds")
    for pair in (pair for pair in PAIRS if pair.name in names or not names):
        ratios: dict[str, list[float]] = {phase: [] for phase in pair.phases if phase}
        for _ in range(ROUNDS):
            expected = theirs(pair)
            measured, library = ours(pair, expected)
            if library.split()[:2] != version[:2]:
                sys.exit(f"pkbench has {library}, and the openssl on PATH is another")
            for phase, each in ratios.items():
                each.append(measured[phase] / expected[phase])
        for phase, each in ratios.items():
            card.within(f"{pair.name} {phase}", median_of(each), 1 - TOLERANCE, 1 + TOLERANCE)
    card.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
