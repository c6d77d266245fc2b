"""What the API's models share."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict


class Schema(BaseModel):
    """A model that the API returns. Fields with defaults are always present, and OpenAPI says so."""

    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


class Problem(Schema):
    """Every error's body."""

    detail: str
    field: str | None = None


_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _storable(text: str) -> str:
    if _UNSTORABLE.search(text):
        raise ValueError("must not hold NUL or an unpaired surrogate")
    return text


# Any text that PostgreSQL can hold.
Storable = AfterValidator(_storable)
Text = Annotated[str, Storable]
