"""The Ed25519 authors' sign.input: on each line, `seed+public:public:message:signature+message:`."""

from collections.abc import Iterator
from pathlib import Path

from pkbench.errors import BadInputError
from pkbench.known_answers.readers.operations import Scheme
from pkbench.known_answers.readers.record import Record, numbered_lines, starts_a_line
from pkbench.known_answers.vectors import Question, Section, Vector

_FIELDS = ("seed+public", "public", "message", "signature+message")
_KEY_BYTES, _SIGNATURE_BYTES = 32, 64
_ED25519 = Scheme("ed25519")


def is_sign_input(text: str) -> bool:
    return starts_a_line("[0-9a-fA-F]{64,}:[0-9a-fA-F]*:", text)


def read_sign_input(text: str, path: Path) -> Iterator[Vector]:
    section = Section(str(path), "Ed25519")
    for number, line in numbered_lines(text):
        if line and not line.startswith("#"):
            place, values = f"{path}: line {number}", [value.strip() for value in line.removesuffix(":").split(":")]
            if len(values) != len(_FIELDS):
                raise BadInputError(f"must be {':'.join(_FIELDS)}:", place)
            yield Vector(place, _questions(Record(place, dict(zip(_FIELDS, values, strict=True)))), section)


def _questions(record: Record) -> list[Question]:
    """A line's questions.

    It has the public key and the message twice, and each copy is used, so that none can be wrong unseen.
    """
    pair, public = record.data("seed+public", 2 * _KEY_BYTES), record.data("public", _KEY_BYTES)
    message = record.data("message")
    signed = record.data("signature+message", _SIGNATURE_BYTES + len(message))
    seed, signature = pair[:_KEY_BYTES], signed[:_SIGNATURE_BYTES]
    return [
        _ED25519.derives_key(seed, seed, pair[_KEY_BYTES:], incidental=True),
        _ED25519.gives("sign", {"secret": seed, "public": public}, [message], signature),
        _ED25519.verifies("verify", {"public": public}, [signed[_SIGNATURE_BYTES:], signature], valid=True),
        # The file has no bad signature, and a verifier that always says yes must not pass.
        _ED25519.verifies("verify", {"public": public}, [message + b"x", signature], valid=False),
    ]
