"""What a file turns into: questions for the binary, and the answers that it must give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pkbench.catalogue.schema import Value

ACCEPTED, REJECTED = "01", "00"
_DIGITS_SHOWN = 64


@dataclass(frozen=True)
class Question:
    fields: dict[str, Any]
    expected: str
    x_digits: int | None = None
    """The length of a point's x, which is all that some files and some libraries give."""
    algorithm: str | None = None
    """Which of a vector's suites asks it, if the vector is in several."""
    incidental: bool = False
    """A wrong answer fails the vector, but a right one is not enough to pass it: the key pair of a signature, say."""

    @property
    def subject(self) -> str:
        """The operation that the question asks for, in a word."""
        return str(
            self.fields.get("operation") or next((w for w in ("encrypt", "decrypt") if w in self.fields), "multiply")
        )

    def is_answered_by(self, answer: object) -> bool:
        if isinstance(answer, str) and self.x_digits in (len(answer), len(self.expected)):
            return answer[: self.x_digits] == self.expected[: self.x_digits]
        return answer == self.expected

    def complaint(self, answer: object) -> str:
        return f"expected {self.expected}, got {'bad padding' if answer is False else answer}"


class Operation(Question):
    """One operation of a signature or a key exchange. Its answer may be many kilobytes long."""

    def complaint(self, answer: object) -> str:
        got = "a refusal" if answer is False else str(answer)
        starts = range(0, len(self.expected), _DIGITS_SHOWN)
        start = next((start for start in starts if _excerpt(self.expected, start) != _excerpt(got, start)), 0)
        place = f", from byte {start // 2}" if start else ""
        return f"{self.subject}{place}: expected {_excerpt(self.expected, start)}, got {_excerpt(got, start)}"


class MustReject(Operation):
    """A question whose right answer is no: a verifier may reject the signature, or refuse its key."""

    def is_answered_by(self, answer: object) -> bool:
        return answer is False or answer == REJECTED


class MustAccept(Operation):
    """A question about a valid key, for which any output is right."""

    def is_answered_by(self, answer: object) -> bool:
        return isinstance(answer, str)


def _excerpt(digits: str, start: int) -> str:
    return digits[start : start + _DIGITS_SHOWN] + ("..." if len(digits) > start + _DIGITS_SHOWN else "")


@dataclass(frozen=True)
class Section:
    """The vectors of a publisher's file that share a curve, a key size or a parameter set."""

    file: str
    title: str
    axes: Mapping[str, Value] = field(default_factory=dict)


@dataclass(eq=False)
class Vector:
    name: str
    questions: list[Question]
    """Empty if the vector cannot be asked."""
    section: Section | None = None
    why_skipped: str = "no implementation has its curve, hash or key size"


@dataclass
class Suite:
    """Vectors that can share a request: those of one algorithm, and of a curve, an RSA key or a parameter set."""

    algorithm: str
    axes: dict[str, Value]
    key: dict[str, str] | None = None
    vectors: list[Vector] = field(default_factory=list)
    every_option: bool = True
    """False to try each implementation with its defaults only."""

    def questions(self, vector: Vector) -> list[Question]:
        return [question for question in vector.questions if question.algorithm in (None, self.algorithm)]
