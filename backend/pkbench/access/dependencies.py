"""The guard of every route. A route names the role that it needs, and the OpenAPI document shows it."""

from typing import Annotated

from fastapi import Depends, Request, Security
from fastapi.concurrency import run_in_threadpool
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer, SecurityScopes

from pkbench.access import tokens
from pkbench.access.callers import Caller, local_user, time_limit_of
from pkbench.access.models import Role
from pkbench.dependencies import Server, ThisServer
from pkbench.errors import UnauthorizedError

COOKIE = "pkbench_token"
UNKNOWN_TOKEN = "this token is unknown or has been revoked"

_bearer = HTTPBearer(scheme_name="token", description="From `pkbench token create`", auto_error=False)
_cookie = APIKeyCookie(name=COOKIE, scheme_name="cookie", description="From `POST /session`", auto_error=False)


def holder_of(server: Server, secret: str) -> Caller | None:
    with server.sessions() as db:
        token = tokens.find(db, secret)
    if token is None:
        return None
    settings = server.settings
    return Caller(token.role, token.name, settings.waiting_limit, token.id, time_limit_of(token.role, settings))


async def identify(request: Request, server: ThisServer) -> Caller:
    if not server.login_required:
        return local_user(server.settings)
    bearer, cookie = await _bearer(request), await _cookie(request)
    secret = bearer.credentials if bearer else cookie
    if secret and (caller := await run_in_threadpool(holder_of, server, secret)):
        request.state.caller = caller.name  # For the log.
        return caller
    # A stale cookie is only a visitor who has been signed out.
    if bearer:
        raise UnauthorizedError(UNKNOWN_TOKEN)
    return Caller(Role.READ if server.settings.public_read else None, revoked=bool(cookie))


Anyone = Annotated[Caller, Depends(identify)]


async def authorize(
    needs: SecurityScopes,
    caller: Anyone,
    # Declared for the OpenAPI document; `identify` has read them.
    _by_bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    _by_cookie: Annotated[str | None, Depends(_cookie)],
) -> Caller:
    for role in needs.scopes:
        caller.require(Role(role))
    return caller


MAY_READ = Security(authorize, scopes=[Role.READ])
MAY_ADMINISTER = Security(authorize, scopes=[Role.ADMIN])
# First among a route's parameters, so that a refused request's body is never read.
Submitter = Annotated[Caller, Security(authorize, scopes=[Role.SUBMIT])]
