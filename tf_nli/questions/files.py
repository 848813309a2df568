"""Files of queries: YAML, JSON, a table, or text with one a line."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

from tf_nli.errors import UserError
from tf_nli.questions.queries import Queries, QueriesLike, add_query, as_queries, collect, tidy
from tf_nli.tables import Table, check_output, read_table, read_text
from tf_nli.tables.output import replacing

MAX_FILE_CHARACTERS = 1_000_000

_TABLES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet")
_NAME_COLUMNS = ("name", "nome", "query", "id")
_WORDING_COLUMNS = (
    *("wording", "hypothesis", "text", "question", "formulazione", "ipotesi", "testo", "domanda"),
    *("wordings", "hypotheses", "questions", "domande", "queries", "query"),
)
_SHAPE = "write 'name: wording', or 'name:' over a list of wordings, and quote text with a colon"

# Where a query stands in its file, its name, and its wording or wordings.
Entry = tuple[str, Any, Any]


def gather_queries(texts: Iterable[str], paths: Iterable[str | Path]) -> Queries:
    """Queries that are their own names, then those of each file."""
    entries: list[tuple[str, Any]] = [(text, text) for text in texts]
    for path in paths:
        entries += read_queries(path).items()
    return collect(entries)


def load_queries(queries: QueriesLike | Path) -> Queries:
    """A string is a statement, so only a Path names a file."""
    return read_queries(queries) if isinstance(queries, Path) else as_queries(queries)


def write_queries(queries: Queries, path: str | Path) -> None:
    check_output(path, formats=("yaml", "yml"))
    content = {name: list(wordings) for name, wordings in queries.items()}
    with replacing(path) as temporary:
        temporary.write_text(yaml.safe_dump(content, allow_unicode=True, sort_keys=False), "utf-8")


def read_queries(path: str | Path) -> Queries:
    """The format goes by the extension, and is YAML unless that says otherwise."""
    queries: Queries = {}
    for where, name, wordings in _entries(path):
        try:
            add_query(queries, name, wordings)
        except UserError as error:
            raise UserError(f"{where}: {error}") from None
    if not queries:
        raise UserError(f"{path} holds no query; add a statement such as 'La camera è pulita'")
    return queries


def _entries(path: str | Path) -> Iterable[Entry]:
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix
    if suffix in _TABLES:
        return _from_table(read_table(path, expect=_WORDING_COLUMNS))
    text = read_text(path)
    if len(text) > MAX_FILE_CHARACTERS:
        raise UserError(f"{path} is too large to be a queries file; is it the file of reviews?")
    if suffix == ".txt":
        lines = enumerate(map(str.strip, text.splitlines()), 1)
        return [(f"{path}, line {n}", x, x) for n, x in lines if x and not x.startswith("#")]
    return _from_json(text, path) if suffix == ".json" else _from_yaml(text, str(path))


def _from_table(table: Table) -> Iterator[Entry]:
    """A row a wording. Rows that share a name are one query."""
    columns = {str(column).strip().casefold(): column for column in table.frame.columns}
    wording = next((key for key in _WORDING_COLUMNS if key in columns), None)
    if wording is None:
        # Taking an unknown header on trust would lose the first query of a file without one.
        raise UserError(
            f"{table.source} has no column of queries; head it 'wording', and any names 'name'"
        )
    named = next((key for key in _NAME_COLUMNS if key in columns and key != wording), wording)
    groups: dict[str, tuple[int, list[str]]] = {}
    rows = zip(table.texts(columns[named]), table.texts(columns[wording]), strict=True)
    for row, (name, text) in enumerate(rows):
        if key := tidy(name) or tidy(text):
            groups.setdefault(key, (row, []))[1].append(text)
    return ((table.where(row), name, texts) for name, (row, texts) in groups.items())


def _from_json(text: str, path: str | Path) -> Iterable[Entry]:
    try:
        # Objects become tuples of pairs, where a dict would hide a repeated name.
        data = json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}; mend the JSON") from None
    except RecursionError:
        raise UserError(f"{path} is nested too deeply; map each name to its wordings") from None
    if isinstance(data, tuple):
        return ((str(path), name, value) for name, value in data)
    if isinstance(data, list) and any(isinstance(item, tuple) for item in data):
        return _from_table(read_table(path))
    return ((str(path), item, [item]) for item in (data if isinstance(data, list) else [data]))


def _from_yaml(text: str, source: str) -> Iterator[Entry]:
    """Walks the parser's nodes and constructs nothing, so `no` and `007` stay as typed."""

    def where(item: Any) -> str:
        return f"{source}, line {item.start_mark.line + 1}"

    def scalar(node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise UserError(f"{where(node)}: expected plain text; {_SHAPE}")
        return node.value

    def wording(node: yaml.Node) -> str:
        return "" if node.tag.endswith(":null") else scalar(node)

    text = text.replace("\xa0", " ")  # As pasted from a document. YAML takes it for a letter.
    try:
        # Composing recurses, so depth is checked first. An alias is never expanded: it is the
        # same node again, and nodes are read no deeper than a list of wordings.
        depth = 0
        for event in yaml.parse(text, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > 2:
                raise UserError(f"{where(event)}: nested too deeply; {_SHAPE}")
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{source}, line {line}: not YAML ({error.problem}); {_SHAPE}") from None
    except yaml.YAMLError:
        raise UserError(f"{source} has control characters; save it as plain text") from None

    if isinstance(root, yaml.MappingNode):
        for key, value in root.value:
            nodes = value.value if isinstance(value, yaml.SequenceNode) else [value]
            yield where(key), scalar(key), [wording(node) for node in nodes]
    elif isinstance(root, yaml.SequenceNode):
        for node in root.value:
            own_name = wording(node)
            yield where(node), own_name, own_name
    elif root is not None and wording(root):
        raise UserError(f"{where(root)}: expected names and wordings; {_SHAPE}")
