"""The reference AXIS=VALUE, on made-up timings."""

import csv
import io

import pytest

from tests.synthetic import case, store

SIGNING = ["sign", "verify"]
P256 = {"curve": "P-256", "key_bits": 256}
P384 = {"curve": "P-384", "key_bits": 384}


def timed(ns, operations=None, security_bits=None, **axes):
    metrics = {"operations": operations, "security_bits": security_bits}
    return case([ns] * 6, sample=metrics, **axes)


def against(instance, cases, reference, phase=None, **fields):
    """Each row's speedup, or why it has none."""
    rows = instance.results(store(instance, cases, **fields), reference=reference, **{"phase": phase} if phase else {})
    assert all(row["baseline"] and row["compared"] for row in rows if row["speedup"])
    return [row["speedup"] or row["not_compared"] for row in rows]


def test_the_baseline_has_the_value_and_the_same_workers(instance):
    times = {("a", 1): 800, ("a", 2): 400, ("b", 1): 200, ("b", 2): 200, ("b", 4): 100}
    cases = [timed(ns, implementation=name, threads=threads) for (name, threads), ns in times.items()]
    lacking = "no case has implementation=a and is otherwise the same"
    assert against(instance, cases, "implementation=a") == [1, 1, 4, 2, lacking]
    assert against(instance, cases, "threads=2") == [0.5, 1, 1, 1, 2]

    made = store(instance, cases)
    table = instance.api.get(f"/experiments/{made['id']}/results.csv", params={"reference": "implementation=a"}).text
    row = list(csv.DictReader(io.StringIO(table)))[3]
    assert (row["speedup"], row["baseline"], row["efficiency"]) == ("2", "a, 2 threads", "")
    assert instance.results(made, reference="threads=1")[1]["efficiency"] == 1


@pytest.mark.parametrize("reference", ["crt=false", "CRT = False", "crt=no"])
def test_a_value_is_read_as_a_spec_would(instance, reference):
    assert against(instance, [timed(100, crt=True), timed(300, crt=False)], reference) == [3, 1]


def test_implied_axes_move_with_the_one_named_and_no_others(instance):
    def multiply(ns, implementation, method="auto", **axes):
        return timed(ns, algorithm="ec-multiply", implementation=implementation, method=method, **P256 | axes)

    cases = [multiply(100, "tuned"), multiply(800, "portable", "binary"), multiply(400, "portable", "naf")]
    assert against(instance, cases, "method=binary") == [8, 1, 2]
    assert against(instance, cases, "implementation=tuned") == [1, 0.125, 0.25]
    assert against(instance, cases, "implementation=portable")[0].startswith("no case")
    cases = [multiply(100, "tuned"), multiply(400, "tuned", **P384), multiply(900, "openssl", **P384)]
    assert against(instance, cases, "curve=P-256") == [1, 0.25, "no case has curve=P-256 and is otherwise the same"]
    assert against(instance, cases, "key-bits=384")[0] == 4
    cases.append(multiply(200, "tuned", curve="secp256k1"))
    assert against(instance, cases, "key_bits=256")[1] == "2 cases could be its baseline (P-256; secp256k1)"
    piped = [multiply(100, "portable", split="message"), multiply(80, "portable", split="pipeline", threads=2)]
    assert against(instance, piped, "threads=1") == [1, 1.25]
    gate = [timed(100, revision="0123456", side="base"), timed(200, revision="abc123", side="head")]
    assert against(instance, gate, "revision=0123456") == [1, 0.5]


def test_sizes_of_different_lengths_are_compared_by_the_operation(instance):
    cases = [timed(1000, 100, message_length=100, **P256), timed(400, 10, message_length=10, **P384)]
    assert against(instance, cases, "curve=P-384") == [4, 1]


def test_signatures_are_compared_by_the_operation_at_one_level(instance):
    def signing(algorithm, ns, count, level, implementation="openssl", **axes):
        axes |= {"algorithm": algorithm, "implementation": implementation, "message_length": count}
        return timed(ns, count, level, phases=SIGNING, **axes)

    cases = [
        signing("rsa-pss", 1000, 10, 112, key_bits=2048),
        signing("rsa-pss", 4000, 10, 128, key_bits=3072),
        signing("rsa-pss", 2000, 10, 128, "tuned", key_bits=3072),
        signing("ecdsa", 2000, 100, 128, **P256),
        signing("ecdsa", 2000, 100, 128, "tuned", **P256),
        signing("ecdsa", 2000, 100, 128, "aws-lc", **P256),
        signing("ecdsa", 2000, 100, 192, **P384),
        signing("ecdsa", 1000, 100, 128, threads=2, **P256),
    ]
    assert against(instance, cases, "algorithm=rsa-pss", "sign") == [
        *[1, 1, 1, 20, 10],
        "2 cases could be its baseline (openssl; tuned)",
        "there is no case of rsa-pss at 192 bits of security",
        "there is no case of rsa-pss with the same threads and processes",
    ]
    unequal = [cases[0], cases[3]]
    assert against(instance, unequal, "algorithm=rsa-pss", "sign")[1].endswith("at 128 bits of security")
    asked = {"algorithm": ["rsa-pss", "ecdsa"], "security_bits": 112}
    row = instance.results(store(instance, unequal, spec=asked), reference="algorithm=rsa-pss", phase="sign")[1]
    assert (row["speedup"], row["baseline"]) == (5, "rsa-pss, openssl, 2048 bits, length 10")
    assert row["compared"] == "time per operation, at 112 bits of security or more (128 against 112)"


def test_ciphers_are_compared_on_the_same_message_whatever_their_items(instance):
    # Neither records its level, as in the first release.
    rsa = {"algorithm": "rsa", "key_bits": 3072, "phases": ["encrypt"], "encoding": "block"}
    elgamal = {"algorithm": "ec-elgamal", "phases": ["encrypt"], "encoding": "char", **P256}
    cases = [timed(600, 4, **rsa), timed(300, 1000, **elgamal), timed(30, 100, message_length=100, **elgamal)]
    assert against(instance, cases, "algorithm=rsa") == [1, 2, "there is no case of rsa with the same message"]


def test_deriving_is_compared_with_decapsulating_and_both_steps_with_encapsulating(instance):
    ecdh = timed(900, 10, 128, algorithm="ecdh", phases=["keypair", "derive"], **P256)
    kem = timed(300, 10, 128, algorithm="ml-kem", phases=["keypair", "encapsulate", "decapsulate"], parameter_set=512)
    assert against(instance, [ecdh, kem], "algorithm=ecdh") == [1, 1, 3, 6, 3]
    assert against(instance, [ecdh, kem], "algorithm=ecdh", "decapsulate") == [3]


def test_a_program_joins_in_by_what_it_declares(instance):
    program = {"algorithm": "mine", "implementation": None, "message_length": None, "phases": ["sign"]}
    built_in = [timed(bits, 8, algorithm="rsa-pss", key_bits=bits, phases=["sign"]) for bits in (2048, 4096)]

    def speedup(**declared):
        return against(instance, [*built_in, timed(1024, **program | declared)], "algorithm=rsa-pss")[2]

    assert speedup(operations=16, key_bits=2048) == speedup(operations=16, security_bits=112) == 4
    assert speedup(operations=16).startswith("2 cases could be")
    assert speedup(key_bits=2048).endswith("a count of operations")


def test_a_failed_baseline_is_the_reason(instance):
    cases = [timed(1, implementation="a", facts={"error": "crashed"}), timed(1, implementation="b")]
    assert against(instance, cases, "implementation=a") == [None, "its baseline failed"]


@pytest.mark.parametrize(
    ("reference", "hint"),
    [("thread=2", "did you mean threads?"), ("threads=3", "allowed: 1, 2"), ("threads", "threads=1"), ("=", "axis")],
)
def test_an_unknown_reference_is_refused_before_and_after_the_run(instance, measured, reference, hint):
    params = {"reference": reference}
    for response in (
        instance.api.get(f"/experiments/{measured['id']}/results", params=params),
        instance.api.post("/specs/references", json=measured["spec"], params=params),
    ):
        assert response.status_code == 422
        assert hint in response.json()["detail"]


def test_every_offered_reference_is_taken(instance, measured):
    offered = [choice["reference"] for choice in instance.get(f"/experiments/{measured['id']}/references")]
    assert offered == ["own", "fastest", "tuned", "threads=1", "threads=2"]
    assert all(row["speedup"] for reference in offered for row in instance.results(measured, reference=reference))
