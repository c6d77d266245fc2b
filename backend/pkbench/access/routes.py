from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from pkbench.access.callers import Caller, local_user
from pkbench.access.dependencies import COOKIE, UNKNOWN_TOKEN, Anyone, holder_of
from pkbench.access.models import Role
from pkbench.dependencies import Server, ThisServer
from pkbench.errors import UnauthorizedError
from pkbench.schema import Schema

router = APIRouter(tags=["access"])

_SIGNED_IN_S = 30 * 24 * 3600


class Credentials(BaseModel):
    token: str


class SessionOut(Schema):
    login_required: bool = Field(description="False on loopback, where everyone is an admin")
    role: Role | None
    name: str | None = Field(description="The token's")
    revoked: bool = Field(False, description="Whether the browser signed in with a token that has since been revoked")


def _describe(server: Server, caller: Caller) -> SessionOut:
    return SessionOut(login_required=server.login_required, role=caller.role, name=caller.name, revoked=caller.revoked)


@router.get("/session")
async def get_session(caller: Anyone, server: ThisServer) -> SessionOut:
    """What the caller may do."""
    return _describe(server, caller)


@router.post("/session")
def sign_in(credentials: Credentials, server: ThisServer, request: Request, response: Response) -> SessionOut:
    """Keeps a token in a cookie that scripts cannot read, and that other sites cannot make the browser send."""
    if not server.login_required:
        return _describe(server, local_user(server.settings))
    caller = holder_of(server, credentials.token)
    if caller is None:
        raise UnauthorizedError(UNKNOWN_TOKEN)
    # Behind a proxy that ends TLS, only the browser knows the scheme.
    secure = request.headers.get("origin", str(request.url)).startswith("https:")
    token = credentials.token.strip()
    response.set_cookie(COOKIE, token, _SIGNED_IN_S, path="/api", secure=secure, httponly=True, samesite="strict")
    return _describe(server, caller)


@router.delete("/session", status_code=204)
async def sign_out(response: Response) -> None:
    response.delete_cookie(COOKIE, path="/api", httponly=True, samesite="strict")
