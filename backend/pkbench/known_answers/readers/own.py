"""Turns a file in one of pkbench's own formats into suites, and refuses vectors that ask no valid question."""

import hashlib
from collections.abc import Mapping
from math import gcd, lcm
from pathlib import Path
from typing import Any

from pkbench.catalogue.schema import Catalogue
from pkbench.errors import BadInputError
from pkbench.known_answers.formats import EcFile, Oaep, Primitive, Product, RsaKey, validated
from pkbench.known_answers.readers.numbers import is_on_curve, padded
from pkbench.known_answers.vectors import Question, Suite, Vector

OAEP_HASHES = ("sha1", "sha224", "sha256", "sha384", "sha512")


def read_own(document: dict[str, Any], path: Path, catalogue: Catalogue) -> list[Suite]:
    file = validated(document, path)
    if isinstance(file, EcFile):
        return _curve_suites(file, path, {curve["name"]: curve for curve in catalogue.curves})
    return [_key_suite(key, key.label(f"{path}: keys[{index}]")) for index, key in enumerate(file.keys)]


def _padded(digits: str, bits: int) -> str:
    return padded(int(digits, 16), bits)


def _curve_suites(file: EcFile, path: Path, curves: Mapping[str, Mapping[str, Any]]) -> list[Suite]:
    suites: dict[str, Suite] = {}
    for index, product in enumerate(file.vectors):
        name = product.label(f"{path}: vectors[{index}] on {product.curve}")
        curve = curves.get(product.curve)
        axes = {"curve": product.curve, "key_bits": curve["bits"] if curve else 0}
        suite = suites.setdefault(product.curve, Suite("ec-multiply", axes))
        suite.vectors.append(Vector(name, [_product_question(product, curve, name)] if curve else []))
    return list(suites.values())


def _product_question(product: Product, curve: Mapping[str, Any], name: str) -> Question:
    if not is_on_curve(int(product.px, 16), int(product.py, 16), curve):
        raise BadInputError("the point (px, py) is not on the curve", name)
    fields = {"scalar": product.k, "x": product.px, "y": product.py}
    if product.qx is None:
        if product.qy is not None:
            raise BadInputError("qx is null, which means infinity, but qy is not", name)
        x = y = "ff" * ((curve["bits"] + 7) // 8)
        return Question(fields, x + y, x_digits=len(x))
    x = _padded(product.qx, curve["bits"])
    return Question(fields, x + (_padded(product.qy, curve["bits"]) if product.qy else ""), x_digits=len(x))


def _key_suite(key: RsaKey, name: str) -> Suite:
    numbers = key.model_dump(include={"n", "e", "d", "p", "q"})
    n, e, d, p, q = (int(numbers[part], 16) for part in "nedpq")
    if min(p, q) < 3 or n != p * q or n % 2 == 0 or gcd(p, q) != 1 or e * d % lcm(p - 1, q - 1) != 1:
        raise BadInputError("is no RSA key: n must be p times q, and e times d must be 1 modulo p - 1 and q - 1", name)
    vectors = [_primitive_vector(pair, n, f"{name} primitive[{index}]") for index, pair in enumerate(key.primitive)]
    vectors += [_oaep_vector(oaep, n, f"{name} oaep[{index}]") for index, oaep in enumerate(key.oaep)]
    return Suite("rsa", {"key_bits": n.bit_length()}, numbers, vectors)


def _primitive_vector(pair: Primitive, n: int, name: str) -> Vector:
    if max(int(pair.m, 16), int(pair.c, 16)) >= n:
        raise BadInputError("m and c must be below n", name)
    bits = n.bit_length()
    encrypt = Question({"encrypt": pair.m}, _padded(pair.c, bits))
    return Vector(name, [encrypt, Question({"decrypt": pair.c}, _padded(pair.m, bits))])


def _oaep_vector(oaep: Oaep, n: int, name: str) -> Vector:
    if oaep.hash not in OAEP_HASHES:
        return Vector(name, [])
    hash_bytes, bits = hashlib.new(oaep.hash).digest_size, n.bit_length()
    if len(oaep.seed) != 2 * hash_bytes:
        raise BadInputError(f"the seed must have {hash_bytes} bytes", name)
    if len(oaep.msg) // 2 + 2 * hash_bytes + 2 > (bits + 7) // 8:
        raise BadInputError("msg is too long for this key and hash", name)
    if not oaep.ct or int(oaep.ct, 16) >= n:
        raise BadInputError("ct must be a number below n", name)
    encrypt = Question({"encrypt": oaep.msg, "hash": oaep.hash, "seed": oaep.seed}, _padded(oaep.ct, bits))
    return Vector(name, [encrypt, Question({"decrypt": oaep.ct, "hash": oaep.hash}, oaep.msg)])
