"""Serves the built dashboard."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from pkbench import paths

_REMEDY = "`pkbench doctor` says how to build it" if paths.INSTALLED else "./run builds it"


class Dashboard(StaticFiles):
    """The dashboard routes its own pages, so every address that is no file gets index.html."""

    def __init__(self, directory: Path) -> None:
        super().__init__(directory=directory, check_dir=False)
        self._index = directory / "index.html"

    async def check_config(self) -> None:
        """The API works without a built dashboard, so a missing folder is no error."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if path.split("/")[0] == "api":
            raise HTTPException(404, "there is no such route; /docs lists them")
        if not self._index.is_file():
            raise HTTPException(404, f"the dashboard is not built; {_REMEDY}")
        # Vite names each asset after its contents.
        immutable = path.startswith("assets/")
        try:
            response = await super().get_response(path, scope)
        except HTTPException as error:
            if error.status_code != 404 or immutable:
                raise
            response = await super().get_response("index.html", scope)
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if immutable else "no-cache"
        return response
