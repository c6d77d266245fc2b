"""A bad request exits 2 and names its field; none crashes the binary."""

import json
import os
import socket
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pkbench.catalogue.schema import Catalogue
from tests.native.binary import catalogue, command_for, full_request, send

RSA = {"command": "run", "algorithm": "rsa", "key_bits": 128, "message_length": 2}
EC = {"command": "run", "algorithm": "ec-elgamal", "curve": "toy-32", "message_length": 2}
ECDSA = {"command": "run", "algorithm": "ecdsa", "message_length": 2}
ASKED = {"command": "answer", "algorithm": "ecdsa"}
ANSWER = {"command": "answer", "algorithm": "ec-multiply", "curve": "toy-32"}


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({}, "command: must be a string"),
        ({"command": "dance"}, "command: must be describe"),
        (RSA | {"algorithm": "dsa"}, "algorithm: must be one of"),
        (RSA | {"thread": 2}, "thread: is not one of"),
        (RSA | {"threads": 0}, "threads: must be a whole number from 1 to 4096"),
        (RSA | {"threads": 1.5}, "threads: must be"),
        (RSA | {"threads": 2**64 - 1}, "threads: must be"),
        (RSA | {"processes": 2}, "processes: "),
        (RSA | {"message_length": 2**24 + 1}, "message_length: must be a whole number from 1 to 16777216"),
        (RSA | {"key_bits": 127}, "key_bits: must be a whole number from 128 to 8192"),
        (RSA | {"curve": "P-256"}, "curve: rsa has only"),
        (RSA | {"seed": -1}, "seed: must be"),
        (RSA | {"options": {"crt": "yes"}}, "crt: must be one of true, false"),
        (RSA | {"options": {"threads": 2}}, "options.threads: belongs beside"),
        (RSA | {"options": {"encoding": "block"}}, "536 bits"),
        (RSA | {"show_items": [2]}, "show_items: must be a whole number from 0 to 1"),
        (RSA | {"repetitions": {"encrypt": 0}}, "repetitions.encrypt: must be"),
        (RSA | {"hosts": [{"ranks": 1, "cpus": [10**6]}]}, "hosts.cpus: must be"),
        (RSA | {"hosts": [{"ranks": 1}] * 2}, "hosts: must have a place for each rank"),
        (RSA | {"key": {"n": "xyz"}}, "key.n: must be"),
        (RSA | {"key": dict.fromkeys("nedpq", "0")}, "key: n must be"),
        (RSA | {"key": {"n": "37", "e": "3", "d": "7", "p": "5", "q": "b"}}, "key: n must have key_bits bits"),
        (RSA | {"key": {"n": "37", "e": "1", "d": "1", "p": "5", "q": "b"}}, "key: e must be at least 3"),
        (RSA | {"key": {"n": "37", "e": "3", "d": "43", "p": "5", "q": "b"}}, "e and d below n"),
        (RSA | {"key": {"n": "2d", "e": "3", "d": "3", "p": "5", "q": "9"}}, "key: p and q must be prime"),
        (RSA | {"hosts": [{"ranks": 1, "cpus": [1023]}]}, "hosts.cpus: must be CPUs that this host allows"),
        (RSA | {"x" * 101: 1}, "request: has a field whose name is too long"),
        (RSA | {"x": [{}] * 10**6}, "x: is not one of"),
        (RSA | {"x": '"[[[[[[[[['}, "x: is not one of"),
        (RSA | {"x": [[[[[[[[]]]]]]]]}, "request: is nested too deeply"),
        (EC | {"key": {"secret": "5"}}, "key: x and y must be"),
        (EC | {"key": {"secret": "f" * 9}}, "key: the secret must be"),
        (EC | {"key_bits": 33, "curve": None}, "key_bits: must be the curve's size"),
        (EC | {"implementation": "tuned", "options": {"method": "naf"}}, "Only textbook and portable"),
        (RSA | {"latency_pass": 1}, "latency_pass: must be true or false"),
        (RSA | {"implementation": "mine"}, "implementation: must be one of tuned, portable, textbook, openssl"),
        (RSA | {"implementation": "mine", "plugins": {"mine": "/nowhere.so"}}, "plug-in mine cannot be loaded"),
        (RSA | {"plugins": {"mine": "libc.so.6"}}, "plugins: the path of mine must be absolute"),
        (RSA | {"plugins": {"openssl": "/nowhere.so"}}, "plugins: openssl is the name of a built-in one"),
        (ECDSA | {"implementation": "libsodium"}, "implementation: libsodium "),
        (ECDSA | {"curve": "P-224"}, "curve: must be one of P-256"),
        (ECDSA | {"options": {"schedule": "dynamic"}}, "Dynamic scheduling is among threads"),
        (ECDSA | {"key": {"secret": "01", "public": "04"}}, "key: secret must have 32 bytes"),
        (ECDSA | {"key": {"secret": "00" * 32, "public": "04" * 65}}, "key: the secret must be"),
        (ASKED | {"questions": [{"operation": "derive"}]}, "operation: is not one of"),
        (ASKED | {"questions": [{"operation": "keypair_from_seed", "inputs": ["01"]}]}, "inputs: must have the"),
        (ANSWER | {"questions": [{"scalar": "1", "x": "2", "y": "3"}]}, "not on the curve"),
        (ANSWER | {"questions": [{"scalar": "1", "x": "f" * 99, "y": "3"}]}, "not on the curve"),
    ],
)
def test_refusals_say_why(request_, message):
    result = send(json.dumps(request_).encode())
    assert (result.returncode, result.stdout) == (2, b"")
    assert message in result.stderr.decode()


@pytest.mark.parametrize(
    "text", [b"", b"[]", b"\xff\x00", b'{"command": 1e999}', b"[" * 10**6, b" " * 17 * 2**20 + b"{}"], ids=len
)
def test_what_is_no_request_is_refused(text):
    result = send(text)
    assert result.returncode == 2
    assert result.stderr.startswith(b"pkbench-native: request: ")


junk = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.sampled_from([2**63, 2**70, 0.5, "", "0", "ff", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["n", "x", "split", "encrypt"]), inner),
    max_leaves=4,
)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_junk_in_any_field_is_run_or_refused(data):
    rsa, ec = full_request("rsa", key_bits=128), full_request("ec-elgamal", curve="toy-32")
    asked = {"command": "answer", "algorithm": "rsa", "key": rsa["key"]}
    request = data.draw(st.sampled_from([rsa, ec, ANSWER, asked]))
    field = data.draw(st.sampled_from([*request, "options", "threads", "hosts" if "seed" in request else "questions"]))
    result = send(json.dumps(request | {field: data.draw(junk)}).encode())
    assert result.returncode in (0, 2), result.stderr


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_the_binary_enforces_the_rules_that_it_publishes(data):
    algorithm = data.draw(st.sampled_from(Catalogue.model_validate(catalogue()).algorithms))
    case = {axis.name: axis.default for axis in algorithm.axes}
    case |= {"key_bits": 256} if algorithm.name == "rsa" else {}
    case["threads"] = data.draw(st.integers(1, 3))
    with_choices = [axis for axis in algorithm.options if axis.choices]
    varied = data.draw(st.lists(st.sampled_from(with_choices), max_size=3)) if with_choices else []
    for axis in filter(None, [algorithm.axis("implementation"), *varied]):
        case[axis.name] = data.draw(st.sampled_from([c.value for c in axis.choices if not c.unavailable]))
    options = {axis.name: case.pop(axis.name) for axis in algorithm.options}
    broken = [r.reason for r in algorithm.rules if r.is_broken_by(case | options)]

    result = send(json.dumps({"command": "key", "algorithm": algorithm.name, "options": options} | case).encode())
    assert result.stderr.decode() == "".join(f"pkbench-native: {reason}\n" for reason in broken[:1])


def test_a_phase_that_ends_before_its_first_turn_fails_and_reports_nothing():
    name = f"pkbench-test-{os.getpid()}"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"\0{name}")
        listener.listen()
        listener.settimeout(60)
        with subprocess.Popen(command_for(1), env=os.environ | {"PKBENCH_TURNS": name}, text=True, **pipes) as binary:
            with binary.stdin:
                json.dump(RSA, binary.stdin)
            with listener.accept()[0] as connection:
                connection.sendall(b"0 1\n0 0\n0 0\n")
                events, complaint = binary.stdout.read(), binary.stderr.read()
    assert (binary.returncode, "before its first turn" in complaint, '"phase"' in events) == (1, True, False)
