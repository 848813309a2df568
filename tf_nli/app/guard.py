"""What the server answers at all: the page, its events, uploads, and our own downloads."""

import json
import re
from pathlib import Path
from typing import Any

from starlette.datastructures import URL, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tf_nli.app.downloads import Downloads

# Gradio has many more routes, among them one that gives any uploaded file to any visitor.
_ROUTES = re.compile(
    r"/(config/?|theme\.css|favicon\.ico|manifest\.json|login/?|logout|(assets|static|svelte)/.+)?"
    r"|/gradio_api/(queue/(join|data)|heartbeat/\w+|upload|upload_progress|startup-events|app_id/?"
    r"|info/?)"
)
MAX_EVENT_BYTES = 16_000_000
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors {}"


class Guard:
    """ASGI middleware.

    With `hosts`, a request must name one of them. That stops a foreign site which points its own
    name at the loopback address. `embedded` lets a notebook show the page in a frame.
    """

    def __init__(
        self,
        app: ASGIApp,
        downloads: Downloads,
        uploads: Path,
        hosts: set[str] | None,
        embedded: bool,
    ) -> None:
        self._app, self._downloads, self._hosts = app, downloads, hosts
        self._uploads = uploads
        self._policy = _POLICY.format("*" if embedded else "'self'")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = self._policy
            await send(message)

        app = self._app if scope["type"] == "lifespan" else self._route(scope)
        await app(scope, receive, with_policy)

    def _route(self, scope: Scope) -> ASGIApp:
        path = scope["path"]
        if self._hosts and URL(scope=scope).hostname not in self._hosts:
            return PlainTextResponse("Open this app as localhost", 400)
        if scope["type"] == "http" and _ROUTES.fullmatch(path):
            return self._event if path.endswith("/join") else self._app
        if file := self._downloads.take(path.removeprefix("/download/")):
            headers = {"Content-Disposition": f'attachment; filename="{file[0]}"'}
            return Response(file[1], 200, headers, "application/octet-stream")
        return PlainTextResponse("Not found", 404)

    async def _event(self, scope: Scope, receive: Receive, send: Send) -> None:
        """An event may name only an uploaded file. Gradio would fetch a web address."""
        body = bytearray()
        try:
            async for chunk in Request(scope, receive).stream():
                body += chunk
                if len(body) > MAX_EVENT_BYTES:
                    raise ValueError("too large")
            json.loads(body, object_hook=self._check_file)
        except (ValueError, RecursionError):
            await PlainTextResponse("Not an event of this app", 400)(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, again, send)

    def _check_file(self, item: dict[str, Any]) -> dict[str, Any]:
        if "path" in item and not is_upload(item["path"], self._uploads):
            raise ValueError("not an upload")
        return item


def is_upload(name: object, uploads: Path) -> bool:
    """Gradio gives each upload a folder of its own."""
    path = Path(str(name))
    return path.is_absolute() and path.resolve().parent.parent == uploads
