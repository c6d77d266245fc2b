"""Ed25519, as in RFC 8032, section 5.1. Its signatures are deterministic, so they are recomputed."""

from collections.abc import Mapping
from hashlib import sha512
from typing import Any

import gmpy2

from pkbench_worker.checkers.checker import key_pair, require
from pkbench_worker.checkers.signature import SignatureChecker

P = gmpy2.mpz(2**255 - 19)
D = -121665 * gmpy2.invert(121666, P) % P
ORDER = 2**252 + 27742317777372353535851937790883648493
BASE = (15112221349535400772501151409588531511454012693041857206046113283949847762202, 4 * gmpy2.invert(5, P) % P)


def _add(first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
    (x1, y1), (x2, y2) = first, second
    product = D * x1 * x2 * y1 * y2 % P
    return (x1 * y2 + x2 * y1) * gmpy2.invert(1 + product, P) % P, (y1 * y2 + x1 * x2) * gmpy2.invert(
        1 - product, P
    ) % P


def _encoded_multiple(scalar: int) -> bytes:
    point = (0, 1)
    for bit in f"{scalar:b}":
        point = _add(point, point)
        if bit == "1":
            point = _add(point, BASE)
    x, y = point
    return int(y | (x & 1) << 255).to_bytes(32, "little")


def _hash_number(data: bytes) -> int:
    return int.from_bytes(sha512(data).digest(), "little") % ORDER


def _scalar_and_prefix(secret: bytes) -> tuple[int, bytes]:
    digest = sha512(secret).digest()
    return int.from_bytes(digest[:32], "little") % 2**254 & ~7 | 2**254, digest[32:]


def public_key(secret: bytes) -> bytes:
    return _encoded_multiple(_scalar_and_prefix(secret)[0])


def sign(secret: bytes, public: bytes, message: bytes) -> bytes:
    scalar, prefix = _scalar_and_prefix(secret)
    nonce = _hash_number(prefix + message)
    commitment = _encoded_multiple(nonce)
    response = (nonce + _hash_number(commitment + public + message) * scalar) % ORDER
    return commitment + response.to_bytes(32, "little")


class Ed25519Checker(SignatureChecker):
    randomised = ()

    def __init__(self, request: Mapping[str, Any]) -> None:
        super().__init__(request)
        self._secret, self._public = key_pair(request.get("key"))
        fits = len(self._secret) == 32 and public_key(self._secret) == self._public
        require(fits, "the key's point is not its secret's")

    def signs(self, message: bytes, signature: bytes) -> bool:
        return signature == sign(self._secret, self._public, message)
