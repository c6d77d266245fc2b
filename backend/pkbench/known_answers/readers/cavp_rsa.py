"""CAVP's SigGenPSS and SigVerPSS. Both are verified, since no library takes a salt from its caller."""

import re
from collections.abc import Iterator
from pathlib import Path

from pkbench.known_answers.readers.cavp import is_valid, read_sections
from pkbench.known_answers.readers.hashes import hash_named
from pkbench.known_answers.readers.operations import WRONG_LENGTH, Scheme
from pkbench.known_answers.readers.record import Record, starts_a_line
from pkbench.known_answers.vectors import Section, Vector

_SALT_BYTES = 32
_VECTOR_FIELDS = {"SHAAlg", "Msg", "S", "Result"}


def is_cavp_for_rsa_pss(text: str) -> bool:
    """Whether the text is a CAVP file for RSA-PSS. Only its comments say which padding it is about."""
    return all(starts_a_line(pattern, text) for pattern in (r"#.*PSS", r"SHAAlg\s*="))


def read_cavp_for_rsa_pss(text: str, path: Path) -> Iterator[Vector]:
    for part in read_sections(text, path):
        key = Record("")
        has_verdicts = "SigVer" in part.comments or any("Result" in record for record in part.records)
        for record in part.records:
            whole = Record(record.place, key.values | record.values, key.places | record.places)
            if record.values.keys() & _VECTOR_FIELDS:
                yield _vector(whole, path, part.comments, is_valid(whole) if has_verdicts else True)
            # A part of the key holds until it is given again, be it in a vector or in a paragraph of its own.
            key = Record("", {name: whole.values[name] for name in "ne" if name in whole}, whole.places)


def _salt_bytes(record: Record, comments: str, bits: int) -> int | None:
    """The salt's length. If a record lacks the salt, the comments give it for the file or by key size and hash."""
    if "SaltVal" in record:
        return len(record.data("SaltVal"))
    stated = re.search(rf"(?:# *|Mod Size {bits} with (?:[^;]*; )*?SHA-256\()Salt len: *(\d{{1,4}})", comments)
    return int(stated[1]) if stated else None


def _vector(record: Record, path: Path, comments: str, valid: bool) -> Vector:
    n, e, signature, message = record.number("n"), record.number("e"), record.number("S"), record.data("Msg")
    bits, known = n.bit_length(), hash_named(record.text("SHAAlg"))
    name, section = f"{record.place} [mod = {bits}]", Section(str(path), f"RSA-{bits}", {"key_bits": bits})
    if known is None or known.name != "SHA-256" or _salt_bytes(record, comments, bits) != _SALT_BYTES:
        return Vector(name, [], section, f"rsa-pss takes only SHA-256 with {_SALT_BYTES} bytes of salt")
    size = (bits + 7) // 8
    if signature.bit_length() > 8 * size:
        if valid:
            raise record.error("S", "is longer than n")
        return Vector(name, [], section, WRONG_LENGTH)
    key = {"n": n.to_bytes(size), "e": e.to_bytes(e.bit_length() // 8 + 1)}
    question = Scheme("rsa-pss").verifies("verify", key, [message, signature.to_bytes(size)], valid)
    return Vector(name, [question], section, "no implementation takes the key")
