"""What all checkers share: reading a `phase` event, and not checking the same thing twice."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from pkbench.catalogue.phases import KEYGEN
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


def key_pair(key: Any) -> tuple[bytes, bytes]:
    try:
        return bytes.fromhex(key["secret"]), bytes.fromhex(key["public"])
    except (KeyError, TypeError, ValueError):
        raise WrongOutputError("the key must have the hex strings secret, public") from None


class Checker(ABC):
    item_count: int
    phases: tuple[str, ...]
    oracle = "gmpy2"
    most_items: int | None = None
    """The most items of one run that the worker should show it, where each takes milliseconds to check."""
    randomised: tuple[str, ...] = ()
    """The phases whose items may differ from run to run. One that was right before says nothing about this run."""
    faults: Mapping[str, str] = {}
    """What is wrong with an item that is not right, for the phases that are verified and not recomputed."""

    def __init__(self) -> None:
        self._right_items: dict[str, dict[int, bytes]] = {}

    def check(
        self, event: Mapping[str, Any], shown: Sequence[int], keygen_seed: int | None, *, from_library: bool = False
    ) -> None:
        """Raises WrongOutputError unless one `phase` event is right, as far as the items in `shown` can tell.

        A run's events come in order. Only a library, and none of our own implementations, may make a key that is not
        the seed's.
        """
        phase = event["phase"]
        require(phase in self.phases, f"there is no phase {phase}")
        right = self._right_items.setdefault(phase, {})
        if phase in self.randomised:
            right.clear()
        for index in shown:
            try:
                item = bytes.fromhex(event["items"][str(index)])
            except (KeyError, TypeError, ValueError):
                raise WrongOutputError(f"{phase}: item {index} is missing") from None
            if right.get(index) != item:
                fault = self.faults.get(phase, f"differs from {self.oracle}'s result")
                require(self.is_right(phase, index, item), f"{phase}: item {index} {fault}")
                self._check_fresh(phase, index, item)
                right[index] = item

    def _check_fresh(self, phase: str, index: int, item: bytes) -> None:
        if phase in self.randomised:
            for other, earlier in self._right_items[phase].items():
                repeats = self.shares_randomness(phase, (other, earlier), (index, item))
                require(not repeats, f"{phase}: item {index} repeats the random numbers of item {other}")

    @abstractmethod
    def is_right(self, phase: str, index: int, item: bytes) -> bool: ...

    def shares_randomness(self, phase: str, first: tuple[int, bytes], second: tuple[int, bytes]) -> bool:
        """Whether two right items, each given with its index, show that work was done once and used twice."""
        return False

    def earlier_item(self, phase: str, index: int) -> bytes:
        """An item of an earlier, randomised phase of the run that is being checked."""
        require(index in self._right_items.get(phase, {}), f"{phase}: item {index} is missing")
        return self._right_items[phase][index]

    def describe(self, shown: Sequence[int], *, keygen: bool = False) -> str:
        """What was checked in a run that passed, and that had a `keygen` phase or not."""
        checks = [f"{self.oracle} recomputed {self.name_items(shown)}"]
        checks += ["the whole message came back from decryption"] if "decrypt" in self.phases else []
        checks += ["the new key is valid"] if keygen else []
        return "; ".join(
            [*checks, "the whole output's digest is compared with that of every equivalent case and round"]
        )

    def name_items(self, shown: Sequence[int]) -> str:
        return f"items {', '.join(map(str, shown))} of {self.item_count}"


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

    def check(
        self, event: Mapping[str, Any], shown: Sequence[int], keygen_seed: int | None, *, from_library: bool = False
    ) -> None:
        if event["phase"] == KEYGEN.name:
            self._check_keygen(event, keygen_seed, from_library)
            return
        super().check(event, shown, keygen_seed)
        if event["phase"] == "decrypt":
            require(event.get("digest") == self._message_digest, "decrypt: the message did not come back")

    def _check_keygen(self, event: Mapping[str, Any], seed: int | None, from_library: bool) -> None:
        if seed is None:
            raise WrongOutputError("keygen: no key was asked for")
        key = event.get("key", {})
        if event.get("seeded") is False:
            require(from_library, "keygen: only a library may make a key that is not its seed's")
            self.check_random_key(key)
        elif seed not in self._right_keys or self._right_keys[seed] != key:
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

    def check_random_key(self, key: Any) -> None:
        """Checks a key that a library made from its own random numbers. By default a scheme allows none."""
        raise WrongOutputError("keygen: the key is not its seed's")
