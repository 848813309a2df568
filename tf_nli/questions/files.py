"""Files of queries: YAML, JSON, a table, or text with one a line."""

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from tf_nli.errors import UserError
from tf_nli.questions.combinations import Query, as_data
from tf_nli.questions.queries import Queries, QueriesLike, add_query, collect, several, tidy
from tf_nli.questions.yaml_text import Entry, yaml_entries
from tf_nli.tables import Table, check_output, read_table, read_text
from tf_nli.tables.output import replacing
from tf_nli.texts import names_file

MAX_FILE_CHARACTERS = 1_000_000

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson", ".parquet")
_NAME_COLUMNS = ("name", "nome", "query", "id")
_WORDING_COLUMNS = (
    *("wording", "hypothesis", "text", "question", "formulazione", "ipotesi", "testo", "domanda"),
    *("wordings", "hypotheses", "questions", "domande", "queries", "query"),
)


def gather_queries(texts: Iterable[Any], paths: Iterable[str | Path]) -> Queries:
    """Queries that are their own names, then those of each file. A text may name a file too."""
    entries: list[tuple[Any, Any]] = []
    for text in texts:
        entries += read_queries(text).items() if names_queries_file(text) else [(text, [text])]
    for path in paths:
        entries += read_queries(path).items()
    return collect(entries)


def load_queries(queries: QueriesLike | Path) -> Queries:
    """As `as_queries`, and reads the files that are named in place of statements."""
    if isinstance(queries, Mapping):
        return collect(queries.items())
    return gather_queries(several(queries), [])


def names_queries_file(value: object) -> bool:
    """A sentence that only ends like a table's name, "I cannot open report.csv", does not."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    if re.search(r"\S\.ya?ml$", value, re.I):
        return True
    return names_file(value) and (" " not in value or os.path.isfile(value))  # noqa: PTH113


def write_queries(queries: Mapping[str, Query], path: str | Path) -> None:
    """Replaces only a file that it wrote and nobody has edited, or one that would lose nothing."""
    check_output(path, formats=("yaml", "yml"))
    file = Path(path).expanduser()
    if file.exists() and (text := file.read_text("utf-8", "replace")).strip():
        held = None
        with suppress(UserError):
            held = read_queries(file)
        if held and list(held.items()) == list(queries.items()):
            return
        kept = held and "#" not in text and held.items() <= queries.items()
        if not kept and text != _stamped(text.partition("\n")[2]):
            raise UserError(
                f"{path} holds questions or comments that would be lost; write to a new file",
                "queries-would-be-lost",
                file=str(path),
            )
    content = {name: as_data(query) for name, query in queries.items()}
    text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=MAX_FILE_CHARACTERS)
    with replacing(path) as temporary:
        temporary.write_text(_stamped(text), "utf-8")


def _stamped(text: str) -> str:
    digest = hashlib.sha256(text.encode()).hexdigest()[:8]
    return f"# Saved by tf-nli ({digest}). Once you edit it, it is never saved over.\n{text}"


def read_queries(path: str | Path) -> Queries:
    """The format goes by the extension, and is YAML unless that says otherwise."""
    queries: Queries = {}
    for where, name, value in _entries(path):
        try:
            add_query(queries, name, value)
        except UserError as error:
            raise UserError(f"{where}: {error}", error.code, **error.values, where=where) from None
    if not queries:
        raise UserError(
            f"{path} holds no query; add a statement such as 'La camera è pulita'",
            "no-query",
            file=str(path),
        )
    return collect(queries.items())


def _entries(path: str | Path) -> Iterable[Entry]:
    # Notepad adds .txt to a name that ends in .yaml.
    suffix = Path(re.sub(r"\.gz$|(?<=\.yaml)\.txt$", "", str(path).lower())).suffix
    if suffix in _TABLES:
        return _from_table(read_table(path, expect=_WORDING_COLUMNS))
    text = read_text(path)
    if len(text) > MAX_FILE_CHARACTERS:
        raise UserError(
            f"{path} is too large to be a queries file; is it the file of reviews?",
            "queries-too-large",
            file=str(path),
        )
    if suffix == ".txt":
        lines = enumerate(map(str.strip, text.splitlines()), 1)
        return [(f"{path}, line {n}", x, x) for n, x in lines if x and not x.startswith("#")]
    return _from_json(text, path) if suffix == ".json" else yaml_entries(text, str(path))


def _from_table(table: Table) -> Iterator[Entry]:
    """A row a wording. Rows that share a name, but for case or a full stop, are one query."""
    columns = {str(column).strip().casefold(): column for column in table.frame.columns}
    wording = next((key for key in _WORDING_COLUMNS if key in columns), None)
    if wording is None:
        # Taking an unknown header on trust would lose the first query of a file without one.
        raise UserError(
            f"{table.source} has no column of queries; head it 'wording', and any names 'name'",
            "queries-no-column",
            file=table.source,
        )
    named = next((key for key in _NAME_COLUMNS if key in columns and key != wording), wording)
    groups: dict[str, tuple[int, str, list[str]]] = {}
    rows = zip(table.texts(columns[named]), table.texts(columns[wording]), strict=True)
    for row, (name, text) in enumerate(rows):
        if key := tidy(name) or tidy(text):
            folded = unicodedata.normalize("NFKC", key).casefold().rstrip(".: ")
            groups.setdefault(folded, (row, key, []))[2].append(tidy(text))
    return ((table.where(row), name, tuple(texts)) for row, name, texts in groups.values())


def _from_json(text: str, path: str | Path) -> Iterable[Entry]:
    def refusal(where: str, problem: str) -> UserError:
        return UserError(f"{where}: {problem}; mend the JSON", "queries-json", where=where)

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise refusal(str(path), f"'{key}' is given twice")
            found[key] = value
        return found

    try:
        data = json.loads(text, object_pairs_hook=mapping, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise refusal(f"{path}, line {error.lineno}", error.msg) from None
    except RecursionError:
        raise refusal(str(path), "it is nested too deeply") from None
    if isinstance(data, dict):
        return ((str(path), name, value) for name, value in data.items())
    if isinstance(data, list) and any(isinstance(item, dict) for item in data):
        return _from_table(read_table(path))
    return ((str(path), item, [item]) for item in several(data))
