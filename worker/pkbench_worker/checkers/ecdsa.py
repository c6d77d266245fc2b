"""ECDSA, as in FIPS 186-5, section 6.4."""

import hashlib
from collections.abc import Mapping
from typing import Any

import gmpy2

from pkbench_worker.checkers.checker import key_pair, require
from pkbench_worker.checkers.curves import Curve, Point
from pkbench_worker.checkers.signature import SignatureChecker

HASHES = {"P-256": "sha256", "secp256k1": "sha256", "P-384": "sha384", "P-521": "sha512"}


def digest_number(curve: Curve, digest: bytes) -> int:
    """The digest's leftmost bits, as many as the order has."""
    return int.from_bytes(digest) >> max(0, 8 * len(digest) - curve.order.bit_length())


def verifies(curve: Curve, public: Point, digest: bytes, signature: bytes) -> bool:
    n, size = curve.order, curve.scalar_bytes
    r, s = int.from_bytes(signature[:size]), int.from_bytes(signature[size:])
    if len(signature) != 2 * size or not (0 < r < n and 0 < s < n):
        return False
    inverse = gmpy2.invert(s, n)
    u, v = digest_number(curve, digest) * inverse % n, r * inverse % n
    point = curve.add(curve.multiply(u, curve.generator), curve.multiply(v, public))
    return point is not None and point[0] % n == r


class EcdsaChecker(SignatureChecker):
    def __init__(self, request: Mapping[str, Any], curve: Curve) -> None:
        super().__init__(request)
        secret, public = key_pair(request.get("key"))
        require(curve.is_key_pair(secret, public), "the key's point is not its secret's")
        self._curve = curve
        self._public = curve.from_bytes(public[1:])

    def signs(self, message: bytes, signature: bytes) -> bool:
        return verifies(self._curve, self._public, hashlib.new(HASHES[self._curve.name], message).digest(), signature)

    def shares_randomness(self, phase: str, first: tuple[int, bytes], second: tuple[int, bytes]) -> bool:
        # A nonce that is derived from the message, as in RFC 6979, rightly comes again with it.
        size = self._curve.scalar_bytes
        return first[1][:size] == second[1][:size] and self.message(first[0]) != self.message(second[0])
