"""Every error leaves the API in one shape: `detail` for a person, and `field` where one is to blame."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import compile_path

from pkbench.db import cause_of, is_outage
from pkbench.errors import BadInputError, UserError
from pkbench.redaction import redact
from pkbench.schema import Problem

# By reference, since FastAPI would give a model the media type of each route's good answer, such as CSV.
_AS_JSON = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "Refused; `detail` says why", **_AS_JSON},
    503: {"description": "The database or a worker is missing", **_AS_JSON},
}


def problem(status: int, detail: str, field: str | None = None, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote input that is not valid Unicode.
    body = Problem(detail=redact(detail).encode(errors="replace").decode(), field=field).model_dump_json()
    return Response(body, status, headers, media_type="application/json")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(UserError)
    async def user_error(_: Request, error: UserError) -> Response:
        field = error.field if isinstance(error, BadInputError) else None
        challenge = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else None
        return problem(error.status_code, str(error), field, challenge)

    @app.exception_handler(RequestValidationError)
    async def invalid_request(_: Request, invalid: RequestValidationError) -> Response:
        error = invalid.errors()[0]
        field = ".".join(part for part in error["loc"][1:] if isinstance(part, str)) or error["loc"][0]
        field = field.encode(errors="replace").decode()
        return problem(422, f"{field}: {error['msg']}", field)

    @app.exception_handler(HTTPException)
    async def http_error(request: Request, error: HTTPException) -> Response:
        headers = error.headers
        if error.status_code == 405 and headers:
            # Starlette names only the methods of the first route with this path.
            headers = {"Allow": ", ".join(_methods_for(request)) or headers["Allow"]}
        return problem(error.status_code, error.detail, headers=headers)

    @app.exception_handler(ClientDisconnect)
    async def abandoned(_: Request, __: ClientDisconnect) -> Response:
        return problem(400, "the connection was closed before the whole body had arrived")

    @app.exception_handler(DBAPIError)
    @app.exception_handler(PoolTimeoutError)
    async def database_error(_: Request, error: Exception) -> Response:
        if isinstance(error, DBAPIError) and not is_outage(error):
            raise error
        return problem(503, f"the database is not available: {cause_of(error)}", headers={"Retry-After": "5"})

    @app.exception_handler(Exception)
    async def own_fault(_: Request, error: Exception) -> Response:
        return problem(500, f"pkbench failed with {type(error).__name__}; the server's log has the details")


def _methods_for(request: Request) -> list[str]:
    routes = request.app.openapi()["paths"]
    matching = (template for template in routes if compile_path(template)[0].match(request.url.path))
    return [method.upper() for method in routes.get(next(matching, None), [])]
