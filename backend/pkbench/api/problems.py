"""Every error leaves the API in one shape: `detail` for a person, and `field` where one is to blame."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from pkbench.errors import BadInputError, UserError
from pkbench.schema import Problem


def problem(status: int, detail: str, field: str | None = None, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote input that is not valid Unicode.
    body = Problem(detail=detail.encode(errors="replace").decode(), field=field).model_dump_json()
    return Response(body, status, headers, media_type="application/json")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(UserError)
    async def user_error(_: Request, error: UserError) -> Response:
        return problem(error.status_code, str(error), error.field if isinstance(error, BadInputError) else None)

    @app.exception_handler(RequestValidationError)
    async def invalid_request(_: Request, invalid: RequestValidationError) -> Response:
        error = invalid.errors()[0]
        field = ".".join(part for part in error["loc"][1:] if isinstance(part, str)) or error["loc"][0]
        field = field.encode(errors="replace").decode()
        return problem(422, f"{field}: {error['msg']}", field)

    @app.exception_handler(HTTPException)
    async def http_error(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(OperationalError)
    async def database_error(_: Request, error: OperationalError) -> Response:
        return problem(503, f"the database is not available: {str(error.orig).splitlines()[0]}")
