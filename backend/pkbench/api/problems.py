"""Every error leaves the API in one shape: `detail` for a person, and `field` where one is to blame."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from starlette.exceptions import HTTPException

from pkbench.db import cause_of, is_outage
from pkbench.errors import BadInputError, UserError
from pkbench.redaction import redact
from pkbench.schema import Problem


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
    async def http_error(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(DBAPIError)
    @app.exception_handler(PoolTimeoutError)
    async def database_error(_: Request, error: Exception) -> Response:
        if isinstance(error, DBAPIError) and not is_outage(error):
            raise error
        return problem(503, f"the database is not available: {cause_of(error)}", headers={"Retry-After": "5"})

    @app.exception_handler(Exception)
    async def own_fault(_: Request, error: Exception) -> Response:
        return problem(500, f"pkbench failed with {type(error).__name__}; the server's log has the details")
