"""ACVP's tests of ML-DSA (FIPS 204).

Every way of signing, be it internal, with a context or of a digest, comes down to mu: the hash of the key and of the
formatted message. It is worked out here, so that an implementation needs only one operation for all of them.
"""

from hashlib import shake_256
from importlib import import_module
from typing import Any, NamedTuple

from pkbench.known_answers.readers.hashes import hash_named
from pkbench.known_answers.readers.operations import WRONG_LENGTH, Scheme
from pkbench.known_answers.readers.record import Record, SkippedError
from pkbench.known_answers.vectors import Question


class Sizes(NamedTuple):
    secret: int
    public: int
    signature: int


SIZES = {44: Sizes(2560, 1312, 2420), 65: Sizes(4032, 1952, 3309), 87: Sizes(4896, 2592, 4627)}
_SEED_BYTES, _HASH_BYTES, _LONGEST_CONTEXT = 32, 64, 255
_HASH_OF_PUBLIC_KEY = slice(64, 128)  # Within the secret key.
_NIST_HASHES = bytes.fromhex("06096086480165030402")  # The DER of their identifiers, less the last number.
_ML_DSA = Scheme("ml-dsa")


def key_generation(record: Record, parameter_set: int) -> list[Question]:
    sizes = SIZES[parameter_set]
    secret, public = record.data("sk", sizes.secret), record.data("pk", sizes.public)
    return [_ML_DSA.derives_key(record.data("seed", _SEED_BYTES), secret, public)]


def signing(record: Record, parameter_set: int) -> list[Question]:
    sizes, questions = SIZES[parameter_set], []
    signature = record.data("signature", sizes.signature)
    key = _key(record, parameter_set)
    if "seed" in record and "secret" in key and "public" in key:
        questions.append(_ML_DSA.derives_key(record.data("seed", _SEED_BYTES), **key, incidental=True))
    if "secret" in key:
        nonce = bytes(_SEED_BYTES) if record.flag("deterministic") else record.data("rnd", _SEED_BYTES)
        questions.append(
            _ML_DSA.gives("sign_mu", key, [_mu(record, key["secret"][_HASH_OF_PUBLIC_KEY]), nonce], signature)
        )
    if "public" in key:
        questions += _verifications(record, key["public"], signature, valid=True)
    return questions


def verification(record: Record, parameter_set: int) -> list[Question]:
    sizes, valid = SIZES[parameter_set], record.flag("testPassed")
    public = record.data("pk", sizes.public if valid else None)
    signature = record.data("signature", sizes.signature if valid else None)
    if (len(public), len(signature)) != (sizes.public, sizes.signature):
        raise SkippedError(WRONG_LENGTH)
    return _verifications(record, public, signature, valid)


def _key(record: Record, parameter_set: int) -> dict[str, bytes]:
    """The parts of the key that the file gives, and those that follow from them."""
    sizes = SIZES[parameter_set]
    key = {"public": record.data("pk", sizes.public)} if "pk" in record else {}
    if "sk" not in record and "seed" in record:
        public, secret = _dilithium_py(parameter_set).key_derive(record.data("seed", _SEED_BYTES))
        return {"secret": secret, "public": public} | key
    if "sk" in record or not key:
        key["secret"] = record.data("sk", sizes.secret)
    if "public" not in key:
        try:
            key["public"] = _dilithium_py(parameter_set).pk_from_sk(key["secret"])
        except ValueError:
            raise record.error("sk", "is no secret key: its parts do not fit together") from None
    return key


def _dilithium_py(parameter_set: int) -> Any:
    return getattr(import_module("dilithium_py.ml_dsa"), f"ML_DSA_{parameter_set}")


def _verifications(record: Record, public: bytes, signature: bytes, valid: bool) -> list[Question]:
    key = {"public": public}
    mu = _mu(record, shake_256(public).digest(_HASH_BYTES))
    questions = [_ML_DSA.verifies("verify_mu", key, [mu, signature], valid)]
    if _is_external(record) and not _is_prehashed(record) and not _context(record):
        questions.append(_ML_DSA.verifies("verify", key, [record.data("message"), signature], valid))
    return questions


def _is_external(record: Record) -> bool:
    """Whether a test uses the external interface. Sets from before there was a choice are all internal."""
    return "signatureInterface" in record and record.one_of("signatureInterface", "internal", "external") == "external"


def _is_prehashed(record: Record) -> bool:
    return "preHash" in record and record.one_of("preHash", "pure", "preHash") == "preHash"


def _context(record: Record) -> bytes:
    context = record.data("context") if "context" in record else b""
    if len(context) > _LONGEST_CONTEXT:
        raise record.error("context", f"must have at most {_LONGEST_CONTEXT} bytes")
    return context


def _mu(record: Record, hash_of_key: bytes) -> bytes:
    if not _is_external(record) and "externalMu" in record and record.flag("externalMu"):
        return record.data("mu", _HASH_BYTES)
    return shake_256(hash_of_key + _formatted_message(record)).digest(_HASH_BYTES)


def _formatted_message(record: Record) -> bytes:
    """The formatted message M' of FIPS 204's algorithms 2 and 4."""
    message = record.data("message")
    if not _is_external(record):
        return message
    context = _context(record)
    if not _is_prehashed(record):
        return bytes([0, len(context)]) + context + message
    known = hash_named(record.text("hashAlg"))
    if known is None or known.arc is None:
        raise SkippedError("the message's hash is unknown")
    return bytes([1, len(context)]) + context + _NIST_HASHES + bytes([known.arc]) + known.digest(message)
