"""Writes the fuzzer's first requests and its dictionary: python -m tests.native.fuzz.seeds FOLDER

They follow the binary's own catalogue, so a new algorithm or option is fuzzed too.
"""

import itertools
import json
import math
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from tests.native.binary import Json, ask, catalogue, choices, full_request, working_key

SMALL = {"curve": "toy-32", "key_bits": 600}
SMALL_FAMILIES = ("encryption", "primitive")
SCHEMES = [
    ("ecdsa", "P-256"),
    ("ecdsa", "secp256k1"),
    ("ecdh", "P-256"),
    ("ecdh", "Curve25519"),
    *((name, None) for name in ("ed25519", "rsa-pss", "ml-dsa", "ml-kem")),
]
KERNELS = ("plain", "ifma", "avx2", "adx", "words")
ODD_PRIMES = [(3, 5), (2**521 - 1, 3), (2**61 - 1, 2**127 - 1)]


def runs(algorithm: Json) -> Iterator[Json]:
    """A run for each choice of each axis, with whatever the rules require beside it, and for each way of running."""
    axes = {axis["name"]: axis for axis in algorithm["axes"]}
    size = {
        name: value if algorithm["family"] in SMALL_FAMILIES else axes[name]["default"]
        for name, value in SMALL.items()
        if name in axes
    }
    for name, axis in axes.items():
        for value in [choice["value"] for choice in axis.get("choices", [])] or [axis["default"]]:
            case = {name: value}
            for rule in algorithm["rules"]:
                if rule["when"].keys() == {name} and value in rule["when"][name]:
                    case |= {k: v[0] if isinstance(v, list) else v["min"] for k, v in rule["require"].items()}
            top = {k: case.pop(k) for k in ("implementation", "curve", "threads") if k in case}
            options = {k: v for k, v in case.items() if k not in ("key_bits", "message_length", "processes")}
            fields = {"options": options, "hosts": [{"ranks": 1, "cpus": []}], "latency_pass": False}
            yield full_request(algorithm["name"], **size | top, **fields)
    yield {"command": "key", "algorithm": algorithm["name"], "seed": 1} | size

    run = full_request(algorithm["name"], **size, latency_pass=False)
    cpus = [max(os.sched_getaffinity(0)), 1024, 8191]
    yield run | {"latency_pass": True}
    yield run | {"turns": "1 2\n0 1\n0 0\n" * len(algorithm["phases"])}
    yield run | {"threads": 4, "hosts": [{"ranks": 1, "cpus": cpus}]}
    if "tuned" in choices(algorithm["name"], "implementation"):
        # The vector kernels take only the usual sizes, and enough items to fill their lanes.
        usual = {name: axes[name]["default"] for name in size}
        for kernel in KERNELS:
            yield full_request(algorithm["name"], **usual, message_length=9, latency_pass=False, kernel=kernel)


def key_of(p: int, q: int) -> Json:
    order = math.lcm(p - 1, q - 1)
    e = next(e for e in itertools.count(3) if math.gcd(e, order) == 1)
    return {name: f"{value:x}" for name, value in {"n": p * q, "e": e, "d": pow(e, -1, order), "p": p, "q": q}.items()}


def questions() -> Iterator[Json]:
    rsa = [{"encrypt": "2"}, {"decrypt": "2"}, {"decrypt": "2", "hash": "sha1"}]
    rsa.append({"encrypt": "2a2b", "hash": "sha1", "seed": "00" * 20})
    # Mutation never makes a consistent key, so odd ones are given.
    keys = [working_key("rsa", None, 600, 1), *(key_of(*primes) for primes in ODD_PRIMES)]
    for implementation in catalogue()["algorithms"][0]["axes"][0]["choices"]:
        asked = {"command": "answer", "implementation": implementation["value"]}
        for key in keys:
            yield asked | {"algorithm": "rsa", "key": key, "questions": rsa if key is keys[0] else rsa[:3]}
        for curve in catalogue()["curves"]:
            if curve["name"] in ("toy-32", "P-256", "secp256k1", "Curve25519"):
                products = [{"scalar": scalar, "x": curve["gx"], "y": curve["gy"]} for scalar in ("2", curve["n"])]
                yield asked | {"algorithm": "ec-multiply", "curve": curve["name"], "questions": products}


def operations() -> Iterator[Json]:
    """Each operation of the signatures and key exchanges, on what the ones before it answered."""
    for name, curve in SCHEMES:
        key = working_key(name, curve, None, 1)
        for implementation in choices(name, "implementation"):
            asked = {"command": "answer", "algorithm": name, "curve": curve, "implementation": implementation}
            if name == "ecdh":
                questions = [("keypair",), ("derive", key["public"]), ("keypair_from_seed", key["secret"])]
            elif name == "ml-kem":
                questions = [("keypair",), ("encapsulate",), ("decapsulate", "2a" * 1088)]
                questions += [("keypair_from_seed", "2a" * 64), ("encapsulate_with_nonce", "2a" * 32)]
            else:
                signing = {"operation": "sign", "key": key, "inputs": ["2a"]}
                [signature] = ask(asked | {"implementation": None, "questions": [signing]})[0]["answers"]
                questions = [("sign", "2a"), ("verify", "2a", signature)]
                questions += [] if name == "rsa-pss" else [("keypair_from_seed", "2a" * 32)]
                if name == "ecdsa":
                    questions += [("sign_with_nonce", "2a", "2a" * 32)]
                    yield asked | {"questions": [signing | {"hash": "SHA-512"}]}
                elif name == "ml-dsa":
                    questions += [("sign_mu", "2a" * 64, "2a" * 32), ("verify_mu", "2a" * 64, signature)]
            for operation, *inputs in questions:
                yield asked | {"questions": [{"operation": operation, "key": key, "inputs": inputs}]}


def write(folder: Path) -> None:
    requests = [
        {"command": "describe"},
        *questions(),
        *operations(),
        *(r for each in catalogue()["algorithms"] for r in runs(each)),
    ]
    texts = sorted({json.dumps(request, separators=(",", ":")) for request in requests})
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    (folder / "seeds").mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / f"seeds/{number}.json").write_text(text)
    words = sorted(set(re.findall(r'"[A-Za-z][\w-]{0,20}"', " ".join(texts))))
    (folder / "dictionary").write_text("".join(f"{json.dumps(word)}\n" for word in [*words, "null", "true", "\\u"]))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
