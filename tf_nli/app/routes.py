"""The page's files, and the calls that it makes. The server keeps none of a visitor's work."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from tf_nli.app import downloads, reviews
from tf_nli.app.guard import Logins
from tf_nli.app.intent import understand
from tf_nli.app.problems import Json, as_problem, coded, refusal
from tf_nli.app.results import Results
from tf_nli.app.sources import Source, sent_file
from tf_nli.app.uploads import Uploads
from tf_nli.app.work import as_work, read_first_format, read_work
from tf_nli.interfaces import VectorModel

MAX_CALL_MB = 16
_HERE = Path(__file__).parent
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

PHRASES = {
    code: yaml.safe_load((_HERE / f"{code}.yaml").read_text("utf-8")) for code in ("en", "it")
}


class Routes:
    """A call is a POST to /api/NAME, of JSON or a file. A refusal is a 400 with a problem."""

    def __init__(
        self, model: VectorModel, uploads: Uploads, logins: Logins, upload_mb: int
    ) -> None:
        self._model, self._uploads, self._logins = model, uploads, logins
        self._upload_mb = upload_mb
        self._files = {
            f"/{path.name}".replace("index.html", ""): (path.read_bytes(), _TYPES[path.suffix])
            for path in (_HERE / "static").iterdir()
            if path.suffix in _TYPES
        }
        phrases = f"export default {json.dumps(PHRASES)}"
        self._files["/phrases.js"] = phrases.encode(), _TYPES[".js"]
        self._calls: dict[str, Callable[[str, Json], Any]] = {
            "hello": self._hello,
            "open": self._open,
            "progress": self._progress,
            "themes": lambda v, c: self._results(v, c).themes(c["questions"], c["count"]),
            "cards": self._cards,
            "kinds": self._kinds,
            "reviews": lambda v, c: reviews.listed(self._results(v, c), c.get("question"), c),
            "offers": lambda v, c: reviews.offered(self._results(v, c), c["question"], c["passed"]),
            "understand": self._understand,
            "validate": lambda _, c: list(as_work(c["questions"]).queries),
            "pair": lambda _, c: reviews.pair(model, c["premise"], c["hypothesis"]),
            "upgrade": lambda _, c: read_first_format(c["stored"]),
            "download": self._download,
        }
        pages = [Route(path, self._file) for path in self._files]
        self.app = Starlette(routes=[*pages, Route("/api/{name}", self._call, methods=["POST"])])

    async def _file(self, request: Request) -> Response:
        content, kind = self._files[request.scope["path"]]
        return Response(content, media_type=kind)

    async def _call(self, request: Request) -> Response:
        try:
            answer = await self._answer(request.path_params["name"], request)
            return answer if isinstance(answer, Response) else _json(answer)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            problem = as_problem(error)
            return _json(problem, {"pending": 202, "failed": 500}.get(problem["code"], 400))

    async def _answer(self, name: str, request: Request) -> Any:
        visitor = request.headers["x-visitor"]
        if name in ("upload", "load"):
            data = await _body(request, self._upload_mb)
            source = await run_in_threadpool(sent_file, request.query_params.get("name", ""), data)
            if name == "upload":
                return self._uploads.add(visitor, source)
            return await run_in_threadpool(_load, source)
        data = await _body(request, 1 if name == "login" else MAX_CALL_MB)
        try:
            call = dict(json.loads(data))
        except (ValueError, TypeError, RecursionError):
            return Response("Not a call of this app", 400)
        if name == "login":
            if ticket := await self._logins.enter(str(call.get("password"))):
                return ticket
            raise refusal("wrong-password")
        if name == "leave":
            self._uploads.forget(visitor)
            self._logins.leave(request.headers.get("x-ticket", ""))
            return None
        if name not in self._calls:
            return Response("Not found", 404)
        return await run_in_threadpool(self._calls[name], visitor, call)

    def _hello(self, visitor: str, call: Json) -> Json:
        start = self._uploads.start
        return {
            "upload_mb": self._upload_mb,
            "password": self._logins.required,
            "start": start and start.name,
        }

    def _open(self, visitor: str, call: Json) -> Json:
        upload = self._uploads.find(visitor, call["upload"])
        return upload.open(call.get("choices"), call.get("earlier", []))

    def _progress(self, visitor: str, call: Json) -> Json:
        """After a second, or as soon as more than `rows` are ready. `run` starts or stops."""
        indexing = self._uploads.find(visitor, call["upload"]).indexing(call["choices"])
        if "run" in call:
            (indexing.start if call["run"] else indexing.stop)()
        else:
            indexing.wait(call["rows"] + 1, 1)
        return indexing.progress()

    def _results(self, visitor: str, call: Json) -> Results:
        return Results(self._uploads.find(visitor, call["upload"]), call)

    def _cards(self, visitor: str, call: Json) -> Json:
        results = self._results(visitor, call)
        return {"rows": len(results.rows), "cards": list(map(results.card, call["questions"]))}

    def _kinds(self, visitor: str, call: Json) -> list[str]:
        corpus, queries = self._results(visitor, call).corpus, as_work(call["questions"]).queries
        with coded("wording-too-long"):
            return list(corpus.kinds(queries).values())

    def _understand(self, visitor: str, call: Json) -> Json:
        with coded("query-not-text"):
            return understand(call["text"], call["texts"], call["language"])

    def _download(self, visitor: str, call: Json) -> Response:
        kind, work = call["kind"], as_work(call["questions"])
        if kind in ("questions", "labels"):
            name, content = downloads.work_file(kind, work)
        else:
            step, order = (
                PHRASES[call["language"]]["how_to_check"],
                call["choices"].get("date_order"),
            )
            results = self._results(visitor, call)
            name, content = downloads.results_file(kind, work, results, step, order or None)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(content, 200, headers, "application/octet-stream")


def _load(source: Source) -> list[Json]:
    with source.path() as path:
        return read_work(path)


def _json(value: Any, status: int = 200) -> Response:
    """In ASCII, since a review can hold half a surrogate pair."""
    return Response(json.dumps(value, default=str), status, media_type="application/json")


async def _body(request: Request, megabytes: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > megabytes << 20:
            raise refusal("too-large", limit=megabytes)
    return bytes(body)
