"""Wrong output does not get past the checkers."""

import pytest

from pkbench_worker.checkers import WrongOutputError, checker_for
from tests.native.binary import algorithm, ask, catalogue, full_request, working_key

CASES = {
    "elgamal": {"name": "ec-elgamal", "curve": "toy-64"},
    "elgamal-blocks": {"name": "ec-elgamal", "curve": "M-221", "message_length": 60, "options": {"encoding": "block"}},
    "rsa": {"name": "rsa", "key_bits": 128},
    "oaep": {"name": "rsa", "key_bits": 560, "message_length": 9, "options": {"encoding": "block"}},
    "multiply": {"name": "ec-multiply", "curve": "toy-96"},
    "field-add": {"name": "ec-multiply", "curve": "toy-96", "options": {"operation": "field-add"}},
}


class Run:
    def __init__(self, case):
        self.request = full_request(**CASES[case])
        self.checker = checker_for(self.request, catalogue()["curves"])
        self.events = {event["phase"]: event for event in ask(self.request)[1:]}
        for phase in self.events:  # What the checker remembers of these must not hide a wrong one later.
            self.check(phase)

    def check(self, phase, **changes):
        self.checker.check(self.events[phase] | changes, [0, 1, 2], self.request["keygen_seed"])


def flipped(digits, place):
    return digits[:place] + f"{int(digits[place], 16) ^ 1:x}" + digits[place:][1:]


@pytest.mark.parametrize("case", CASES)
def test_a_wrong_item_is_rejected(case):
    run = Run(case)
    for phase in run.checker.phases:
        items = run.events[phase]["items"]
        item = items["1"]
        places = {0, len(item) // 2 - 1, len(item) // 2, len(item) - 1}
        for wrong in [*(flipped(item, place) for place in places), items["2"], item + "00", item[2:], "", "zz", None]:
            with pytest.raises(WrongOutputError, match=f"{phase}: item 1"):
                run.check(phase, items=items | {"1": wrong})
        with pytest.raises(WrongOutputError, match="item 0 is missing"):
            run.check(phase, items={})


@pytest.mark.parametrize("case", ["elgamal", "oaep"])
def test_a_message_that_does_not_come_back_is_rejected(case):
    run = Run(case)
    with pytest.raises(WrongOutputError, match="did not come back"):
        run.check("decrypt", digest=flipped(run.events["decrypt"]["digest"], 0))


@pytest.mark.parametrize("case", ["elgamal", "rsa"])
def test_a_wrong_key_is_rejected(case):
    run = Run(case)
    with pytest.raises(WrongOutputError, match="not its seed's"):
        run.check("keygen", key=run.request["key"])
    key = run.events["keygen"]["key"]
    for wrong in [{}, *(key | {part: flipped(digits, len(digits) - 2)} for part, digits in key.items())]:
        with pytest.raises(WrongOutputError, match="key"):
            run.check("keygen", key=wrong)
        with pytest.raises(WrongOutputError, match="key"):
            checker_for(run.request | {"key": wrong}, catalogue()["curves"])


def test_a_key_of_another_size_is_rejected():
    request = full_request("rsa", key_bits=128) | {"key": working_key("rsa", None, 129, 7)}
    with pytest.raises(WrongOutputError, match="129 bits, not 128"):
        checker_for(request, [])


@pytest.mark.parametrize("name", [entry["name"] for entry in catalogue()["algorithms"]])
def test_every_algorithm_has_a_checker_that_passes_its_output_and_no_other(name):
    size = {axis["name"]: axis["default"] for axis in algorithm(name)["axes"] if axis["name"] in ("curve", "key_bits")}
    request = full_request(name, **size, threads=2, keygen_seed=None)
    checker = checker_for(request, catalogue()["curves"])
    _, *phases = ask(request)
    assert [event["phase"] for event in phases] == list(checker.phases)
    for event in phases:
        checker.check(event, request["show_items"], None)
        item = bytes.fromhex(event["items"]["0"])
        with pytest.raises(WrongOutputError, match=f"{event['phase']}: item 0"):
            checker.check(event | {"items": {"0": (bytes([item[0] ^ 1]) + item[1:]).hex()}}, [0], None)
        checker.check(event, request["show_items"], None)  # The next phase may read it.
