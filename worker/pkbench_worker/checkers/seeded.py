"""Inputs as functions of a seed, a label and an index."""

from hashlib import shake_256


def seeded_bytes(label: str, seed: int, index: int, length: int) -> bytes:
    return shake_256(f"{label}:{seed}:{index}".encode()).digest(length)


def seeded_bits(label: str, seed: int, index: int, bits: int) -> int:
    return int.from_bytes(seeded_bytes(label, seed, index, (bits + 7) // 8)) % (1 << bits)


def seeded_below(label: str, seed: int, index: int, bound: int) -> int:
    """A seeded number in [1, bound)."""
    return 1 + seeded_bits(label, seed, index, bound.bit_length() + 64) % (bound - 1)
