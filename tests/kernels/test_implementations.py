"""`tuned` in each of its forms, and the peer libraries, through the real binary: gmpy2 recomputes every item."""

import json
from functools import cache
from pathlib import Path

import pytest

from tests.native.binary import algorithm, choices, digests, run_checked, send

WEIERSTRASS = ["toy-32", "toy-64", "secp160r1", "P-224", "P-256", "secp256k1", "P-384", "brainpoolP512r1", "P-521"]
# An empty form is the best that this CPU has.
FORMS = ["", "words", "plain"]
needs_avx2 = pytest.mark.skipif("avx2" not in Path("/proc/cpuinfo").read_text(), reason="this CPU lacks AVX2")


def allows(name, case):
    """Whether the catalogue offers this implementation for this curve or key size."""
    return case["implementation"] in choices(name, "implementation") and all(
        case[axis] in allowed
        for rule in algorithm(name)["rules"]
        if rule["when"] == {"implementation": [case["implementation"]]}
        for axis, allowed in rule["require"].items()
        if axis in case
    )


@cache
def textbook_digests(name, case_text):
    return digests(run_checked(name, implementation="textbook", **json.loads(case_text)))


def check_against_textbook(name, implementation, **case):
    if not allows(name, case | {"implementation": implementation}):
        pytest.skip(f"{implementation} cannot run this here")
    events = run_checked(name, implementation=implementation, **case)
    expected = textbook_digests(name, json.dumps(case))
    if name == "rsa" and events["start"]["ranks"][0]["library"]:
        # A library makes a key of its own, or none.
        expected = {phase: digest for phase, digest in expected.items() if phase != "keygen"}
        assert ("keygen" in events) == (implementation == "openssl" and case["key_bits"] >= 512)
        assert not events.pop("keygen", {}).get("seeded")
    assert digests(events) == expected
    return events["start"] | events["start"]["ranks"][0]


@pytest.fixture(params=FORMS)
def form(request, monkeypatch):
    monkeypatch.setenv("PKBENCH_KERNEL", request.param)
    return request.param


@pytest.mark.parametrize("curve", choices("ec-elgamal", "curve"))
def test_tuned_elgamal_on_blocks(form, curve):
    start = check_against_textbook(
        "ec-elgamal", "tuned", curve=curve, message_length=200, options={"encoding": "block"}
    )
    assert ("plain C++" in start["kernel"]) == (form == "plain")
    assert "constant time" in start["work"]


@pytest.mark.parametrize("length", [1, 2, 9, 300])
def test_tuned_on_short_and_uneven_batches(form, length):
    check_against_textbook("ec-elgamal", "tuned", curve="toy-96", message_length=length)
    check_against_textbook("ec-multiply", "tuned", curve="toy-96", message_length=length, options={"base": "fixed"})
    check_against_textbook("rsa", "tuned", key_bits=256, message_length=length)


@pytest.mark.parametrize("crt", [True, False])
def test_tuned_rsa_with_oaep(form, crt):
    check_against_textbook("rsa", "tuned", key_bits=768, message_length=300, options={"encoding": "block", "crt": crt})


@needs_avx2
@pytest.mark.parametrize("length", [1, 3, 6, 17])
def test_avx2_runs_what_it_has_and_leaves_the_rest_to_words(monkeypatch, length):
    monkeypatch.setenv("PKBENCH_KERNEL", "avx2")
    for curve in ["P-256", "Curve25519", "P-224"]:
        start = check_against_textbook("ec-elgamal", "tuned", curve=curve, message_length=length)
        assert ("AVX2" in start["kernel"]) == (curve != "P-224")
    for key_bits in [256, 1024]:
        start = check_against_textbook("rsa", "tuned", key_bits=key_bits, message_length=length)
        assert ("AVX2" in start["kernel"]) == (key_bits == 1024)


@pytest.mark.parametrize("split", ["crt", "exponent"])
def test_a_split_of_portable_rsa_runs_the_arithmetic_of_its_baseline(split):
    case = {"key_bits": 1024, "message_length": 3}
    serial = check_against_textbook("rsa", "portable", **case)
    parallel = check_against_textbook("rsa", "portable", **case, threads=2, options={"split": split})
    assert parallel["kernel"] == serial["kernel"]
    assert "constant time" in serial["work"]


def test_an_unknown_form_is_refused(monkeypatch):
    monkeypatch.setenv("PKBENCH_KERNEL", "avx")
    result = send(b'{"command": "run", "algorithm": "ec-multiply"}')
    assert result.returncode == 2
    assert b"PKBENCH_KERNEL" in result.stderr


@pytest.mark.parametrize("base", ["variable", "fixed"])
@pytest.mark.parametrize(
    ("peer", "curve"),
    [("openssl", curve) for curve in [*WEIERSTRASS, "Curve25519"]]
    + [("crypto-mb", curve) for curve in ["P-256", "P-384", "P-521", "Curve25519"]]
    + [("libsecp256k1", "secp256k1"), ("libsodium", "Curve25519")],
)
def test_peers_multiply(peer, curve, base):
    start = check_against_textbook("ec-multiply", peer, curve=curve, message_length=9, options={"base": base})
    assert any(character.isdigit() for character in start["library"].split()[-1])
    assert start["work"]


@pytest.mark.parametrize(
    ("peer", "curve", "length", "encoding"),
    [("openssl", curve, 3, "char") for curve in WEIERSTRASS]
    + [("openssl", "toy-32", 600, "block"), ("libsecp256k1", "secp256k1", 5, "char")]
    + [("libsecp256k1", "secp256k1", 100, "block")],
)
def test_peers_elgamal(peer, curve, length, encoding):
    check_against_textbook("ec-elgamal", peer, curve=curve, message_length=length, options={"encoding": encoding})


@pytest.mark.parametrize("crt", [True, False])
@pytest.mark.parametrize(("peer", "key_bits"), [("openssl", 128), ("openssl", 1024), ("crypto-mb", 1024)])
def test_peers_rsa(peer, key_bits, crt):
    check_against_textbook("rsa", peer, key_bits=key_bits, message_length=9, options={"crt": crt})


@pytest.mark.parametrize("peer", ["openssl", "libsecp256k1", "libsodium", "crypto-mb"])
def test_a_peer_runs_or_says_why_not(peer):
    axis = next(axis for axis in algorithm("ec-multiply")["axes"] if axis["name"] == "implementation")
    choice = next(choice for choice in axis["choices"] if choice["value"] == peer)
    curve = "secp256k1" if peer == "libsecp256k1" else "Curve25519" if peer == "libsodium" else "P-256"
    request = {"command": "run", "algorithm": "ec-multiply", "implementation": peer, "curve": curve}
    result = send(json.dumps(request | {"message_length": 5, "threads": 2, "repetitions": {"multiply": 1}}).encode())
    assert result.returncode == (2 if "unavailable" in choice else 0)
    assert choice.get("unavailable", "") in result.stderr.decode()
