"""Small files in the publishers' formats, whose answers the Python oracles work out here."""

import hashlib
import json
from functools import cache

from dilithium_py.ml_dsa import HASH_ML_DSA_44_WITH_SHA512

from pkbench_worker.checkers import ecdh, ecdsa, ed25519
from pkbench_worker.checkers.curves import Curve
from pkbench_worker.checkers.ml_dsa import ml_dsa
from pkbench_worker.checkers.ml_kem import ml_kem
from pkbench_worker.checkers.rsa_pss import pss_encode
from pkbench_worker.checkers.seeded import seeded_below, seeded_bytes
from tests.native.binary import catalogue, working_key

CURVES = {entry["name"]: Curve.from_catalogue(entry) for entry in catalogue()["curves"]}


def some_bytes(label, length=32):
    return seeded_bytes(label, 0, 0, length)


def paragraphs(heading, *records):
    """Numbers are not padded, as in NIST's files for P-521."""

    def spelled(value):
        return value if isinstance(value, str) else value.hex() if isinstance(value, bytes) else f"{value:x}"

    blocks = ("".join(f"{name} = {spelled(value)}\n" for name, value in record.items()) for record in records)
    return "\n".join([f"[{heading}]\n", *blocks, ""])


def key_pair(curve, label="key"):
    secret = seeded_below(label, 0, 0, curve.order)
    x, y = curve.multiply(secret, curve.generator)
    return {"d": secret, "Qx": x, "Qy": y}


def signed(curve, hash_name, message=b"a message"):
    key, (k, x, _) = key_pair(curve), key_pair(curve, "nonce").values()
    number, n = ecdsa.digest_number(curve, hashlib.new(hash_name, message).digest()), curve.order
    return {"Msg": message, **key, "k": k, "R": x % n, "S": (number + x * key["d"]) * pow(k, -1, n) % n}


def without(record, *names):
    return {name: value for name, value in record.items() if name not in names}


def key_pairs():
    sections = (paragraphs(name, key_pair(CURVES[name])) for name in ("P-192", "P-521"))
    return "".join(sections).replace("]\n", "]\n\n[B.4.2 Key Pair Generation by Testing Candidates]\nN = 1\n")


def public_key_validation():
    point = without(key_pair(CURVES["P-256"]), "d")
    off_curve = point | {"Qy": point["Qy"] ^ 1, "Result": "F (2 - Point not on curve)"}
    return paragraphs("P-256", off_curve, point | {"Result": "P (0 )"})


def signature_generation():
    return (
        '#  CAVS 11.2\n#  "SigVer" information for "ecdsa_values"\n\n'
        + paragraphs("P-384", signed(CURVES["P-384"], "sha1"))
        + paragraphs("K-256,SHA-512", without(signed(CURVES["secp256k1"], "sha512"), "k"))
        + paragraphs("P-256,SHA-512224", signed(CURVES["P-256"], "sha512_224", b""))
        + paragraphs("P-521,SHA-512", signed(CURVES["P-521"], "sha512"))
    )


def signature_verification():
    right = without(signed(CURVES["P-256"], "sha256"), "d", "k")
    changes = [{"Msg": b"another"}, {"R": 0}, {"S": CURVES["P-256"].order}, {"Qx": right["Qx"] ^ 1}]
    wrong = (right | change | {"Result": "F (changed)"} for change in changes)
    return paragraphs("P-256,SHA-256", *wrong, right | {"Result": "P (0 )"})


def key_agreement():
    def record(curve):
        ours, theirs = key_pair(curve), key_pair(curve, "peer")
        shared = ecdh.shared_secret(curve, ours["d"].to_bytes(curve.scalar_bytes), curve.public_key(theirs["d"]))
        return {"COUNT": "0", "QCAVSx": theirs["Qx"], "QCAVSy": theirs["Qy"], "dIUT": ours["d"]} | {
            "QIUTx": ours["Qx"],
            "QIUTy": f"0000{ours['Qy']:x}",
            "ZIUT": shared,
        }

    return "".join(paragraphs(name, record(CURVES[name])) for name in ("P-224", "P-384"))


def rsa_pss():
    key, salt = {name: int(digits, 16) for name, digits in working_key("rsa", None, 2048, 7).items()}, some_bytes("s")
    signature = pow(pss_encode(b"a message", salt, 2048), key["d"], key["n"])
    right = {"SHAAlg": "SHA256", "e": key["e"], "Msg": b"a message", "S": signature, "SaltVal": salt}
    records = [{"n": key["n"]}, right | {"e": 3, "Result": "F (2 - e changed)"}, right | {"Result": "P"}]
    return '# "SigVer PKCS#1 RSASSA-PSS" information\n\n' + paragraphs("mod = 2048", *records)


def sign_input():
    def line(seed, message):
        public = ed25519.public_key(seed)
        return "".join(
            f"{part.hex()}:" for part in (seed + public, public, message, ed25519.sign(seed, public, message) + message)
        )

    return f"{line(some_bytes('a'), b'')}\n{line(some_bytes('b'), some_bytes('m', 300))}\n"


def vector_set(algorithm, mode, parameter_set, *groups):
    """Each group is its own fields, and then those of each test."""
    test_groups = [
        {"parameterSet": f"{algorithm}-{parameter_set}", **group, "tests": [{"tcId": 7} | test for test in tests]}
        for group, *tests in groups
    ]
    document = {"vsId": 1, "algorithm": algorithm, "mode": mode, "testGroups": test_groups}
    return json.dumps(document, indent=1, default=lambda data: data.hex().upper())


def ml_kem_key_generation():
    d, z = some_bytes("d"), some_bytes("z")
    ek, dk = ml_kem(1024).key_derive(d + z)
    return vector_set("ML-KEM", "keyGen", 1024, ({}, {"d": d, "z": z, "ek": ek, "dk": dk}))


def ml_kem_key_use():
    scheme, seed, m = ml_kem(768), some_bytes("seed", 64), some_bytes("m")
    ek, dk = scheme.key_derive(seed)
    k, c = scheme._encaps_internal(ek, m)
    spoilt = {"c": c[::-1], "k": scheme.decaps(dk, c[::-1])}
    groups = [
        ({"function": "encapsulationKeyCheck"}, {"ek": ek, "testPassed": True}),
        ({"function": "encapsulationKeyCheck"}, {"ek": b"\xff\xff" + ek[2:], "testPassed": False}),
        ({"function": "decapsulationKeyCheck"}, {"dk": dk, "testPassed": True}),
        ({"function": "decapsulationKeyCheck"}, {"dk": dk[:-64] + bytes(32) + dk[-32:], "testPassed": False}),
        ({"function": "decapsulation", "dk": dk}, {"c": c, "k": k}, spoilt),
        ({"function": "decapsulation", "keyFormat": "seed"}, {"seed": seed, "c": c, "k": k}),
        ({"function": "encapsulation"}, {"ek": ek, "dk": dk, "m": m, "c": c, "k": k}),
    ]
    return f'[{{"acvVersion": "1.0"}}, {vector_set("ML-KEM", "encapDecap", 768, *groups)}]'


def ml_dsa_key_generation():
    pk, sk = ml_dsa(87).key_derive(some_bytes("xi"))
    return vector_set("ML-DSA", "keyGen", 87, ({}, {"seed": some_bytes("xi"), "pk": pk, "sk": sk}))


@cache
def _ml_dsa_signatures():
    """The key, and a group and a test for each way of signing, all deterministic but the first."""
    scheme, message, rnd, mu = ml_dsa(44), some_bytes("message", 100), some_bytes("rnd"), some_bytes("mu", 64)
    pk, sk = scheme.key_derive(some_bytes("xi"))
    pure = {"signatureInterface": "external", "preHash": "pure", "deterministic": True}
    ways = [
        ({"deterministic": False}, {"message": message, "rnd": rnd}, scheme._sign_internal(sk, message, rnd)),
        (
            {"signatureInterface": "internal", "externalMu": True, "preHash": "none", "deterministic": True},
            {"mu": mu},
            scheme.sign_external_mu(sk, mu, deterministic=True),
        ),
        (
            pure | {"preHash": "preHash"},
            {"message": message, "context": b"c", "hashAlg": "SHA2-512"},
            HASH_ML_DSA_44_WITH_SHA512.sign(sk, message, b"c", deterministic=True),
        ),
        (pure, {"message": message, "context": b"c"}, scheme.sign(sk, message, b"c", deterministic=True)),
        (pure, {"message": message, "context": b"", "hashAlg": "none"}, scheme.sign(sk, message, deterministic=True)),
    ]
    return pk, sk, [(group, test | {"signature": signature}) for group, test, signature in ways]


def ml_dsa_signing():
    pk, sk, ways = _ml_dsa_signatures()
    keys = [{"sk": sk}, {"seed": some_bytes("xi")}, *[{"sk": sk, "pk": pk}] * 3]
    return vector_set("ML-DSA", "sigGen", 44, *((g, key | test) for (g, test), key in zip(ways, keys, strict=True)))


def ml_dsa_verification():
    pk, _, ways = _ml_dsa_signatures()
    groups = (
        (
            group | {"pk": pk},
            test | {"signature": test["signature"][::-1], "testPassed": False},
            test | {"testPassed": True},
        )
        for group, test in ways
    )
    return vector_set("ML-DSA", "sigVer", 44, *groups)


# Each file's maker and number of vectors, and the fields of its last vector in which a changed digit must fail it.
_FILES = {
    key_pairs: (2, ["d", "Qx", "Qy"]),
    public_key_validation: (2, ["Qx", "Qy"]),
    signature_generation: (4, ["Msg", "d", "Qy", "k", "R", "S"]),
    signature_verification: (5, ["Msg", "Qx", "S"]),
    key_agreement: (2, ["dIUT", "QIUTy", "ZIUT"]),
    rsa_pss: (2, ["Msg", "S"]),
    sign_input: (2, []),
    ml_kem_key_generation: (1, ["d", "z", "ek", "dk"]),
    ml_kem_key_use: (8, ["ek", "m", "c", "k"]),
    ml_dsa_key_generation: (1, ["seed", "pk", "sk"]),
    ml_dsa_signing: (5, ["message", "pk", "signature"]),
    ml_dsa_verification: (10, ["message", "signature"]),
}
VECTOR_COUNTS = {make.__name__: count for make, (count, _) in _FILES.items()}
CHECKED_FIELDS = {make.__name__: fields for make, (_, fields) in _FILES.items()}


@cache
def text_of(name):
    return next(make for make in _FILES if make.__name__ == name)()
