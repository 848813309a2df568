"""What a user gives as queries, checked and put in the one form that the package uses."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice
from typing import Any

from tf_nli.errors import UserError
from tf_nli.questions.combinations import (
    OPERATORS,
    Combination,
    Contains,
    Query,
    Statement,
    as_data,
    statements,
)

Queries = dict[str, Query]
QueriesLike = str | Iterable[str] | Mapping[str, Any]

MAX_QUERIES = 1000
MAX_WORDINGS = 100  # Of a statement, and words in a `contains`.
MAX_CHARACTERS = 1000
MAX_WORD_CHARACTERS = 100
MAX_DEPTH = 5  # Of all, any and not inside one another.
MAX_PARTS = 50


def tidy(text: str) -> str:
    """One spelling for texts that look the same: single spaces and composed accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def as_queries(queries: QueriesLike) -> Queries:
    """A text, several texts (each its own name) or a mapping of names to queries, checked."""
    if isinstance(queries, Mapping):
        return collect(queries.items())
    return collect((text, [text]) for text in several(queries))


def as_statements(queries: QueriesLike) -> dict[str, Statement]:
    """As `as_queries`, for a caller that has no use for a combination."""
    found = {}
    for name, query in as_queries(queries).items():
        if not isinstance(query, tuple):
            raise UserError(f"query '{name}' is a combination; here, give plain statements")
        found[name] = query
    return found


def collect(entries: Iterable[tuple[Any, Any]]) -> Queries:
    """Queries from (name, query) pairs."""
    queries: Queries = {}
    for key, value in entries:
        add_query(queries, key, value)
    if not queries:
        raise UserError(
            "there is no query; give a statement such as 'La camera è pulita'", "no-query"
        )
    for name, query in queries.items():
        for text, *_ in statements(query) if isinstance(query, Combination) else ():
            if text != name and text in queries and queries[text] != (text,):
                raise UserError(
                    f"query '{name}' has the name of the query '{text}' as a part; write that "
                    "query's statement there",
                    "query-name-as-part",
                    name=name,
                    part=text,
                )
    return queries


def add_query(queries: Queries, key: Any, value: Any) -> None:
    name = "" if key is None else tidy(str(key))
    if _lacks_name(name, value):
        raise UserError(
            f"'{name}' stands where a query's name should; put it under a name, as in "
            f"'my query: {{{name}: ...}}', or rename the query",
            "query-operator-as-name",
            name=name,
        )
    query = _query(value, name, 0, count(1))
    if not name or len(name) > MAX_CHARACTERS:
        raise UserError("a query needs a short name; give it one", "query-unnamed")
    if name in queries:
        raise UserError(
            f"query '{name}' is given twice; rename one, or list its wordings under one name",
            "query-twice",
            name=name,
        )
    if len(queries) == MAX_QUERIES:
        raise UserError(
            f"there are over {MAX_QUERIES:,} queries; ask them in several runs",
            "too-many-queries",
            limit=MAX_QUERIES,
        )
    queries[name] = query


def several(value: Any) -> Iterable[Any]:
    many = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    return value if many else [value]


def _lacks_name(name: str, value: Any) -> bool:
    """Whether {name: value} reads as a combination. One in checked form was settled before."""
    if name not in OPERATORS or isinstance(value, tuple | Contains | Combination):
        return False
    items = value if isinstance(value, list) else [value]
    return len(items) > 1 or (name in ("not", "contains") and items != [name])


def _query(value: Any, name: str, depth: int, parts: Iterator[int]) -> Query:
    items = _items(as_data(value) if isinstance(value, Combination | Contains) else value, name)
    if not any(isinstance(item, Mapping) for item in items):
        _count(parts, name)
        return tuple(dict.fromkeys(_wording(text, name) for text in items))
    if len(items) > 1:
        raise UserError(
            f"query '{name}' lists wordings together with a 'word:' entry; put the parts of a "
            "combination under 'all:' or 'any:', and quote text with a colon",
            "query-mixed-list",
            name=name,
        )
    steps = _items([{key: inner} for key, inner in items[0].items()], name)
    key, inner = ("all", steps) if len(steps) > 1 else next(iter(items[0].items()))
    operator = str(key).strip().lower()
    if operator not in OPERATORS:
        raise UserError(
            f"query '{name}' has '{key}:', which is not all, any, not or contains; use one of "
            "those, or quote text with a colon",
            "query-unknown-operator",
            name=name,
            operator=str(key),
        )
    if operator == "contains":
        _count(parts, name)
        return Contains(tuple(dict.fromkeys(_word(text, name) for text in _items(inner, name))))
    if depth == MAX_DEPTH:
        raise UserError(
            f"query '{name}' is nested too deeply; use at most {MAX_DEPTH} levels of all, any and "
            "not",
            "query-too-deep",
            name=name,
            limit=MAX_DEPTH,
        )
    return Combination(
        operator, tuple(_query(part, name, depth + 1, parts) for part in _items(inner, name))
    )


def _items(value: Any, name: str) -> list[Any]:
    items = list(islice(several(value), MAX_WORDINGS + 1))
    if not items:
        raise UserError(
            f"query '{name}' has no wording; give it at least one", "query-empty", name=name
        )
    if len(items) > MAX_WORDINGS:
        raise UserError(
            f"query '{name}' has over {MAX_WORDINGS} wordings; keep the best few",
            "too-many-wordings",
            name=name,
            limit=MAX_WORDINGS,
        )
    return items


def _count(parts: Iterator[int], name: str) -> None:
    if next(parts) > MAX_PARTS:
        raise UserError(
            f"query '{name}' has over {MAX_PARTS} parts; divide it into several",
            "too-many-parts",
            name=name,
            limit=MAX_PARTS,
        )


def _word(text: Any, name: str) -> str:
    word = _wording(text, name, MAX_WORD_CHARACTERS)
    if not word.strip("*- ") or "*" in word.strip("*"):
        raise UserError(
            f"query '{name}' cannot look for '{word}'; give a word, with any * at its start or end",
            "query-bad-word",
            name=name,
            word=word,
        )
    return word


def _wording(text: Any, name: str, limit: int = MAX_CHARACTERS) -> str:
    which = f"query '{name:.60}'" if name else "a query"
    if text is None or (isinstance(text, str) and not text.strip()):
        raise UserError(
            f"{which} has an empty hypothesis; write a statement such as 'La camera è pulita'",
            "query-empty",
            name=name,
        )
    if not isinstance(text, str):
        raise UserError(
            f"{which} has a {type(text).__name__} for a hypothesis; give a string",
            "query-not-text",
            name=name,
        )
    if len(text) > limit:
        raise UserError(
            f"{which} has a text over {limit:,} characters long; shorten it",
            "query-too-long",
            name=name[:60],
            limit=limit,
        )
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise UserError("a query has bytes that are not text; set the terminal to UTF-8")
    return tidy(text)
