"""Who a request comes from, and what that allows."""

from dataclasses import dataclass, replace

from pkbench.access.models import Role
from pkbench.errors import ForbiddenError, UnauthorizedError
from pkbench.settings import Settings


@dataclass(frozen=True)
class Caller:
    # None if it may do nothing but sign in.
    role: Role | None
    # The token's, if it showed one.
    name: str | None = None
    waiting_limit: int | None = None
    token_id: int | None = None
    # For each of its experiments.
    time_limit_s: float | None = None
    # Whether its cookie holds a token that no longer exists.
    revoked: bool = False

    def require(self, role: Role) -> None:
        if self.role and self.role.includes(role):
            return
        if self.revoked:
            raise UnauthorizedError("the token that you signed in with has been revoked; sign in with another")
        if self.name is None:
            raise UnauthorizedError("this needs a token: sign in, set PKBENCH_TOKEN, or send it as a bearer token")
        raise ForbiddenError(f"this needs the role {role}, and the token {self.name!r} has {self.role}")

    def require_owner(self, owner: str | None) -> None:
        if self.role is not Role.ADMIN and owner != self.name:
            raise ForbiddenError("only the token that submitted this experiment, or an admin, may change it")


LOCAL_USER = Caller(Role.ADMIN)


def time_limit_of(role: Role, settings: Settings) -> float | None:
    return {Role.SUBMIT: settings.submit_time_limit_seconds, Role.ADMIN: settings.admin_time_limit_seconds}.get(role)


def local_user(settings: Settings) -> Caller:
    """Whoever reaches a server that listens only on loopback."""
    return replace(LOCAL_USER, time_limit_s=time_limit_of(Role.ADMIN, settings))
