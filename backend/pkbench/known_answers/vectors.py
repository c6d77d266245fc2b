"""What a file turns into: questions for the binary, and the answers that it must give."""

from dataclasses import dataclass, field

from pkbench.catalogue.schema import Value


@dataclass(frozen=True)
class Question:
    fields: dict[str, str]
    expected: str
    x_digits: int | None = None
    """The length of a point's x, which is all that some files and some libraries give."""

    def is_answered_by(self, answer: object) -> bool:
        if isinstance(answer, str) and self.x_digits in (len(answer), len(self.expected)):
            return answer[: self.x_digits] == self.expected[: self.x_digits]
        return answer == self.expected


@dataclass(eq=False)
class Vector:
    name: str
    questions: list[Question]
    """Empty if its curve or hash is unknown."""


@dataclass
class Suite:
    """Vectors that fit in one request: those of a curve, or of an RSA key."""

    algorithm: str
    axes: dict[str, Value]
    key: dict[str, str] | None = None
    vectors: list[Vector] = field(default_factory=list)
