"""ACVP's tests of ML-KEM (FIPS 203)."""

from importlib import import_module
from typing import NamedTuple

from pkbench.known_answers.readers.operations import WRONG_LENGTH, Scheme
from pkbench.known_answers.readers.record import Record, SkippedError
from pkbench.known_answers.vectors import Question


class Sizes(NamedTuple):
    secret: int
    public: int
    ciphertext: int


SIZES = {512: Sizes(1632, 800, 768), 768: Sizes(2400, 1184, 1088), 1024: Sizes(3168, 1568, 1568)}
_WORD_BYTES = 32  # Of d, z, m, a hash and a shared secret.
_FUNCTIONS = ("encapsulation", "decapsulation", "encapsulationKeyCheck", "decapsulationKeyCheck")
_ML_KEM = Scheme("ml-kem")


def key_generation(record: Record, parameter_set: int) -> list[Question]:
    sizes = SIZES[parameter_set]
    return [_ML_KEM.derives_key(_seed(record), record.data("dk", sizes.secret), record.data("ek", sizes.public))]


def key_use(record: Record, parameter_set: int) -> list[Question]:
    sizes, function = SIZES[parameter_set], record.one_of("function", *_FUNCTIONS)
    if function.endswith("KeyCheck"):
        return [_key_check(record, sizes, function)]
    ciphertext, shared = record.data("c", sizes.ciphertext), record.data("k", _WORD_BYTES)
    questions = []
    if function == "encapsulation":
        key, nonce = {"public": record.data("ek", sizes.public)}, record.data("m", _WORD_BYTES)
        questions.append(_ML_KEM.gives("encapsulate_with_nonce", key, [nonce], ciphertext + shared))
        if "dk" not in record:
            return questions
    if "dk" in record or not ("seed" in record or "d" in record):
        secret = record.data("dk", sizes.secret)
    else:
        _, secret = getattr(import_module("kyber_py.ml_kem"), f"ML_KEM_{parameter_set}").key_derive(_seed(record))
    # A secret key ends with its public key, the hash of that, and z.
    key = {"secret": secret, "public": secret[: -2 * _WORD_BYTES][-sizes.public :]}
    if record.values.get("keyFormat") == "seed":
        questions.append(_ML_KEM.derives_key(_seed(record), **key, incidental=True))
    return [*questions, _ML_KEM.gives("decapsulate", key, [ciphertext], shared)]


def _key_check(record: Record, sizes: Sizes, function: str) -> Question:
    """Asks whether a key can be used, since a library may check it on loading or only on use."""
    valid = record.flag("testPassed")
    name, size = ("ek", sizes.public) if function == "encapsulationKeyCheck" else ("dk", sizes.secret)
    part = record.data(name, size if valid else None)
    if len(part) != size:
        raise SkippedError(WRONG_LENGTH)
    if name == "ek":
        return _ML_KEM.takes("encapsulate", {"public": part}, [], valid)
    return _ML_KEM.takes("decapsulate", {"secret": part}, [bytes(sizes.ciphertext)], valid)


def _seed(record: Record) -> bytes:
    if "seed" in record:
        return record.data("seed", 2 * _WORD_BYTES)
    return record.data("d", _WORD_BYTES) + record.data("z", _WORD_BYTES)
