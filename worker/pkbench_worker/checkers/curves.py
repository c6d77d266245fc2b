"""The affine group law, as plainly as it can be written."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import gmpy2

type Point = tuple[int, int] | None
"""An affine point, or None for infinity."""


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + a2 x^2 + a4 x + a6 modulo p, which covers both forms in the catalogue."""

    name: str
    p: int
    a2: int
    a4: int
    a6: int
    generator: Point
    order: int

    @classmethod
    def from_catalogue(cls, entry: Mapping[str, Any]) -> Self:
        def number(name: str) -> int:
            return int(entry[name], 16)

        a2, a4, a6 = (number("A"), 1, 0) if entry["form"] == "montgomery" else (0, number("a"), number("b"))
        return cls(entry["name"], gmpy2.mpz(number("p")), a2, a4, a6, (number("gx"), number("gy")), number("n"))

    @property
    def field_bytes(self) -> int:
        return (self.p.bit_length() + 7) // 8

    @property
    def scalar_bytes(self) -> int:
        return (self.order.bit_length() + 7) // 8

    def y_squared(self, x: int) -> int:
        return (x**3 + self.a2 * x**2 + self.a4 * x + self.a6) % self.p

    def contains(self, point: Point) -> bool:
        return point is None or (max(point) < self.p and point[1] ** 2 % self.p == self.y_squared(point[0]))

    def add(self, first: Point, second: Point) -> Point:
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2), p = first, second, self.p
        if x1 != x2:
            slope = (y2 - y1) * gmpy2.invert(x2 - x1, p) % p
        elif (y1 + y2) % p:
            slope = ((3 * x1 + 2 * self.a2) * x1 + self.a4) * gmpy2.invert(2 * y1, p) % p
        else:
            return None
        x3 = (slope * slope - self.a2 - x1 - x2) % p
        return x3, (slope * (x1 - x3) - y1) % p

    def multiply(self, scalar: int, point: Point) -> Point:
        product = None
        for bit in f"{scalar:b}":
            product = self.add(product, product)
            if bit == "1":
                product = self.add(product, point)
        return product

    def element_bytes(self, value: int) -> bytes:
        return int(value % self.p).to_bytes(self.field_bytes)

    def to_bytes(self, point: Point) -> bytes:
        return b"\xff" * 2 * self.field_bytes if point is None else b"".join(map(self.element_bytes, point))

    def from_bytes(self, data: bytes) -> Point:
        if data == self.to_bytes(None):
            return None
        return int.from_bytes(data[: self.field_bytes]), int.from_bytes(data[self.field_bytes :])

    def public_key(self, secret: int) -> bytes:
        """A secret's public point, uncompressed as in SEC 1."""
        return b"\4" + self.to_bytes(self.multiply(secret, self.generator))

    def is_key_pair(self, secret: bytes, public: bytes) -> bool:
        number = int.from_bytes(secret)
        return len(secret) == self.scalar_bytes and 0 < number < self.order and public == self.public_key(number)
