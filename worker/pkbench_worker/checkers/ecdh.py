"""Diffie-Hellman on a curve: SP 800-56A's primitive, and on Curve25519 the function X25519 of RFC 7748."""

from collections.abc import Mapping, Sequence
from typing import Any

import gmpy2

from pkbench_worker.checkers.checker import Checker, key_pair, require
from pkbench_worker.checkers.curves import Curve

X25519_BASE = (9).to_bytes(32, "little")


def x25519(curve: Curve, secret: bytes, public: bytes) -> bytes:
    """X25519 for a point on the curve itself, as every right public key is. RFC 7748 also takes those of its twist."""
    p, x = curve.p, int.from_bytes(public, "little")
    square = curve.y_squared(x)
    y = gmpy2.powmod(square, (p + 3) // 8, p)  # p is 5 modulo 8, so this is the root, or that of its negative.
    if y * y % p != square:
        y = y * gmpy2.powmod(2, (p - 1) // 4, p) % p
    scalar = int.from_bytes(secret, "little") % 2**254 & ~7 | 2**254
    product = curve.multiply(scalar, (x, y))
    return int(product[0] if product else 0).to_bytes(32, "little")


def shared_secret(curve: Curve, secret: bytes, public: bytes) -> bytes:
    if curve.name == "Curve25519":
        return x25519(curve, secret, public)
    product = curve.multiply(int.from_bytes(secret), curve.from_bytes(public[1:]))
    return curve.to_bytes(product)[: curve.field_bytes]


class EcdhChecker(Checker):
    phases = randomised = ("keypair", "derive")
    most_items = 3
    faults = {"keypair": "is not a valid key pair, says gmpy2"}

    def __init__(self, request: Mapping[str, Any], curve: Curve) -> None:
        super().__init__()
        self.item_count = request["message_length"]
        self._curve = curve
        self._secret, public = key_pair(request.get("key"))
        require(self._is_key_pair(self._secret, public), "the key's point is not its secret's")

    def _is_key_pair(self, secret: bytes, public: bytes) -> bool:
        if self._curve.name == "Curve25519":
            return len(secret) == 32 and x25519(self._curve, secret, X25519_BASE) == public
        return self._curve.is_key_pair(secret, public)

    def is_right(self, phase: str, index: int, item: bytes) -> bool:
        size = len(self._secret)
        if phase == "keypair":
            return self._is_key_pair(item[:size], item[size:])
        return item == shared_secret(self._curve, self._secret, self.earlier_item("keypair", index)[size:])

    def shares_randomness(self, phase: str, first: tuple[int, bytes], second: tuple[int, bytes]) -> bool:
        return first[1] == second[1]

    def describe(self, shown: Sequence[int], *, keygen: bool = False) -> str:
        return f"{self.oracle} recomputed the public keys and shared secrets of {self.name_items(shown)}"
