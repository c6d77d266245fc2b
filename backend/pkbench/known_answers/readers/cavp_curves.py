"""CAVP's files for curves: ECDSA's KeyPair, PKV, SigGen and SigVer, and the ECC CDH primitive."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pkbench.catalogue.schema import Catalogue
from pkbench.known_answers.readers.cavp import CavpSection, is_valid, read_sections
from pkbench.known_answers.readers.hashes import hash_named
from pkbench.known_answers.readers.numbers import is_on_curve, padded
from pkbench.known_answers.readers.operations import WRONG_LENGTH, Scheme
from pkbench.known_answers.readers.record import Record, SkippedError, starts_a_line
from pkbench.known_answers.vectors import Question, Section, Vector

_OTHER_NAMES = {
    "k-256": "secp256k1",
    "prime256v1": "p-256",
    **{f"secp{bits}r1": f"p-{bits}" for bits in (192, 224, 256, 384, 521)},
}
# FIPS 186-2 had no other hash, so its files name none.
_UNNAMED_HASH = "SHA-1"
_COUNTERS = {"N", "COUNT"}
_ECDH = Scheme("ecdh")
_NOT_TAKEN = "no implementation has the scheme on this curve"


def is_cavp_for_curves(text: str) -> bool:
    return starts_a_line(r"(Qx|QCAVSx)\s*=", text)


def read_cavp_for_curves(text: str, path: Path, catalogue: Catalogue) -> Iterator[Vector]:
    curves = {curve["name"].casefold(): curve for curve in catalogue.curves if curve["form"] != "montgomery"}
    for part in read_sections(text, path):
        name, _, hash_name = (word.strip() for word in part.heading.partition(","))
        curve = curves.get(_OTHER_NAMES.get(name.casefold(), name.casefold()))
        section = Section(str(path), name, {"curve": curve["name"], "key_bits": curve["bits"]} if curve else {})
        records = [record for record in part.records if record.values.keys() - _COUNTERS]
        # Going by the whole section, a vector that lost a line is an error, and not one of another kind.
        fields = {name for record in records for name in record.values}
        for record in records:
            label = f"{record.place} [{part.heading}]"
            try:
                if curve is None:
                    raise SkippedError("no implementation has the curve")
                reader = _Reader(record, curve)
                yield Vector(label, reader.questions(part, fields, hash_name or _UNNAMED_HASH), section, _NOT_TAKEN)
            except SkippedError as skipped:
                yield Vector(label, [], section, str(skipped))


@dataclass(frozen=True)
class _Reader:
    record: Record
    curve: Mapping[str, Any]

    def questions(self, section: CavpSection, fields: set[str], hash_name: str) -> list[Question]:
        if fields & {"QCAVSx", "ZIUT"}:
            return self._agreement()
        if not fields & {"Msg", "R", "S"}:
            return self._validation() if "Result" in fields else self._key_pair()
        if "SigGenComponent" in section.comments:
            raise SkippedError("the message is a digest already, and implementations do their own hashing")
        if (known := hash_named(hash_name)) is None or known.xof_bytes:
            raise SkippedError("no implementation has the hash")
        # SigGen.txt, which has the secret keys, also calls itself SigVer.
        has_verdicts = "Result" in fields or ('"SigVer"' in section.comments and "d" not in fields)
        return self._signature(Scheme("ecdsa", known.name), fields, is_valid(self.record) if has_verdicts else True)

    def _signature(self, ecdsa: Scheme, fields: set[str], valid: bool) -> list[Question]:
        message, public = self.record.data("Msg"), self._point("Qx", "Qy", valid)
        signature = self._scalar("R", valid) + self._scalar("S", valid)
        questions = []
        if valid and fields & {"d", "k"}:
            secret = self._scalar("d")
            questions.append(ecdsa.derives_key(secret, secret, public, incidental=True))
            if "k" in fields:
                key = {"secret": secret, "public": public}
                questions.append(ecdsa.gives("sign_with_nonce", key, [message, self._scalar("k")], signature))
        return [*questions, ecdsa.verifies("verify", {"public": public}, [message, signature], valid)]

    def _key_pair(self) -> list[Question]:
        secret, public = self._scalar("d"), self._point("Qx", "Qy")
        return [
            Scheme("ecdsa").derives_key(secret, secret, public),
            _ECDH.derives_key(secret, secret, public),
            self._product(secret, self._generator(), public[1:]),
        ]

    def _validation(self) -> list[Question]:
        """Asks for a key exchange with the point, where a library must validate it. The secret 1 gives its x."""
        valid = is_valid(self.record)
        point = self._point("Qx", "Qy", valid)
        key = {"secret": bytes.fromhex(padded(1, self._order_bits)), "public": self._generator()}
        if valid:
            return [_ECDH.gives("derive", key, [point], point[1 : 1 + len(point) // 2])]
        return [_ECDH.takes("derive", key, [point], valid=False)]

    def _agreement(self) -> list[Question]:
        secret, public, peer = self._scalar("dIUT"), self._point("QIUTx", "QIUTy"), self._point("QCAVSx", "QCAVSy")
        if not is_on_curve(self.record.number("QCAVSx"), self.record.number("QCAVSy"), self.curve):
            raise self.record.error("QCAVSx", "and QCAVSy are not a point of the curve")
        shared = self._sized("ZIUT", self.curve["bits"])
        return [
            _ECDH.derives_key(secret, secret, public, incidental=True),
            _ECDH.gives("derive", {"secret": secret, "public": public}, [peer], shared),
            self._product(secret, self._generator(), public[1:], incidental=True),
            self._product(secret, peer, shared),
        ]

    def _product(self, scalar: bytes, base: bytes, expected: bytes, *, incidental: bool = False) -> Question:
        """A scalar multiplication as a question for `ec-multiply`, which has more curves and implementations."""
        digits = len(base) - 1
        fields = {"scalar": scalar.hex(), "x": base[1:].hex()[:digits], "y": base[1:].hex()[digits:]}
        return Question(fields, expected.hex(), x_digits=digits, algorithm="ec-multiply", incidental=incidental)

    @property
    def _order_bits(self) -> int:
        return int(self.curve["n"], 16).bit_length()

    def _generator(self) -> bytes:
        return bytes.fromhex("04" + "".join(padded(int(self.curve[c], 16), self.curve["bits"]) for c in ("gx", "gy")))

    def _point(self, x: str, y: str, valid: bool = True) -> bytes:
        return b"\4" + self._sized(x, self.curve["bits"], valid) + self._sized(y, self.curve["bits"], valid)

    def _scalar(self, name: str, valid: bool = True) -> bytes:
        return self._sized(name, self._order_bits, valid)

    def _sized(self, name: str, bits: int, valid: bool = True) -> bytes:
        try:
            return self.record.number(name).to_bytes((bits + 7) // 8)
        except OverflowError:
            if valid:
                raise self.record.error(name, f"is too large for {self.curve['name']}") from None
            raise SkippedError(WRONG_LENGTH) from None
