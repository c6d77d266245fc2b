"""Wrong output of a signature or a key exchange does not get past its checker."""

import subprocess
import sys
from functools import cache

import pytest

from pkbench_worker.checkers import WrongOutputError, checker_for
from tests.native.binary import ask, catalogue, full_request, run_checked

CASES = {
    "ecdsa": ("ecdsa", {"curve": "P-256", "options": {"message_bytes": 100}}),
    "ed25519": ("ed25519", {}),
    "rsa-pss": ("rsa-pss", {"key_bits": 2049}),
    "ml-dsa": ("ml-dsa", {"options": {"parameter_set": 44}}),
    "ecdh": ("ecdh", {"curve": "P-256"}),
    "x25519": ("ecdh", {"curve": "Curve25519"}),
    "ml-kem": ("ml-kem", {"options": {"parameter_set": 512}}),
}


@cache
def request_of(case):
    name, fields = CASES[case]
    size = {"curve": None, "key_bits": None} | fields
    key = ask({"command": "key", "algorithm": name, "seed": 7, **size})[0]["key"]
    run = {"command": "run", "algorithm": name, "implementation": "openssl", "seed": 7, "message_length": 2}
    request = run | size | {"key": key, "show_items": [0, 1]}
    return request | {"repetitions": dict.fromkeys(checker_for(request, catalogue()["curves"]).phases, 1)}


class Run:
    """A checker that has passed a run already: what it remembers must not hide a wrong item later."""

    def __init__(self, case):
        self.checker = checker_for(request_of(case), catalogue()["curves"])
        self.items = self.fresh_items(case)
        self.check_all(self.items)

    @staticmethod
    def fresh_items(case):
        return {event["phase"]: event["items"] for event in ask(request_of(case))[1:]}

    def check(self, phase, items):
        self.checker.check({"phase": phase, "items": items}, [0, 1], None)

    def check_all(self, items_by_phase):
        for phase, items in items_by_phase.items():
            self.check(phase, items)


def flipped(digits, place):
    return digits[:place] + f"{int(digits[place], 16) ^ 1:x}" + digits[place + 1 :]


@pytest.mark.parametrize("case", CASES)
def test_a_wrong_item_is_rejected(case):
    run = Run(case)
    for phase, items in run.items.items():
        item = items["1"]
        places = {0, len(item) // 3, len(item) // 2, len(item) - 1}
        # The other item is a signature of another message, or shows that the random numbers were used twice.
        swapped = [] if phase == "verify" else [items["0"]]
        for wrong in [
            *(flipped(item, place) for place in places),
            *swapped,
            "00" * (len(item) // 2),
            item + "00",
            item[2:],
            "",
        ]:
            with pytest.raises(WrongOutputError, match=f"{phase}: item 1"):
                run.check(phase, items | {"1": wrong})
        run.check(phase, items)


@pytest.mark.parametrize(("case", "phase"), [("ecdh", "derive"), ("x25519", "derive"), ("ml-kem", "decapsulate")])
def test_an_item_that_was_right_in_the_last_run_is_wrong_in_this_one(case, phase):
    run = Run(case)
    with pytest.raises(WrongOutputError, match=f"{phase}: item 0 differs"):
        run.check_all(run.fresh_items(case) | {phase: run.items[phase]})


@pytest.mark.parametrize("case", CASES)
def test_a_wrong_working_key_is_rejected(case):
    request = request_of(case)
    key = request["key"]
    for wrong in [{}, *(key | {part: flipped(digits, len(digits) // 8)} for part, digits in key.items())]:
        with pytest.raises(WrongOutputError, match="key"):
            checker_for(request | {"key": wrong}, catalogue()["curves"])


@pytest.mark.parametrize("curve", ["P-384", "P-521", "secp256k1"])
def test_each_curve_is_checked_with_its_own_hash(curve):
    assert "verify" in run_checked("ecdsa", curve=curve, implementation="openssl", message_length=1, keygen_seed=None)


def test_one_nonce_for_two_messages_is_rejected():
    run, request = Run("ecdsa"), request_of("ecdsa")
    questions = [
        {"operation": "sign_with_nonce", "key": request["key"], "inputs": [run.checker.message(index).hex(), "07" * 32]}
        for index in (0, 1)
    ]
    case = {"command": "answer", "algorithm": "ecdsa", "curve": "P-256", "implementation": "portable"}
    first, second = ask(case | {"questions": questions})[0]["answers"]
    with pytest.raises(WrongOutputError, match="item 1 repeats the random numbers of item 0"):
        run.check("sign", {"0": first, "1": second})


def test_only_a_library_may_make_a_key_that_is_not_the_seeds():
    request, other = (full_request("rsa", key_bits=128, seed=seed) for seed in (7, 9))
    checker = checker_for(request, [])
    event = {"phase": "keygen", "key": other["key"], "seeded": False}
    checker.check(event, [], 8, from_library=True)
    with pytest.raises(WrongOutputError, match="only a library"):
        checker.check(event, [], 8)
    wrong = {
        "not its seed's": {"seeded": True},
        "not a new one": {"key": request["key"]},
        "129 bits": {"key": full_request("rsa", key_bits=129)["key"]},
        "exponents": {"key": other["key"] | {"d": "5"}},
    }
    for message, change in wrong.items():
        with pytest.raises(WrongOutputError, match=message):
            checker.check(event | change, [], 8, from_library=True)


def test_a_checker_says_what_its_oracle_did():
    said = {case: checker_for(request_of(case), catalogue()["curves"]).describe([0, 1]) for case in CASES}
    assert said["ml-dsa"] == "dilithium-py verified the signatures of items 0, 1 of 2"
    assert said["ed25519"] == "gmpy2 recomputed the signatures of items 0, 1 of 2"
    assert said["ml-kem"].startswith("kyber-py")


def test_the_post_quantum_oracles_are_not_imported_until_needed():
    code = "import sys, pkbench_worker.checkers; sys.exit('kyber_py' in sys.modules or 'dilithium_py' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
