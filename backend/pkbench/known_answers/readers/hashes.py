"""The hashes of FIPS 180-4 and 202, under the several spellings that NIST's files have for them."""

import hashlib
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Hash:
    name: str
    """As the `answer` command spells it."""
    in_hashlib: str
    arc: int | None
    """The last number of its object identifier, under NIST's 2.16.840.1.101.3.4.2."""
    xof_bytes: int | None = None

    def digest(self, message: bytes) -> bytes:
        state = hashlib.new(self.in_hashlib, message)
        return state.digest(self.xof_bytes) if self.xof_bytes else state.digest()


_HASHES = (
    Hash("SHA-1", "sha1", None),
    Hash("SHA-256", "sha256", 1),
    Hash("SHA-384", "sha384", 2),
    Hash("SHA-512", "sha512", 3),
    Hash("SHA-224", "sha224", 4),
    Hash("SHA-512/224", "sha512_224", 5),
    Hash("SHA-512/256", "sha512_256", 6),
    Hash("SHA3-224", "sha3_224", 7),
    Hash("SHA3-256", "sha3_256", 8),
    Hash("SHA3-384", "sha3_384", 9),
    Hash("SHA3-512", "sha3_512", 10),
    Hash("SHAKE-128", "shake_128", 11, 32),
    Hash("SHAKE-256", "shake_256", 12, 64),
)


def _plain(spelling: str) -> str:
    return re.sub("[-_/ ]", "", spelling.upper().replace("SHA2-", "SHA-"))


_BY_SPELLING = {_plain(known.name): known for known in _HASHES}


def hash_named(spelling: str) -> Hash | None:
    return _BY_SPELLING.get(_plain(spelling))
