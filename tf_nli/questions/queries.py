"""Queries in the one form that the rest of the package uses: {name: (wording, ...)}."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from tf_nli.errors import UserError

Queries = dict[str, tuple[str, ...]]
QueriesLike = str | Iterable[str] | Mapping[str, str | Iterable[str]]

MAX_QUERIES = 1000
MAX_WORDINGS = 100
MAX_CHARACTERS = 1000


def tidy(text: str) -> str:
    """One spelling for texts that look the same: single spaces and composed accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_queries(queries: QueriesLike) -> Queries:
    """A text, several texts (each its own name) or a mapping of names to wordings, checked."""
    if isinstance(queries, Mapping):
        return collect(queries.items())
    return collect((text, [text]) for text in _several(queries))


def collect(entries: Iterable[tuple[Any, Any]]) -> Queries:
    """Queries from (name, wording or wordings) pairs."""
    queries: Queries = {}
    for key, value in entries:
        add_query(queries, key, value)
    if not queries:
        raise UserError("there is no query; give a statement such as 'La camera è pulita'")
    return queries


def add_query(queries: Queries, key: Any, value: Any) -> None:
    wordings: dict[str, None] = {}
    for count, text in enumerate(_several(value), 1):
        if count > MAX_WORDINGS:
            raise UserError(f"query '{key}' has over {MAX_WORDINGS} wordings; keep the best few")
        wordings[_wording(text, key)] = None
    name = "" if key is None else tidy(str(key))
    if not wordings:
        raise UserError(f"query '{name}' has no wording; give it at least one")
    if not name or len(name) > MAX_CHARACTERS:
        raise UserError(f"the query '{next(iter(wordings))}' needs a short name; give it one")
    if name in queries:
        raise UserError(
            f"query '{name}' is given twice; rename one, or list its wordings under one name"
        )
    if len(queries) == MAX_QUERIES:
        raise UserError(f"there are over {MAX_QUERIES:,} queries; ask them in several runs")
    queries[name] = tuple(wordings)


def _several(value: Any) -> Iterable[Any]:
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    return value if several else [value]


def _wording(text: Any, name: Any) -> str:
    which = "a query" if name is text else f"query '{name}'"
    if text is None or (isinstance(text, str) and not text.strip()):
        raise UserError(
            f"{which} has an empty hypothesis; write a statement such as 'La camera è pulita'"
        )
    if not isinstance(text, str):
        raise UserError(f"{which} has a {type(text).__name__} for a hypothesis; give a string")
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"{which} is over {MAX_CHARACTERS:,} characters long; write one sentence")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise UserError(f"{which} has bytes that are not text; set the terminal to UTF-8")
    return tidy(text)
