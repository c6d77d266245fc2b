"""The fields of pkbench's own two JSON formats. Fields that only credit a source are ignored."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, StringConstraints, ValidationError

from pkbench.errors import BadInputError

HexNumber = Annotated[str, StringConstraints(pattern="^[0-9a-fA-F]+$", max_length=8192), AfterValidator(str.lower)]
HexBytes = Annotated[str, StringConstraints(pattern="^([0-9a-fA-F]{2})*$", max_length=8192), AfterValidator(str.lower)]


class Sourced(BaseModel):
    source: str | int = ""
    case: str | int = ""

    def label(self, place: str) -> str:
        origin = f"{self.source} {self.case}".strip()
        return f"{place} ({origin})" if origin else place


class Product(Sourced):
    """q = k p. Infinity has a null qx; without qy, only x is known."""

    curve: str
    k: HexNumber
    px: HexNumber
    py: HexNumber
    qx: HexNumber | None
    qy: HexNumber | None = None


class EcFile(BaseModel):
    vectors: list[Product]


class Primitive(BaseModel):
    m: HexNumber
    c: HexNumber


class Oaep(BaseModel):
    hash: str
    msg: HexBytes
    seed: HexBytes
    ct: HexBytes


class RsaKey(Sourced):
    n: HexNumber
    e: HexNumber
    d: HexNumber
    p: HexNumber
    q: HexNumber
    primitive: list[Primitive] = []
    oaep: list[Oaep] = []


class RsaFile(BaseModel):
    keys: list[RsaKey]


def validated(document: dict[str, Any], path: Path) -> EcFile | RsaFile:
    try:
        return EcFile.model_validate(document) if "vectors" in document else RsaFile.model_validate(document)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        reason = (
            "must be hex digits (in pairs for bytes)" if first["type"] == "string_pattern_mismatch" else first["msg"]
        )
        raise BadInputError(reason, f"{path}: {place[1:]}") from None
