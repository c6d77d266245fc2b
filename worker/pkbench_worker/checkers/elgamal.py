from collections.abc import Mapping
from itertools import count
from typing import Any

import gmpy2

from pkbench_worker.checkers.checker import CipherChecker, key_numbers, require
from pkbench_worker.checkers.curves import Curve, Point
from pkbench_worker.checkers.seeded import seeded_below


class ElGamalChecker(CipherChecker):
    def __init__(self, request: Mapping[str, Any], curve: Curve) -> None:
        options = request.get("options", {})
        super().__init__(request, (curve.p.bit_length() - 9) // 8 if options.get("encoding") == "block" else 1)
        self._curve = curve
        self._shares_one_nonce = options.get("cipher") == "shared-point"
        _, self._public = self._valid_key(request.get("key"))

    def _valid_key(self, key: Any) -> tuple[int, Point]:
        secret, x, y = key_numbers(key, "secret", "x", "y")
        require(0 < secret < self._curve.order, "the key's secret is out of range")
        require(self._curve.multiply(secret, self._curve.generator) == (x, y), "the key's point is not its secret's")
        return secret, (x, y)

    def check_generated_key(self, key: Any, seed: int) -> None:
        secret, _ = self._valid_key(key)
        require(secret == seeded_below("secret", seed, 0, self._curve.order), "keygen: the key is not its seed's")

    def encrypts(self, index: int, block: bytes, ciphertext: bytes) -> bool:
        curve = self._curve
        nonce = seeded_below("nonce", self.seed, 0 if self._shares_one_nonce else index, curve.order)
        hint = curve.to_bytes(curve.multiply(nonce, curve.generator))
        masked = curve.from_bytes(ciphertext[len(hint) :])
        if ciphertext != hint + curve.to_bytes(masked) or not curve.contains(masked):
            return False
        # Taking the mask off, and not adding it on, needs no square root.
        message = curve.add(masked, curve.multiply(curve.order - nonce, self._public))
        x = next(x for x in count(256 * int.from_bytes(block)) if gmpy2.legendre(curve.y_squared(x), curve.p) >= 0)
        return message is not None and message[0] == x and message[1] % 2 == 0
