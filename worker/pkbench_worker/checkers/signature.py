from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from pkbench_worker.checkers.checker import Checker
from pkbench_worker.checkers.seeded import seeded_bytes

DEFAULT_MESSAGE_BYTES = 32


class SignatureChecker(Checker):
    """A scheme that signs seeded messages with the working key, and then verifies those signatures."""

    phases = ("sign", "verify")
    randomised: tuple[str, ...] = ("sign",)
    most_items = 3

    def __init__(self, request: Mapping[str, Any]) -> None:
        super().__init__()
        self.item_count = request["message_length"]
        self.faults = {"verify": "does not accept a right signature"}
        if self.randomised:
            self.faults |= {"sign": f"is not a signature of its message, says {self.oracle}"}
        self._message_bytes: int = request.get("options", {}).get("message_bytes", DEFAULT_MESSAGE_BYTES)
        self._messages = seeded_bytes("message", request["seed"], 0, self.item_count * self._message_bytes)

    def message(self, index: int) -> bytes:
        return self._messages[index * self._message_bytes : (index + 1) * self._message_bytes]

    def is_right(self, phase: str, index: int, item: bytes) -> bool:
        return item == b"\1" if phase == "verify" else self.signs(self.message(index), item)

    @abstractmethod
    def signs(self, message: bytes, signature: bytes) -> bool: ...

    def describe(self, shown: Sequence[int], *, keygen: bool = False) -> str:
        did = "verified" if self.randomised else "recomputed"
        return f"{self.oracle} {did} the signatures of {self.name_items(shown)}"
