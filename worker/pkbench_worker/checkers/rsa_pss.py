"""RSASSA-PSS, as in RFC 8017, sections 8.1 and 9.1, with SHA-256 throughout and a salt as long as its digest."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import gmpy2

from pkbench_worker.checkers.rsa import HASH_BYTES, PUBLIC_EXPONENT, masked, primes_of_valid_key
from pkbench_worker.checkers.signature import SignatureChecker


def pss_encode(message: bytes, salt: bytes, key_bits: int) -> int:
    bits = key_bits - 1
    digest = sha256(bytes(8) + sha256(message).digest() + salt).digest()
    block = (b"\1" + salt).rjust((bits + 7) // 8 - HASH_BYTES - 1, b"\0")
    return int.from_bytes(masked(block, digest) + digest + b"\xbc") % (1 << bits)


class RsaPssChecker(SignatureChecker):
    def __init__(self, request: Mapping[str, Any]) -> None:
        super().__init__(request)
        self._bits: int = request["key_bits"]
        p, q = primes_of_valid_key(request.get("key"), self._bits)
        self._modulus = p * q

    def signs(self, message: bytes, signature: bytes) -> bool:
        number = int.from_bytes(signature)
        if len(signature) != (self._bits + 7) // 8 or number >= self._modulus:
            return False
        encoded = int(gmpy2.powmod(number, PUBLIC_EXPONENT, self._modulus))
        # Encoding again with the salt that it holds checks every bit of the padding at once.
        data = encoded.to_bytes(len(signature))[-((self._bits + 6) // 8) : -1]
        salt = masked(data[:-HASH_BYTES], data[-HASH_BYTES:])[-HASH_BYTES:]
        return encoded == pss_encode(message, salt, self._bits)
