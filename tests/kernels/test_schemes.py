"""Signatures and key exchange through the real binary, in every implementation, against the Python oracles."""

import itertools

import pytest

from pkbench.catalogue.schema import Catalogue
from tests.native.binary import ask, catalogue, run_checked, working_key

CATALOGUE = Catalogue.model_validate(catalogue())
SCHEMES = [algorithm for algorithm in CATALOGUE.algorithms if algorithm.family in ("signature", "key-exchange")]
needs_mpi = pytest.mark.skipif("mpi" not in CATALOGUE.build.libraries, reason="this build has no MPI")

# From the standards: the security level, the public key, and the signature, ciphertext or reply.
SIZES = {
    ("ecdsa", "P-256"): (128, 65, 64),
    ("ecdsa", "secp256k1"): (128, 65, 64),
    ("ecdsa", "P-384"): (192, 97, 96),
    ("ecdsa", "P-521"): (256, 133, 132),
    ("ed25519", None): (128, 32, 64),
    ("rsa-pss", 2048): (112, 256, 256),
    ("rsa-pss", 2049): (112, 257, 257),
    ("ml-dsa", 44): (128, 1312, 2420),
    ("ml-dsa", 65): (192, 1952, 3309),
    ("ml-dsa", 87): (256, 2592, 4627),
    ("ecdh", "Curve25519"): (128, 32, 32),
    ("ecdh", "P-256"): (128, 65, 65),
    ("ecdh", "P-384"): (192, 97, 97),
    ("ecdh", "P-521"): (256, 133, 133),
    ("ml-kem", 512): (128, 800, 768),
    ("ml-kem", 768): (192, 1184, 1088),
    ("ml-kem", 1024): (256, 1568, 1568),
}


def size_axes(name, size):
    return {axis.name: size for axis in CATALOGUE.algorithm(name).axes if axis.changes_key}


def case_of(name, size, **options):
    axes = size_axes(name, size)
    options |= {"parameter_set": axes.pop("parameter_set")} if "parameter_set" in axes else {}
    return {"name": name, **axes, "options": options}


def implementations_of(name, size):
    algorithm = CATALOGUE.algorithm(name)
    defaults = {axis.name: axis.default for axis in algorithm.axes} | size_axes(name, size)
    for choice in algorithm.axis("implementation").choices:
        axes = defaults | {"implementation": choice.value}
        if not (choice.unavailable or choice.same_as or any(rule.is_broken_by(axes) for rule in algorithm.rules)):
            yield choice.value


def phases_of(events):
    return [event for name, event in events.items() if name != "start"]


@pytest.mark.parametrize(
    ("name", "size", "implementation"), [(*case, one) for case in SIZES for one in implementations_of(*case)]
)
def test_every_implementation_passes_and_reports_its_sizes(name, size, implementation):
    events = run_checked(**case_of(name, size), implementation=implementation, message_length=2, latency_pass=False)
    for event in phases_of(events):
        assert (event["security_bits"], event["public_key_bytes"], event["output_bytes"]) == SIZES[name, size]
        assert event["operations"] == 2
        assert event["peak_memory_bytes"] > 2**20
        assert event["checked"]
        assert "latency_p50_ns" not in event


@pytest.mark.parametrize("form", ["words", "plain"])
@pytest.mark.parametrize(
    ("name", "size"), [("ecdsa", "P-256"), ("ecdsa", "secp256k1"), ("ecdh", "Curve25519"), ("ecdh", "P-256")]
)
def test_tuned_in_each_form_on_a_batch_that_leaves_lanes_empty(monkeypatch, form, name, size):
    monkeypatch.setenv("PKBENCH_KERNEL", form)
    events = run_checked(**case_of(name, size), message_length=19, show_items=[0, 18], latency_pass=False)
    assert ("plain C++" in events["start"]["ranks"][0]["kernel"]) == (form == "plain")


def test_tuned_rsa_pss_on_lanes(monkeypatch):
    monkeypatch.setenv("PKBENCH_KERNEL", "plain")
    assert "plain C++" in run_checked("rsa-pss", key_bits=2048, latency_pass=False)["start"]["ranks"][0]["kernel"]


@pytest.mark.parametrize(
    ("processes", "threads", "options"),
    [
        (1, 3, {"key_use": "shared", "schedule": "dynamic"}),
        (1, 40, {"key_use": "per-operation"}),
        pytest.param(2, 2, {"schedule": "dynamic"}, marks=needs_mpi),
    ],
)
@pytest.mark.parametrize("algorithm", SCHEMES, ids=lambda algorithm: algorithm.name)
def test_any_workers_do_every_item(algorithm, processes, threads, options):
    size = next((axis.default for axis in algorithm.axes if axis.changes_key), None)
    if not list(implementations_of(algorithm.name, size)):
        pytest.skip("this OpenSSL is too old")
    case = case_of(algorithm.name, size, **options)
    events = run_checked(**case, processes=processes, threads=threads, message_length=23, show_items=[22])
    assert all(0 < event["latency_p50_ns"] <= event["latency_p99_ns"] for event in phases_of(events))


@pytest.mark.parametrize(
    ("fields", "batches"),
    [
        ({"message_length": 1100}, [512, 512]),
        ({"message_length": 100, "threads": 2}, [50, 50]),
        ({"message_length": 100, "options": {"key_use": "per-operation"}}, [100, 1]),
        ({"message_length": 100, "implementation": "openssl"}, [1, 1]),
    ],
)
def test_latency_is_that_of_the_batch_that_the_kernel_got(fields, batches):
    events = run_checked("ecdh", curve="P-256", show_items=[0], **fields)
    assert [event["latency_batch"] for event in phases_of(events)] == batches


def test_the_first_algorithms_have_a_latency_pass_on_request():
    for asked in (None, True):
        events = run_checked("ec-elgamal", curve="toy-32", message_length=9, latency_pass=asked)
        assert ("latency_p99_ns" in events["decrypt"]) == bool(asked)
        assert (events["keygen"]["operations"], events["decrypt"]["operations"]) == (1, 9)


@pytest.mark.parametrize("curve", ["P-256", "P-521"])
def test_openssl_says_where_its_build_has_no_special_code(curve):
    multiplying, *others = (
        run_checked(name, curve=curve, implementation="openssl")["start"] for name in ("ec-multiply", "ecdsa", "ecdh")
    )
    general = "general ladder" in multiplying["ranks"][0]["kernel"]
    assert ["no special code" in start["work"] for start in others] == [general] * 2


def test_only_output_that_is_always_the_same_has_a_digest():
    assert run_checked("ecdsa", curve="P-256")["sign"]["digest"] is None
    first, second = (run_checked("ed25519", threads=threads)["sign"]["digest"] for threads in (1, 2))
    assert first == second is not None


def answers(name, curve, implementation, questions):
    request = {"command": "answer", "algorithm": name, "curve": curve, "implementation": implementation}
    return ask(request | {"questions": questions})[0]["answers"]


@pytest.mark.parametrize("form", ["", "plain"])
def test_x25519_takes_any_number_as_openssl_does(monkeypatch, form):
    monkeypatch.setenv("PKBENCH_KERNEL", form)
    p, key = 2**255 - 19, working_key("ecdh", "Curve25519", None, 1)
    # Of small order, on the twist, not reduced, and with the top bit set.
    numbers = [0, 1, p - 1, p, p + 1, 2, 3, 5, 9, p + 2, p + 9, 2**255 - 1, 2**255 + 9, 2**256 - 1]
    for some in (numbers, numbers[5:]):
        questions = [{"operation": "derive", "key": key, "inputs": [u.to_bytes(32, "little").hex()]} for u in some]
        ours = answers("ecdh", "Curve25519", "tuned", questions)
        assert ours == answers("ecdh", "Curve25519", "openssl", questions)
        assert ours.count(False) == len(some) - 9


@pytest.mark.parametrize("curve", ["P-256", "P-521"])
def test_ecdsa_judges_extreme_signatures_as_openssl_does(curve):
    key = working_key("ecdsa", curve, None, 1)
    order, digits = next(int(one["n"], 16) for one in CATALOGUE.curves if one["name"] == curve), len(key["secret"])
    [good] = answers("ecdsa", curve, "openssl", [{"operation": "sign", "key": key, "inputs": ["2a"]}])
    r, s = int(good[:digits], 16), int(good[digits:], 16)
    edges = [0, 1, order - 1, order, 16**digits - 1]
    pairs = [(r, s), (r, order - s), *itertools.product([r, *edges], edges), *((edge, s) for edge in edges)]
    pairs += [(r + order, s)] if r + order < 16**digits else []
    questions = [
        {"operation": "verify", "key": key, "inputs": ["2a", f"{r:0{digits}x}{s:0{digits}x}"]} for r, s in pairs
    ]
    expected = ["01", "01", *["00"] * (len(pairs) - 2)]
    assert answers("ecdsa", curve, "tuned", questions) == answers("ecdsa", curve, "openssl", questions) == expected
