"""ML-DSA (FIPS 204), pure and with an empty context."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from pkbench_worker.checkers.checker import key_pair, require
from pkbench_worker.checkers.signature import SignatureChecker

DEFAULT_PARAMETER_SET = 65


def ml_dsa(parameter_set: int) -> Any:
    """dilithium-py's scheme. It is imported here, so that a worker that never needs it does not wait for it."""
    return getattr(import_module("dilithium_py.ml_dsa"), f"ML_DSA_{parameter_set}")


class MlDsaChecker(SignatureChecker):
    oracle = "dilithium-py"
    most_items = 2

    def __init__(self, request: Mapping[str, Any]) -> None:
        super().__init__(request)
        self._scheme = ml_dsa(request.get("options", {}).get("parameter_set", DEFAULT_PARAMETER_SET))
        secret, self._public = key_pair(request.get("key"))
        require(self._public_key(secret) == self._public, "the key's public part is not its secret's")

    def _public_key(self, secret: bytes) -> bytes | None:
        try:
            return bytes(self._scheme.pk_from_sk(secret))
        except ValueError:
            return None

    def signs(self, message: bytes, signature: bytes) -> bool:
        return bool(self._scheme.verify(self._public, message, signature))
