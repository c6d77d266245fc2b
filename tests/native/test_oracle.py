"""The binary against gmpy2, on every curve and option."""

from itertools import product

import pytest

from tests.native.binary import choices, digests, run_checked

CURVES = choices("ec-multiply", "curve")
OURS = ["textbook", "portable", "tuned"]
SPLITS = [
    (2, {"split": "pipeline", "method": "mof"}),
    (2, {"split": "pipeline", "method": "wnaf", "window": 3}),
    (2, {"split": "ladder", "method": "ladder"}),
    (2, {"split": "karatsuba", "multiplier": "karatsuba"}),
    (3, {"split": "karatsuba", "multiplier": "karatsuba"}),
    (2, {"split": "field-levels", "coordinates": "jacobian"}),
    (3, {"split": "field-levels", "coordinates": "lopez-dahab"}),
    (4, {"split": "field-levels", "coordinates": "homogeneous"}),
    (2, {"split": "ladder", "method": "ladder", "thread_start": "new"}),
    (4, {"split": "field-levels", "coordinates": "homogeneous", "thread_start": "new"}),
]


def assert_all_agree(name, cases, **shared):
    first, *others = (digests(run_checked(name, **shared, **case)) for case in cases)
    assert all(other == first for other in others)


def assert_ours_agree(name, **shared):
    assert_all_agree(name, [{"implementation": implementation} for implementation in OURS], **shared)


@pytest.mark.parametrize("curve", CURVES)
def test_elgamal(curve):
    assert_ours_agree("ec-elgamal", curve=curve, message_length=2)
    assert_ours_agree("ec-elgamal", curve=curve, message_length=67, options={"encoding": "block"})


@pytest.mark.parametrize("curve", CURVES)
def test_multiply(curve):
    assert_ours_agree("ec-multiply", curve=curve, options={"base": "variable", "scalars": "alternating"})
    assert_ours_agree("ec-multiply", curve=curve, options={"base": "fixed"})


@pytest.mark.parametrize("curve", ["toy-32", "Curve25519"])
def test_elgamal_on_a_message_of_several_batches(curve):
    assert_ours_agree("ec-elgamal", curve=curve, message_length=550, show_items=[0, 63, 64, 511, 512, 549])


@pytest.mark.parametrize(("key_bits", "crt"), list(product([128, 129, 768, 1280], [True, False])))
def test_rsa_by_character(key_bits, crt):
    assert_ours_agree("rsa", key_bits=key_bits, message_length=70, options={"crt": crt})


@pytest.mark.parametrize(("key_bits", "length"), [(536, 70), (1027, 64), (2048, 190), (2048, 191)])
def test_rsa_oaep(key_bits, length):
    assert_ours_agree("rsa", key_bits=key_bits, message_length=length, keygen_seed=None, options={"encoding": "block"})


@pytest.mark.parametrize("implementation", ["textbook", "portable"])
def test_rsa_splits_give_the_serial_output(implementation):
    splits = [
        {"threads": threads, "options": {"split": split, "thread_start": start, "crt": crt}}
        for threads, split, crt in [(2, "crt", True), (3, "exponent", True), (7, "exponent", False)]
        for start in ["waiting", "new"]
    ]
    assert_all_agree("rsa", [{}, *splits], implementation=implementation, key_bits=256)


@pytest.mark.parametrize("name", ["ec-multiply", "ec-elgamal"])
def test_ec_splits_give_the_serial_output(name):
    splits = [{"threads": threads, "options": options} for threads, options in SPLITS]
    assert_all_agree(name, [{}, *splits], curve="toy-32", message_length=2)


@pytest.mark.parametrize("axis", ["method", "coordinates", "multiplier"])
def test_options_leave_elgamal_unchanged(axis):
    cases = [{"options": {axis: value}} for value in choices("ec-elgamal", axis)]
    assert_all_agree("ec-elgamal", cases, implementation="portable", curve="M-221", message_length=2)


@pytest.mark.parametrize("operation", choices("ec-multiply", "operation")[1:])
@pytest.mark.parametrize("curve", ["toy-64", "M-221"])
def test_single_operations(curve, operation):
    cases = [{"implementation": "textbook"}, {"implementation": "portable"}, {"threads": 2}]
    assert_all_agree("ec-multiply", cases, curve=curve, options={"operation": operation})


@pytest.mark.parametrize("implementation", ["textbook", "portable"])
def test_shared_point_is_a_substitution_cipher(implementation):
    options = {"cipher": "shared-point"}
    events = run_checked(
        "ec-elgamal", implementation=implementation, curve="toy-64", message_length=300, options=options
    )
    plain, cipher = events["decrypt"]["items"], events["encrypt"]["items"]
    assert len(set(cipher.values())) == len(set(plain.values())) < 300
