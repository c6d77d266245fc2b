"""Checks on every request, before any route sees it."""

import re
from collections.abc import Collection, Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pkbench import limits
from pkbench.api.problems import problem


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class OwnSiteOnly:
    """Keeps other sites' pages from acting for a visitor, who needs no login on loopback and has a cookie elsewhere.

    `Host` stops a name that was made to resolve to loopback, and `Origin` a form or script that posts here.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], public_url: str | None = None) -> None:
        self._app = app
        self._hosts = {host.lower() for host in hosts}
        # A proxy may send its own Host, or one without the port. A browser leaves a scheme's usual port out.
        self._public_origin = public_url and re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", public_url.lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            host, origin = headers.get("host", "").lower(), headers.get("origin")
            own_origins = f"http://{host}", f"https://{host}", self._public_origin
            if not ((name := _name_in(host)) and (name in self._hosts or is_loopback(name))):
                app = problem(400, "this server does not answer to that Host; add it to PKBENCH_ALLOWED_HOSTS")
            elif origin is not None and origin.lower() not in own_origins:
                app = problem(403, "requests from another Origin are refused; behind a proxy, set PKBENCH_PUBLIC_URL")
        await app(scope, receive, send)


def _name_in(host: str) -> str | None:
    try:
        return None if "@" in host or "/" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


class BodyLimit:
    """Refuses a large body by its declared length, or else as soon as too much of it has arrived.

    FastAPI's own `max_body_size` answers in plain text, and does not name the limit.
    """

    def __init__(self, app: ASGIApp, larger: Mapping[str, int]) -> None:
        self._app = app
        self._larger = larger

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = self._larger.get(scope["path"], limits.BODY_BYTES)
        refusal = f"the body is larger than the limit of {limit} bytes"
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return await problem(413, refusal)(scope, receive, send)
        received = 0

        async def counting_receive() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, refusal)
            return message

        return await self._app(scope, counting_receive, send)
