"""Errors meant for the user. The API turns each into a status code, and the CLI into an exit code."""


class UserError(Exception):
    """Something the user can act on; the message says what."""

    status_code = 500


class BadInputError(UserError):
    status_code = 422

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.field = field


class UnauthorizedError(UserError):
    status_code = 401


class ForbiddenError(UserError):
    status_code = 403


class NotFoundError(UserError):
    status_code = 404


class ConflictError(UserError):
    status_code = 409


class TooLargeError(BadInputError):
    status_code = 413


class TooManyError(UserError):
    status_code = 429


class UnavailableError(UserError):
    status_code = 503
