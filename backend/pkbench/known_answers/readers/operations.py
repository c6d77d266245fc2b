"""Questions about the operations of native/plugins/pkbench_plugin.h, as the `answer` command takes them."""

from dataclasses import dataclass
from typing import Any

from pkbench.known_answers.vectors import ACCEPTED, MustAccept, MustReject, Operation, Question

WRONG_LENGTH = "invalid by a length, which pkbench refuses before any implementation sees it"


@dataclass(frozen=True)
class Scheme:
    algorithm: str
    hash: str | None = None

    def _fields(self, operation: str, key: dict[str, bytes], inputs: list[bytes]) -> dict[str, Any]:
        fields: dict[str, Any] = {"operation": operation, "inputs": [data.hex() for data in inputs]}
        if key:
            fields["key"] = {part: data.hex() for part, data in key.items()}
        return fields | ({"hash": self.hash} if self.hash else {})

    def gives(self, operation: str, key: dict[str, bytes], inputs: list[bytes], expected: bytes) -> Question:
        return Operation(self._fields(operation, key, inputs), expected.hex(), algorithm=self.algorithm)

    def derives_key(self, seed: bytes, secret: bytes, public: bytes, *, incidental: bool = False) -> Question:
        fields = self._fields("keypair_from_seed", {}, [seed])
        return Operation(fields, (secret + public).hex(), algorithm=self.algorithm, incidental=incidental)

    def verifies(self, operation: str, key: dict[str, bytes], inputs: list[bytes], valid: bool) -> Question:
        fields = self._fields(operation, key, inputs)
        if valid:
            return Operation(fields, ACCEPTED, algorithm=self.algorithm)
        return MustReject(fields, "a rejection", algorithm=self.algorithm)

    def takes(self, operation: str, key: dict[str, bytes], inputs: list[bytes], valid: bool) -> Question:
        """Asks only whether an implementation runs the operation or refuses it."""
        kind, expected = (MustAccept, "an answer") if valid else (MustReject, "a refusal")
        return kind(self._fields(operation, key, inputs), expected, algorithm=self.algorithm)
