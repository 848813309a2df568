"""Whom the server answers at all, and what a browser may do with the answer."""

import asyncio
import hmac
import re
import secrets
import time
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

IDLE_SECONDS = 12 * 3600
WRONG_PASSWORD_SECONDS = 0.5
_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
    "object-src 'none'; frame-ancestors {}"
)


class Logins:
    """The visitors who have given the password. With no password, all are let in."""

    def __init__(self, password: str | None) -> None:
        self._password, self.required = password or "", bool(password)
        self._seen: dict[str, float] = {}
        self._guessing = asyncio.Lock()

    async def enter(self, given: str) -> str | None:
        """A ticket, for the right password. Guesses wait their turn."""
        async with self._guessing:
            if not hmac.compare_digest(given.encode(errors="replace"), self._password.encode()):
                await asyncio.sleep(WRONG_PASSWORD_SECONDS)
                return None
        now, ticket = time.time(), secrets.token_hex(16)
        self._seen = {t: at for t, at in self._seen.items() if now - at < IDLE_SECONDS}
        self._seen[ticket] = now
        return ticket

    def admits(self, ticket: str) -> bool:
        if time.time() - self._seen.get(ticket, 0) < IDLE_SECONDS:
            self._seen[ticket] = time.time()
            return True
        return not self.required

    def leave(self, ticket: str) -> None:
        self._seen.pop(ticket, None)


class Guard:
    """ASGI middleware. The page's own files are public, and all else is under /api/.

    A call must have the header X-Visitor, which no other site can make a browser send. With
    `hosts`, a request must name one of them, which stops a site that points its own name at the
    loopback address. `embedded` lets a notebook show the page in a frame.
    """

    def __init__(
        self, app: ASGIApp, logins: Logins, hosts: set[str] | None, embedded: bool
    ) -> None:
        self._app, self._logins, self._hosts = app, logins, hosts
        self._policy = _POLICY.format("*" if embedded else "'self'")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = self._policy
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Cache-Control"] = "no-cache" if scope["method"] == "GET" else "no-store"
            await send(message)

        await self._route(scope["path"], Headers(scope=scope))(scope, receive, with_policy)

    def _route(self, path: str, headers: Headers) -> ASGIApp:
        call, host = path.startswith("/api/"), _name("//" + headers.get("host", ""))
        if self._hosts and host not in self._hosts and not _through_tls(headers, host, call):
            return PlainTextResponse("Open this app as localhost, or through a proxy with TLS", 400)
        if call and not re.fullmatch("[0-9a-f]{32}", headers.get("x-visitor", "")):
            return PlainTextResponse("Not a call of this app", 400)
        if call and path != "/api/login" and not self._logins.admits(headers.get("x-ticket", "")):
            return JSONResponse({"code": "login"}, 403)
        return self._app


def _through_tls(headers: Headers, host: str | None, call: bool) -> bool:
    """The server speaks plain HTTP, so a page at https://host came through its owner's proxy.

    No script can set Origin. It can set X-Forwarded-Proto, which therefore opens only the page's
    own files. Browsers send Sec-Fetch-Site to other names only over TLS.
    """
    if not call:
        return headers.get("x-forwarded-proto") == "https" or "sec-fetch-site" in headers
    origin = headers.get("origin", "")
    return bool(host) and origin.startswith("https://") and _name(origin) == host


def _name(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
