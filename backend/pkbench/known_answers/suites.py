"""Turns files into suites. A file's format follows from its content, whatever its name."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pkbench import limits
from pkbench.catalogue.schema import Catalogue
from pkbench.documents import decode_text
from pkbench.errors import BadInputError
from pkbench.known_answers.readers.acvp import read_acvp, vector_sets
from pkbench.known_answers.readers.cavp_curves import is_cavp_for_curves, read_cavp_for_curves
from pkbench.known_answers.readers.cavp_rsa import is_cavp_for_rsa_pss, read_cavp_for_rsa_pss
from pkbench.known_answers.readers.own import OAEP_HASHES as OAEP_HASHES
from pkbench.known_answers.readers.own import read_own
from pkbench.known_answers.readers.record import NotKnownAnswersError
from pkbench.known_answers.readers.sign_input import is_sign_input, read_sign_input
from pkbench.known_answers.vectors import Suite, Vector

_HINT = (
    ". The formats are NIST CAVP response files for ECDSA, ECC CDH and RSA-PSS, NIST ACVP's internalProjection.json "
    'for ML-KEM and ML-DSA, Ed25519\'s sign.input, and JSON with "vectors" (curves) or "keys" (RSA)'
)
_JSON_START = re.compile(r"\s*(\{|\[\s*[]{[])")


def read_paths(paths: Iterable[Path], catalogue: Catalogue, pass_over: Callable[[str], None]) -> list[Suite]:
    """The suites of these files and folders. A folder's files of another kind go to `pass_over`, with the reason."""
    suites: list[Suite] = []
    for path in paths:
        suites += _read_folder(path, catalogue, pass_over) if path.is_dir() else read_suites(path, catalogue)
    return suites


def _read_folder(folder: Path, catalogue: Catalogue, pass_over: Callable[[str], None]) -> list[Suite]:
    suites: list[Suite] = []
    for path in _visible_files(folder):
        try:
            suites += read_suites(path, catalogue)
        except NotKnownAnswersError as other:
            pass_over(str(other).removesuffix(_HINT))
    if not suites:
        raise BadInputError(f"holds no file of known answers{_HINT}", str(folder))
    return suites


def _visible_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise BadInputError(f"cannot be read: {error.strerror}", error.filename)

    for parent, folders, files in folder.walk(on_error=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (parent / name for name in sorted(files) if not name.startswith(".") and (parent / name).is_file())


def read_suites(path: Path, catalogue: Catalogue) -> list[Suite]:
    text = _read_text(path)
    if _JSON_START.match(text):
        suites = _read_json(text, path, catalogue)
    elif is_sign_input(text):
        suites = _into_suites(read_sign_input(text, path))
    elif is_cavp_for_curves(text):
        suites = _into_suites(read_cavp_for_curves(text, path, catalogue))
    elif is_cavp_for_rsa_pss(text):
        suites = _into_suites(read_cavp_for_rsa_pss(text, path))
    else:
        raise _unknown(path, "is not JSON, nor text in a known format" if text.strip() else "is empty")
    if not any(suite.vectors for suite in suites):
        raise BadInputError("holds no vectors", str(path))
    return suites


def _unknown(path: Path, why: str) -> NotKnownAnswersError:
    return NotKnownAnswersError(f"{why}{_HINT}", str(path))


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.IMPORT_BYTES + 1)
    except OSError as error:
        raise BadInputError(f"cannot be read: {error.strerror}", str(path)) from None
    if len(data) > limits.IMPORT_BYTES:
        raise _unknown(path, f"is larger than {limits.IMPORT_BYTES >> 20} MiB")
    try:
        return decode_text(data)
    except BadInputError:
        raise _unknown(path, "is not JSON, nor any other text") from None


def _read_json(text: str, path: Path, catalogue: Catalogue) -> list[Suite]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"is not JSON: {error}", str(path)) from None
    if sets := vector_sets(document):
        return _into_suites(vector for vector_set in sets for vector in read_acvp(vector_set, path))
    if not isinstance(document, dict) or ("vectors" in document) == ("keys" in document):
        raise _unknown(path, 'must be an object with one of "vectors", "keys" and "testGroups"')
    return read_own(document, path, catalogue)


def _into_suites(vectors: Iterable[Vector]) -> list[Suite]:
    """Groups vectors into a suite for each algorithm that they have a question for. One with none is still counted."""
    suites: dict[object, Suite] = {}
    for vector in vectors:
        axes = dict(vector.section.axes) if vector.section else {}
        for algorithm in dict.fromkeys(question.algorithm or "" for question in vector.questions) or [""]:
            suite = suites.setdefault((algorithm, *axes.items()), Suite(algorithm, axes, every_option=False))
            suite.vectors.append(vector)
    return list(suites.values())
