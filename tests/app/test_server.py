import io
import json
import re
import secrets
import sys
import types
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import openpyxl
import pandas as pd
import pytest

import tf_nli
from tests.app.visitor import DIRTY, hotel_reviews
from tf_nli.app import uploads
from tf_nli.app.routes import PHRASES
from tf_nli.app.sources import sent_file
from tf_nli.errors import UserError

QUESTION = {"name": "sporco", "query": [DIRTY], "answers": []}
PACKAGE = Path(tf_nli.__file__).parent


class Caller:
    def __init__(self, app, **headers):
        headers = {"X-Visitor": secrets.token_hex(16), **headers}
        self.http = httpx.Client(
            base_url=app.url, headers=headers, trust_env=False, verify=False, timeout=120
        )
        self.file = {"choices": {}, "language": "en"}

    def upload(self, data, name="reviews.csv"):
        data = data.to_csv(index=False).encode() if isinstance(data, pd.DataFrame) else data
        sent = self.http.post("api/upload", params={"name": name}, content=data)
        self.file["upload"] = sent.json()
        return sent

    def __call__(self, name, **body):
        while (reply := self.http.post(f"api/{name}", json=self.file | body)).status_code == 202:
            pass
        return reply


def test_ten_visitors_at_once_see_only_their_own(app):
    def visit(number):
        caller = Caller(app)
        caller.upload(hotel_reviews(3 * number, f"Persona{number}"))
        found = caller("reviews", question=QUESTION, label="entailment").json()
        assert found["total"] == number
        assert set(re.findall(r"Persona\d+", json.dumps(found))) == {f"Persona{number}"}
        return caller

    with ThreadPoolExecutor(10) as pool:
        first, second, *_ = pool.map(visit, range(1, 11))
    assert first("open", upload=second.file["upload"]).json()["code"] == "file-gone"
    second("leave")
    assert second("open").json()["code"] == "file-gone"
    assert first("open").json()["name"] == "reviews.csv"


@pytest.mark.parametrize(("limit", "value", "left"), [("MOST_FILES", 3, 3), ("MOST_BYTES", 25, 2)])
def test_the_files_in_memory_are_bounded(model, monkeypatch, limit, value, left):
    monkeypatch.setattr(uploads, limit, value)
    store, held = uploads.Uploads(model, None, None), []
    for visitor in "abcdef":
        key = store.add(visitor, sent_file("a.csv", b"text\nBello"))
        held.append(weakref.ref(store.find(visitor, key)))
    assert [bool(each()) for each in held] == [False] * (6 - left) + [True] * left


def test_the_guard(app):
    caller = Caller(app)
    assert "default-src 'self';" in caller.http.get("").headers["content-security-policy"]
    for path in ("server.py", "static/main.js", "%2e%2e/server.py", "en.yaml"):
        assert caller.http.get(path).status_code == 404
    assert caller.http.get("", headers={"Host": "other.example"}).status_code == 400
    rebound = {"Host": "other.example", "Origin": "http://other.example"}
    for headers in (
        {"X-Visitor": ""},
        rebound | {"X-Forwarded-Proto": "https"},
        rebound | {"Origin": "https://third.example"},
    ):
        assert Caller(app, **headers)("hello").status_code == 400
    assert caller.http.post("api/hello", content=b"[" * 100_000).status_code == 400
    assert caller.upload(b"a" * (2**20 + 1)).json()["code"] == "too-large"
    caller.upload(b"", "../../x.csv")
    assert caller("open").json()["problems"][0]["values"] == {"file": "_.._x.csv"}


def test_a_password_guards_every_call(serve):
    with serve(password="chiave") as app:
        caller = Caller(app)
        assert {caller(name).status_code for name in ("hello", "upload", "pair")} == {403}
        caller.http.headers["X-Ticket"] = caller("login", password="chiave").json()
        assert [caller(name).status_code for name in ("hello", "leave", "hello")] == [200, 200, 403]


def test_it_refuses_to_start_unsafely_or_on_a_taken_port(app, serve):
    with pytest.raises(UserError, match="set a --password"):
        serve(host="0.0.0.0")
    with pytest.raises(UserError, match="choose another --port"):
        serve(port=httpx.URL(app.url).port)


def test_it_starts_with_a_file_in_colab_and_beside_a_proxy(serve, monkeypatch, tmp_path):
    shown, colab = [], types.ModuleType("google.colab")
    colab.output = types.SimpleNamespace(serve_kernel_port_as_iframe=lambda p, **_: shown.append(p))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    monkeypatch.setenv("HTTP_PROXY", "not a proxy")
    hotel_reviews().to_csv(path := tmp_path / "all.csv", index=False)
    with serve(path) as app:
        assert shown == [httpx.URL(app.url).port]
        reply = Caller(app, Host="colab.example")("cards", upload="start", questions=[QUESTION])
        assert reply.json()["cards"][0]["percent"] == "33%"
        assert "frame-ancestors *" in reply.headers["content-security-policy"]


def test_what_a_workbook_hides_is_never_shown(app):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["testo", "paga"], [f"{DIRTY}. Segreto", "Segreto"], [DIRTY, "Segreto"]):
        book.active.append(row)
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["B"].hidden = True
    book.save(data)
    caller = Caller(app)
    caller.upload(data.getvalue(), "a.xlsx")
    body = {"question": QUESTION, "questions": [QUESTION], "passed": [], "kind": "csv"}
    for name in ("open", "cards", "reviews", "offers", "download"):
        reply = caller(name, **body).text
        assert "sporca" in reply
        assert "Segreto" not in reply


def test_every_phrase_and_every_error_of_a_file_has_both_languages():
    def slots(phrases):
        texts = {key: text for key, text in phrases.items() if isinstance(text, str)}
        return {key: set(re.findall(r"{\w+}", text)) for key, text in texts.items()}

    english, italian = PHRASES["en"], PHRASES["it"]
    assert slots(english) == slots(italian)
    assert slots(english["errors"]) == slots(italian["errors"])
    page = "".join(path.read_text("utf-8") for path in (PACKAGE / "app/static").iterdir())
    assert set(re.findall(r'(?:say\(|data-(?:say|label|hint)=)"(\w+)"', page)) <= set(english)
    code = "".join(
        p.read_text("utf-8") for f in ("tables", "app") for p in (PACKAGE / f).glob("*.py")
    )
    raised = set(
        re.findall(
            r'(?:(?:message|problem|"),\s+|refusal\(|coded\(|check\()"([a-z]+-[a-z-]+)"', code
        )
    )
    assert "several-sheets" in raised
    unmet = {"no-file", "is-folder", "file-twice", "unfinished-job", "file-gone", "bad-separator"}
    unmet |= {"unknown-encoding", "output-format", "sample-en", "no-folder", "output-is-input"}
    assert raised - unmet <= set(english["errors"])
