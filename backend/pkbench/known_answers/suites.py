"""Turns a file into suites. Its format follows from its content, whatever its name."""

import json
from pathlib import Path

from pkbench.catalogue.schema import Catalogue
from pkbench.errors import BadInputError
from pkbench.known_answers.readers.own import read_own
from pkbench.known_answers.vectors import Suite


def read_suites(path: Path, catalogue: Catalogue) -> list[Suite]:
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInputError(f"cannot be read: {error.strerror}", str(path)) from None
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"is not JSON: {error}", str(path)) from None
    if not isinstance(document, dict) or ("vectors" in document) == ("keys" in document):
        raise BadInputError('must be an object with either "vectors" (curves) or "keys" (RSA)', str(path))
    suites = read_own(document, path, catalogue)
    if not any(suite.vectors for suite in suites):
        raise BadInputError("holds no vectors", str(path))
    return suites
