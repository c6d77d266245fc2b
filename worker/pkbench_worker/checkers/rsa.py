from collections.abc import Mapping
from hashlib import sha256
from math import lcm
from typing import Any

import gmpy2

from pkbench_worker.checkers.checker import CipherChecker, key_numbers, require
from pkbench_worker.checkers.seeded import seeded_bits, seeded_bytes

PUBLIC_EXPONENT = 65537
HASH_BYTES = 32
# Primes of 4096 bits are 2839 apart on average, so a search does not get this far.
LONGEST_PRIME_SEARCH = 1 << 20


def masked(data: bytes, seed: bytes) -> bytes:
    """The data, exclusive-or MGF1 of the seed."""
    mask = b"".join(sha256(seed + i.to_bytes(4)).digest() for i in range(len(data) // HASH_BYTES + 1))
    return (int.from_bytes(data) ^ int.from_bytes(mask[: len(data)])).to_bytes(len(data))


def oaep_encode(full_block: bytes, seed: bytes) -> bytes:
    """RFC 8017, section 7.1.1, for a message of the greatest length."""
    data = masked(sha256().digest() + b"\1" + full_block, seed)
    return b"\0" + masked(seed, data) + data


def primes_of_valid_key(key: Any, bits: int) -> tuple[int, int]:
    n, e, d, p, q = key_numbers(key, "n", "e", "d", "p", "q")
    require(n.bit_length() == bits, f"the key has {n.bit_length()} bits, not {bits}")
    require(n == p * q and p != q, "the key's modulus is not the product of its two primes")
    require(all(f > 2 and gmpy2.is_strong_prp(f, 2) for f in (p, q)), "a factor of the key is not prime")
    require(e == PUBLIC_EXPONENT and e * d % lcm(p - 1, q - 1) == 1, "the key's exponents do not fit")
    return p, q


class RsaChecker(CipherChecker):
    def __init__(self, request: Mapping[str, Any]) -> None:
        self._bits: int = request["key_bits"]
        self._bytes = (self._bits + 7) // 8
        self._padded = request.get("options", {}).get("encoding") == "block"
        super().__init__(request, self._bytes - 2 * HASH_BYTES - 2 if self._padded else 1)
        p, q = primes_of_valid_key(request.get("key"), self._bits)
        self._modulus = p * q

    def check_random_key(self, key: Any) -> None:
        p, q = primes_of_valid_key(key, self._bits)
        require(p * q != self._modulus, "keygen: the key is the working key, and not a new one")

    def check_generated_key(self, key: Any, seed: int) -> None:
        # Repeating the search would cost as much as the phase did; seeing where it started is free.
        sizes = (self._bits - self._bits // 2, self._bits // 2)
        for index, (prime, bits) in enumerate(zip(primes_of_valid_key(key, self._bits), sizes, strict=True)):
            start = seeded_bits("prime", seed, index, bits) | 3 << (bits - 2)
            require(0 < prime - start < LONGEST_PRIME_SEARCH, "keygen: the key is not its seed's")

    def encrypts(self, index: int, block: bytes, ciphertext: bytes) -> bool:
        if self._padded:
            block = oaep_encode(block, seeded_bytes("oaep", self.seed, index, HASH_BYTES))
        expected = gmpy2.powmod(int.from_bytes(block), PUBLIC_EXPONENT, self._modulus)
        return ciphertext == int(expected).to_bytes(self._bytes)
