"""Checks the binary's output with oracles that share no code with it. See docs/algorithms.md for what is computed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pkbench_worker.checkers.checker import Checker, WrongOutputError
from pkbench_worker.checkers.curves import Curve
from pkbench_worker.checkers.ecdh import EcdhChecker
from pkbench_worker.checkers.ecdsa import EcdsaChecker
from pkbench_worker.checkers.ed25519 import Ed25519Checker
from pkbench_worker.checkers.elgamal import ElGamalChecker
from pkbench_worker.checkers.ml_dsa import MlDsaChecker
from pkbench_worker.checkers.ml_kem import MlKemChecker
from pkbench_worker.checkers.multiply import MultiplyChecker
from pkbench_worker.checkers.rsa import RsaChecker
from pkbench_worker.checkers.rsa_pss import RsaPssChecker

__all__ = ["Checker", "WrongOutputError", "checker_for"]


def checker_for(request: Mapping[str, Any], curves: Sequence[Mapping[str, Any]]) -> Checker:
    """The checker of a full `run` request and of every case equivalent to it. Raises if the key is not valid."""

    def curve() -> Curve:
        return next(Curve.from_catalogue(entry) for entry in curves if entry["name"] == request["curve"])

    makers: dict[str, Callable[[], Checker]] = {
        "ec-elgamal": lambda: ElGamalChecker(request, curve()),
        "ec-multiply": lambda: MultiplyChecker(request, curve()),
        "ecdh": lambda: EcdhChecker(request, curve()),
        "ecdsa": lambda: EcdsaChecker(request, curve()),
        "ed25519": lambda: Ed25519Checker(request),
        "ml-dsa": lambda: MlDsaChecker(request),
        "ml-kem": lambda: MlKemChecker(request),
        "rsa": lambda: RsaChecker(request),
        "rsa-pss": lambda: RsaPssChecker(request),
    }
    if request["algorithm"] not in makers:
        raise WrongOutputError(f"this worker has no checker for {request['algorithm']}")
    return makers[request["algorithm"]]()
