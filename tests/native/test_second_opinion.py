"""The binary's own check of every item, and what `key_use` does, seen through a plug-in with faults."""

import json
import subprocess
from pathlib import Path

import pytest

from pkbench.paths import NATIVE_BINARY
from tests.native.binary import choices, full_request, send

HEADER = Path(__file__).parents[2] / "native/plugins"


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    built = tmp_path_factory.mktemp("meddling") / "meddling.so"
    real = NATIVE_BINARY.with_name("plugins") / "openssl.so"
    source = Path(__file__).with_name("meddling_plugin.c")
    flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", f"-I{HEADER}", f'-DREAL_PLUGIN="{real}"']
    subprocess.run(["gcc", *flags, source, "-ldl", "-o", built], check=True)
    return built


@pytest.fixture
def run(plugin, monkeypatch):
    def run_with(name, fault, **fields):
        if "openssl" not in choices(name, "implementation"):
            pytest.skip(f"this OpenSSL lacks {name}")
        monkeypatch.setenv("ALGORITHM", name)
        monkeypatch.setenv("FAULT", fault)
        request = full_request(name, **{"message_length": 20, "latency_pass": False} | fields)
        return send(json.dumps(request | {"implementation": "meddling", "plugins": {"meddling": str(plugin)}}).encode())

    return run_with


@pytest.mark.parametrize("name", ["ecdsa", "ed25519", "ml-dsa", "ecdh", "ml-kem"])
def test_without_a_fault_it_passes_whatever_it_prints(run, name):
    result = run(name, "", curve="P-256" if name.startswith("ec") else None, latency_pass=True)
    assert result.returncode == 0, result.stderr
    _, *phases, _ = map(json.loads, result.stdout.splitlines())
    assert "itself" not in phases[0]["checked"]
    assert b"this line is no event" in result.stderr


@pytest.mark.parametrize(
    ("name", "fault", "message"),
    [
        ("ecdsa", "sign:one-wrong", "sign: item 17 is a signature that portable rejects"),
        ("ml-dsa", "sign:one-wrong", "sign: item 17 is a signature that openssl rejects"),
        ("ecdsa", "one-nonce", "sign: item 1 repeats the random numbers"),
        ("ed25519", "verify:one-wrong", "verify: item 17 is a good signature, and was rejected"),
        ("ed25519", "always-yes", "verify: it accepts a signature whose byte 0 was changed"),
        ("ecdsa", "one-verdict", "verify: it "),
        ("ed25519", "skips-one", "verify: it accepts "),
        ("ed25519", "wraps", "verify: it "),
        ("ecdh", "keypair:one-wrong", "failed in derive"),
        ("ecdh", "keypair:repeats", "keypair: item 1 repeats the random numbers"),
        ("ecdh", "derive:one-wrong", "derive: item 17 differs from what portable derives"),
        ("ecdh", "no-validation", "derive: it accepts a point that is not on the curve"),
        ("ml-kem", "keypair:one-wrong", "keypair: item 17 is "),
        ("ml-kem", "encapsulate:one-wrong", "encapsulate: item 17 holds another secret when openssl opens it"),
        ("ml-kem", "encapsulate:repeats", "encapsulate: item 1 repeats the random numbers"),
        ("ml-kem", "decapsulate:one-wrong", "decapsulate: item 17 differs from what openssl recovers"),
        ("ml-kem", "no-rejection", "decapsulate: it does not reject a spoilt ciphertext"),
    ],
)
def test_a_fault_in_any_item_gets_no_time(run, name, fault, message):
    result = run(name, fault, curve="P-256" if name.startswith("ec") else None)
    assert result.returncode == 1
    assert message in result.stderr.decode()
    assert b'"done"' not in result.stdout


def test_a_wrong_public_key_is_found_where_any_number_is_a_point(run):
    result = run("ecdh", "keypair:one-wrong", curve="Curve25519")
    assert b"keypair: item 17 has another public key than portable finds" in result.stderr


@pytest.mark.parametrize(("name", "message"), [("ecdsa", "portable rejects"), ("ed25519", "in the latency pass")])
def test_the_latency_pass_is_checked_too(run, name, message):
    curve = "P-256" if name == "ecdsa" else None
    assert run(name, "sign:wrong-alone", curve=curve).returncode == 0
    assert message in run(name, "sign:wrong-alone", curve=curve, latency_pass=True).stderr.decode()


# Each of two phases loads its own. Per operation there are 20 items, again to warm up, and twice with spoilt ones.
@pytest.mark.parametrize(("key_use", "keys"), [("shared", 2), ("per-thread", 6), ("per-operation", 2 * 40 + 2 * 20)])
def test_key_use_decides_how_often_a_key_is_loaded(run, key_use, keys):
    result = run("ed25519", "", threads=3, options={"key_use": key_use})
    assert f"{keys} keys" in result.stderr.decode().splitlines()
