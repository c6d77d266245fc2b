"""`pkbench verify`, on files whose answers gmpy2 works out here."""

import json
import random
from itertools import count
from pathlib import Path

import gmpy2
import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st

from pkbench.catalogue.schema import Catalogue
from pkbench.cli.verify import verify
from pkbench.errors import BadInputError
from pkbench.known_answers.runner import plan_trials, run_trials
from pkbench.known_answers.suites import read_suites
from pkbench.paths import NATIVE_BINARY
from pkbench_worker.checkers.curves import Curve
from pkbench_worker.checkers.rsa import oaep_encode
from tests.native.binary import catalogue, choices

CATALOGUE = Catalogue.model_validate(catalogue())
CURVES = {entry["name"]: Curve.from_catalogue(entry) for entry in CATALOGUE.curves}
PUBLISHED = Path(__file__).parents[3] / "shared" / "vectors"


def product(curve, scalar, base=None):
    base = base or curve.generator
    qx, qy = (f"{c:x}" for c in result) if (result := curve.multiply(scalar, base)) else (None, None)
    return {"curve": curve.name, "k": f"{scalar:x}", "px": f"{base[0]:x}", "py": f"{base[1]:x}", "qx": qx, "qy": qy}


def edge_products(curve):
    """Near a multiple of the order, the last steps of a method meet P + P, P - P and infinity."""
    n = curve.order
    vectors = [product(curve, k) for k in (0, 1, 2, n - 2, n - 1, n, n + 1, n + 2, 2 * n + 1, (n << 40) + 5)]
    if curve.a2:
        vectors += [product(curve, k, (0, 0)) for k in (2, n)]  # Of order two.
    return vectors


def rsa_key():
    """Unequal primes, the smaller first, with e = 3 and a modulus that ends in mid-byte."""
    p, q = (next(x for x in count(start, 6) if gmpy2.is_prime(x)) for start in (6 * 3**150 + 5, 6 * 5**140 + 5))
    n, size = p * q, ((p * q).bit_length() + 7) // 8
    message, seed = bytes(range(size - 66)), bytes(32)
    ciphertext = pow(int.from_bytes(oaep_encode(message, seed)), 3, n).to_bytes(size)
    numbers = {"n": n, "e": 3, "d": pow(3, -1, (p - 1) * (q - 1)), "p": p, "q": q}
    return {name: f"{number:x}" for name, number in numbers.items()} | {
        "primitive": [{"m": f"{m:x}", "c": f"{pow(m, 3, n):x}"} for m in (0, 1, p, n // 3, n - 1)],
        "oaep": [{"hash": "sha256", "msg": message.hex(), "seed": seed.hex(), "ct": ciphertext.hex()}],
    }


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    def write_file(document):
        path = tmp_path_factory.mktemp("vectors") / "file.json"
        path.write_text(document if isinstance(document, str) else json.dumps(document))
        return path

    return write_file


def trials_of(path):
    return plan_trials(read_suites(path, CATALOGUE), CATALOGUE)


def assert_right(trials):
    assert trials
    for trial, outcomes in run_trials(NATIVE_BINARY, trials):
        assert [(trial.label, outcome.vector.name, outcome.fault) for outcome in outcomes if outcome.fault] == []
        if trial.variant["implementation"] in ("textbook", "portable"):
            assert not any(outcome.declined for outcome in outcomes)


def test_every_value_of_every_option_is_tried(write):
    variants = [trial.variant for trial in trials_of(write({"vectors": [product(CURVES["P-256"], 5)]}))]
    for axis in ("method", "coordinates", "multiplier", "split", "thread_start", "base"):
        assert {variant[axis] for variant in variants} == set(choices("ec-multiply", axis))
    assert {"textbook", "portable", "tuned"} <= {variant["implementation"] for variant in variants}


def test_right_answers_pass_and_unknown_ones_are_skipped(write, capsys):
    vectors = [*edge_products(CURVES["toy-32"]), product(CURVES["toy-32"], 5) | {"curve": "sect163k1"}]
    del vectors[2]["qy"]
    key = rsa_key()
    key["oaep"].append(key["oaep"][0] | {"hash": "whirlpool"})
    verify([write({"vectors": vectors}), write({"keys": [key]})])
    assert capsys.readouterr().out.endswith("\n16 passed, 0 failed, 2 skipped\n")


def test_wrong_answers_fail(write, capsys):
    key = rsa_key()
    key["primitive"][3]["c"] = "5"
    key["oaep"][0]["ct"] = "05"
    with pytest.raises(typer.Exit) as ending:
        verify([write({"keys": [key]})])
    out = capsys.readouterr().out
    assert ending.value.exit_code == 1
    assert "primitive[3]" in out
    assert out.endswith("\n4 passed, 2 failed, 0 skipped\n")


def test_a_wrong_y_or_a_false_infinity_is_a_fault(write):
    right = product(CURVES["toy-64"], 5)
    trial = trials_of(write({"vectors": [right, right | {"qy": "1"}, right | {"qx": None, "qy": None}]}))[0]
    ((_, outcomes),) = run_trials(NATIVE_BINARY, [trial])
    assert [outcome.fault is not None for outcome in outcomes] == [False, True, True]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("{", "is not JSON"),
        ([], "must be an object"),
        ({"vectors": []}, "holds no vectors"),
        ({"vectors": [{"curve": "P-256"}]}, r"vectors\[0\].k: Field required"),
        ({"vectors": [product(CURVES["P-256"], 5) | {"k": "-5"}]}, r"vectors\[0\].k: must be hex"),
        ({"vectors": [product(CURVES["P-256"], 5) | {"py": "1"}]}, r"vectors\[0\] on P-256: .* not on the curve"),
        ({"keys": [rsa_key() | {"d": "5"}]}, r"keys\[0\]: is no RSA key"),
        ({"keys": [rsa_key() | {"primitive": [{"m": "f" * 200, "c": "1"}]}]}, "must be below n"),
    ],
)
def test_a_malformed_file_is_refused(write, document, message):
    with pytest.raises(BadInputError, match=message):
        verify([write(document)])


@pytest.mark.parametrize("name", CURVES)
def test_edge_scalars_on_every_curve(write, name):
    serial = [t for t in trials_of(write({"vectors": edge_products(CURVES[name])})) if t.variant["threads"] == 1]
    plain = [trial for trial in serial if trial.label.removesuffix(" base=fixed") == trial.variant["implementation"]]
    assert_right(plain + random.Random(name).sample(serial, 4))


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_any_variant_agrees_with_gmpy2(write, data):
    curve = data.draw(st.sampled_from([curve for curve in CURVES.values() if curve.field_bytes <= 32]))
    base = curve.multiply(data.draw(st.integers(1, curve.order - 1)), curve.generator)
    scalars = data.draw(st.lists(st.integers(0, 4 * curve.order), min_size=1, max_size=2))
    trials = trials_of(write({"vectors": [product(curve, scalar, base) for scalar in scalars]}))
    assert_right([data.draw(st.sampled_from(trials))])


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="no published vectors beside the checkout")
@pytest.mark.parametrize("file", ["ec.json", "rsa.json"])
def test_published_vectors(file):
    assert_right([trial for trial in trials_of(PUBLISHED / file) if trial.label == "portable"])
