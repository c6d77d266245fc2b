"""Writes docs/openapi.json, from which `npm run types` in frontend/ makes the dashboard's types."""

import json
from pathlib import Path

from pkbench.api.app import describe_app

if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/openapi.json").write_text(json.dumps(describe_app().openapi(), indent=1) + "\n")
