"""ML-KEM (FIPS 203)."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from pkbench_worker.checkers.checker import Checker, key_pair, require

DEFAULT_PARAMETER_SET = 768
SHARED_BYTES = 32


def ml_kem(parameter_set: int) -> Any:
    """kyber-py's scheme. It is imported here, so that a worker that never needs it does not wait for it."""
    return getattr(import_module("kyber_py.ml_kem"), f"ML_KEM_{parameter_set}")


class MlKemChecker(Checker):
    phases = randomised = ("keypair", "encapsulate", "decapsulate")
    oracle = "kyber-py"
    most_items = 2
    faults = {
        "keypair": "is not a valid key pair, says kyber-py",
        "encapsulate": "does not decapsulate to its shared secret in kyber-py",
    }

    def __init__(self, request: Mapping[str, Any]) -> None:
        super().__init__()
        self.item_count = request["message_length"]
        self._scheme = ml_kem(request.get("options", {}).get("parameter_set", DEFAULT_PARAMETER_SET))
        self._secret, public = key_pair(request.get("key"))
        require(self._is_key_pair(self._secret, public), "the key's public part is not its secret's")

    def _is_key_pair(self, secret: bytes, public: bytes) -> bool:
        """Whether a pair passes section 7.1. A secret key ends with the public key, its hash and 32 more bytes."""
        try:
            shared, ciphertext = self._scheme.encaps(public)
        except ValueError:
            return False
        return secret[:-64].endswith(public) and self._decapsulate(secret, ciphertext) == shared

    def _decapsulate(self, secret: bytes, ciphertext: bytes) -> bytes | None:
        try:
            return bytes(self._scheme.decaps(secret, ciphertext))
        except ValueError:
            return None

    def is_right(self, phase: str, index: int, item: bytes) -> bool:
        if phase == "keypair":
            return self._is_key_pair(item[: len(self._secret)], item[len(self._secret) :])
        if phase == "encapsulate":
            return self._decapsulate(self._secret, item[:-SHARED_BYTES]) == item[-SHARED_BYTES:]
        return item == self.earlier_item("encapsulate", index)[-SHARED_BYTES:]

    def shares_randomness(self, phase: str, first: tuple[int, bytes], second: tuple[int, bytes]) -> bool:
        return first[1][-SHARED_BYTES:] == second[1][-SHARED_BYTES:]  # The end of a public key, or a shared secret.

    def describe(self, shown: Sequence[int], *, keygen: bool = False) -> str:
        return f"{self.oracle} tried the key pairs and decapsulated the ciphertexts of {self.name_items(shown)}"
