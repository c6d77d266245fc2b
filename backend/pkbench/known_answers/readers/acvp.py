"""NIST's ACVP vector sets, in the form that has both the questions and the answers: internalProjection.json."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pkbench.errors import BadInputError
from pkbench.known_answers.readers import acvp_ml_dsa, acvp_ml_kem
from pkbench.known_answers.readers.record import NotKnownAnswersError, Record, SkippedError
from pkbench.known_answers.vectors import Question, Section, Vector

type Reader = Callable[[Record, int], list[Question]]

# Each algorithm's parameter sets, and the reader of each mode.
_ALGORITHMS: dict[str, tuple[Mapping[int, object], dict[str, Reader]]] = {
    "ML-DSA": (
        acvp_ml_dsa.SIZES,
        {"keyGen": acvp_ml_dsa.key_generation, "sigGen": acvp_ml_dsa.signing, "sigVer": acvp_ml_dsa.verification},
    ),
    "ML-KEM": (acvp_ml_kem.SIZES, {"keyGen": acvp_ml_kem.key_generation, "encapDecap": acvp_ml_kem.key_use}),
}
# A file that has answers has one of these in every test.
_ANSWERS = {
    "keyGen": {"pk", "ek"},
    "sigGen": {"signature"},
    "sigVer": {"testPassed"},
    "encapDecap": {"k", "testPassed"},
}
_INSTEAD = "give the internalProjection.json of the same set, which has both"


def vector_sets(document: object) -> list[dict[str, Any]]:
    """The vector sets of a document, or none if it is something else. The protocol wraps a set in a list."""
    parts = document if isinstance(document, list) else [document]
    return [part for part in parts if isinstance(part, dict) and "testGroups" in part]


def read_acvp(vector_set: dict[str, Any], path: Path) -> Iterator[Vector]:
    whole = Record(str(path), vector_set)
    tests = [
        (group, test)
        for group in _members(whole, "testGroups", f"{path}: ")
        for test in _members(group, "tests", f"{group.place}.")
    ]
    algorithm = vector_set.get("algorithm")
    if algorithm is not None and whole.text("algorithm") not in _ALGORITHMS:
        raise NotKnownAnswersError(f"is ACVP for {algorithm[:40]!a}; only ML-DSA and ML-KEM are read", str(path))
    if tests and not any("parameterSet" in group for group, _ in tests):
        raise NotKnownAnswersError(f"is an ACVP response, with answers but no questions; {_INSTEAD}", str(path))
    parameter_sets, readers = _ALGORITHMS[whole.text("algorithm")]
    mode = whole.one_of("mode", *readers)
    if tests and not any(name in test for _, test in tests for name in _ANSWERS[mode]):
        raise NotKnownAnswersError(f"is an ACVP prompt, with questions but no answers; {_INSTEAD}", str(path))
    for group, test in tests:
        title = group.text("parameterSet")
        if not (named := re.fullmatch(rf"{algorithm}-([0-9]{{1,4}})", title)) or int(named[1]) not in parameter_sets:
            raise group.error("parameterSet", f"must be {algorithm}- and one of {', '.join(map(str, parameter_sets))}")
        section = Section(str(path), title, {"parameter_set": int(named[1])})
        number = test.values.get("tcId")
        name = f"{test.place} (tcId {number}, {title})" if isinstance(number, int) else f"{test.place} ({title})"
        # Older sets have the key on the group, and newer ones on the test.
        record = Record(name, group.values | {field: value for field, value in test.values.items() if field in test})
        try:
            yield Vector(name, readers[mode](record, int(named[1])), section, "no implementation has the operation")
        except SkippedError as skipped:
            yield Vector(name, [], section, str(skipped))


def _members(parent: Record, name: str, prefix: str) -> Iterator[Record]:
    for index, member in enumerate(parent.get(name, list, "a list")):
        place = f"{prefix}{name}[{index}]"
        if not isinstance(member, dict):
            raise BadInputError("must be an object", place)
        yield Record(place, member)
