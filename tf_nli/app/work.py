"""A visitor's questions and answers, between the page's JSON and the package's own forms.

A question is {"name", "query", "kind", "answers": [[text, match, draw], ...]}.
"""

import base64
import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tf_nli.analysis.summary import Kind
from tf_nli.analysis.themes.files import read_kinds
from tf_nli.app.problems import Json, coded, refusal
from tf_nli.errors import UserError
from tf_nli.questions import labels
from tf_nli.questions.combinations import as_data
from tf_nli.questions.files import read_queries
from tf_nli.questions.labels import Answered
from tf_nli.questions.queries import Queries, collect, tidy
from tf_nli.tables import Table
from tf_nli.tables.names import name_key

MAX_QUESTIONS = 200


@dataclass(frozen=True)
class Work:
    queries: Queries
    labels: dict[str, Answered]
    kinds: dict[str, Kind]


def as_work(questions: list[Json]) -> Work:
    if len(questions) > MAX_QUESTIONS:
        raise refusal("too-many-queries", limit=MAX_QUESTIONS)
    named = {tidy(question["name"]): question for question in questions}
    with coded("query-not-text"):
        queries = collect((question["name"], _query(question["query"])) for question in questions)
    answers = {
        name: Answered({t: bool(m) for t, m, _ in rows}, {t: draw for t, _, draw in rows if draw})
        for name, question in named.items()
        if (rows := question.get("answers"))
    }
    kinds = {name: q["kind"] for name, q in named.items() if q.get("kind") in get_args(Kind)}
    return Work(queries, answers, kinds)


def _query(data: Any) -> Any:
    """The page always gives a name, so wordings under one such as "all" are no combination."""
    plain = isinstance(data, list) and all(isinstance(item, str) for item in data)
    return tuple(data) if plain else data


def read_work(path: Path) -> list[Json]:
    """From a file of queries, or of answers. The latter says nothing of wordings."""
    if (table := _answers_table(path)) is None:
        with coded("not-work", file=path.name):
            queries, kinds = read_queries(path), read_kinds(path)
        if len(queries) > MAX_QUESTIONS:
            raise refusal("too-many-queries", limit=MAX_QUESTIONS)
        return [
            {"name": name, "query": as_data(query), "kind": kinds.get(name), "answers": []}
            for name, query in queries.items()
        ]
    with coded("bad-answers", file=path.name):
        given = labels.as_labels(path, {row.query for row in labels.read_rows(table, ())})
    return [
        {"name": name, "answers": [[t, m, labels.draws_of(a).get(t, "")] for t, m in a.items()]}
        for name, a in given.items()
    ]


def _answers_table(path: Path) -> Table | None:
    if path.suffix.lower() not in (".yaml", ".yml", ".txt"):
        with suppress(UserError):
            table = labels.as_table(path)
            if {name_key(str(name)) for name in table.frame} & set(labels.COLUMNS["match"]):
                return table
    return None


def read_first_format(stored: str) -> Json:
    """What 0.1.0 kept in the browser. Answers to a question that was removed come too."""
    try:
        kept = json.loads(_decrypt(stored))
        found = {name: {"query": wordings} for name, wordings in kept["questions"]}
        for name, text, match in kept["labels"]:
            question = found.setdefault(name, {"query": [name], "removed": True})
            question.setdefault("answers", []).append([text, match, ""])
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise refusal("old-work-damaged") from error
    questions = [{"name": name, "answers": [], **rest} for name, rest in found.items()]
    return {"language": kept.get("language"), "questions": questions}


def _decrypt(stored: str) -> bytes:
    """Gradio's BrowserState: an unused IV, a colon, and CryptoJS's AES under a fixed word."""
    data = base64.b64decode(stored.partition(":")[2])
    phrase, block, derived = hashlib.sha256(b"tf-nli").hexdigest().encode(), b"", b""
    while len(derived) < 48:
        derived += (
            block := hashlib.md5(block + phrase + data[8:16], usedforsecurity=False).digest()
        )
    decryptor = Cipher(algorithms.AES(derived[:32]), modes.CBC(derived[32:])).decryptor()
    padded = decryptor.update(data[16:]) + decryptor.finalize()
    return padded[: -padded[-1]]
