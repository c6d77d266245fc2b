"""What all checkers share: reading a `phase` event, and not checking the same thing twice."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from pkbench_worker.checkers.seeded import seeded_bytes


class WrongOutputError(Exception):
    """The binary's output is not what its request calls for; the message says what differed."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise WrongOutputError(otherwise)


def key_numbers(key: Any, *names: str) -> tuple[int, ...]:
    try:
        return tuple(int(key[name], 16) for name in names)
    except (KeyError, TypeError, ValueError):
        raise WrongOutputError(f"the key must have the hex numbers {', '.join(names)}") from None


class Checker(ABC):
    item_count: int
    phases: tuple[str, ...]

    def __init__(self) -> None:
        self._right_items: dict[tuple[str, int], bytes] = {}

    def check(self, event: Mapping[str, Any], shown: Sequence[int], keygen_seed: int | None) -> None:
        """Raises WrongOutputError unless one `phase` event is right, as far as the items in `shown` can tell."""
        phase = event["phase"]
        require(phase in self.phases, f"there is no phase {phase}")
        for index in shown:
            try:
                item = bytes.fromhex(event["items"][str(index)])
            except (KeyError, TypeError, ValueError):
                raise WrongOutputError(f"{phase}: item {index} is missing") from None
            if self._right_items.get((phase, index)) != item:
                require(self.is_right(phase, index, item), f"{phase}: item {index} differs from gmpy2's result")
                self._right_items[phase, index] = item

    @abstractmethod
    def is_right(self, phase: str, index: int, item: bytes) -> bool: ...


class CipherChecker(Checker):
    """A scheme that makes a key, encrypts the seeded message in blocks, and decrypts it again."""

    phases = ("encrypt", "decrypt")

    def __init__(self, request: Mapping[str, Any], block_bytes: int) -> None:
        super().__init__()
        self.seed: int = request["seed"]
        self.item_count = -(-request["message_length"] // block_bytes)
        self._block_bytes = block_bytes
        self._message = seeded_bytes("message", self.seed, 0, request["message_length"])
        self._message_digest = sha256(self._message).hexdigest()
        self._right_keys: dict[int, Any] = {}

    def check(self, event: Mapping[str, Any], shown: Sequence[int], keygen_seed: int | None) -> None:
        if event["phase"] == "keygen":
            self._check_keygen(event.get("key", {}), keygen_seed)
            return
        super().check(event, shown, keygen_seed)
        if event["phase"] == "decrypt":
            require(event.get("digest") == self._message_digest, "decrypt: the message did not come back")

    def _check_keygen(self, key: Any, seed: int | None) -> None:
        if seed is None:
            raise WrongOutputError("keygen: no key was asked for")
        if seed not in self._right_keys or self._right_keys[seed] != key:
            self.check_generated_key(key, seed)
            self._right_keys[seed] = key

    def is_right(self, phase: str, index: int, item: bytes) -> bool:
        block = self._message[index * self._block_bytes : (index + 1) * self._block_bytes]
        if phase == "decrypt":
            return item == block
        return self.encrypts(index, block.ljust(self._block_bytes, b"\0"), item)

    @abstractmethod
    def encrypts(self, index: int, block: bytes, ciphertext: bytes) -> bool: ...

    @abstractmethod
    def check_generated_key(self, key: Any, seed: int) -> None: ...
