"""JSON and JSON Lines."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.cells import listing
from tf_nli.tables.grid import build_table, empty_file
from tf_nli.tables.header import Row
from tf_nli.tables.names import distinct, is_text_name, name_key, tidy
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.table import Origin, Table, typed_series

log = logging.getLogger(__name__)

_START = re.compile(r"[^\s\ufeff]")
# JSON can spell half of an emoji, which no output file can hold.
_HALF = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)


def _number(literal: str) -> float | Decimal:
    """A float, unless that would lose digits."""
    value, exact = float(literal), Decimal(literal)
    return value if Decimal(repr(value)) == exact else exact


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` alone would keep only the last value of a repeated key."""
    if len(result := dict(pairs)) == len(pairs):
        return result
    return dict(zip(distinct(key for key, _ in pairs), (v for _, v in pairs), strict=True))


def read_json(
    text: str, name: str, options: ReadOptions, expect: Sequence[str], kind: str
) -> Table:
    if not re.match(r"\s*[\[{].*[\]}]\s*[\r\n]\s*[\[{]", text[: limits.MAX_LINE]):
        limits.check("too-many-values", name, sum(map(text.count, ",[{")), limits.MAX_JSON_MARKS)
    values = _values(_HALF.sub(lambda match: match[1] or "\ufffd", text), name)
    head = [value for value in (next(values, None), next(values, None)) if value]
    records, unit = chain(head, values), "line"
    if len(head) == 1 and (kind != "jsonl" or isinstance(head[0][1], list)):
        head, unit = list(enumerate(_find_records(head[0][1], name, expect), 1)), "record"
        records = chain(head)
    if head and isinstance(head[0][1], list):
        rows = (Row(n, value if isinstance(value, list) else [value]) for n, value in records)
        return build_table(rows, name, "record", options.header_row, expect)
    numbers, filled = list[int](), 0
    columns: dict[tuple[str, ...], list[Any]] = defaultdict(list)
    for number, record in records:
        for key, value in _flatten(record if isinstance(record, dict) else {"text": record}):
            filled += 1
            if len(column := columns[key]) < len(numbers):
                limits.check_shape(name, len(numbers), len(columns), filled)
                column += [None] * (len(numbers) - len(column))
            column.append(value)
        numbers.append(number)
    limits.check_shape(name, len(numbers), len(columns), filled)
    if not columns:
        raise empty_file(name)
    titles = distinct(tidy(".".join(key)) for key in columns)
    series = (typed_series(c + [None] * (len(numbers) - len(c))) for c in columns.values())
    frame = pd.DataFrame(dict(zip(titles, series, strict=True)))
    return Table(frame, name, (Origin(name, unit, numbers),))


def _values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each value in `text`, with the line on which it starts."""
    decoder = json.JSONDecoder(parse_float=_number, object_pairs_hook=_object, strict=False)
    line, counted, end = 1, 0, 0
    while start := _START.search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, end = decoder.raw_decode(text, counted)
            depth = _depth(value)
        except RecursionError:
            depth = limits.MAX_NESTING + 1
        except (ValueError, ArithmeticError) as error:
            line, why = getattr(error, "lineno", line), getattr(error, "msg", "a number too large")
            message = f"{name}, line {line}: not valid JSON ({why}); mend it, or give --format"
            raise UserError(message, "bad-json", file=name, line=line) from None
        limits.check("too-deep", f"{name}, line {line}", depth, limits.MAX_NESTING)
        yield line, value


def _depth(value: Any) -> int:
    if not isinstance(value, list | dict):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def _flatten(record: dict[str, Any], *path: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from _flatten(value, *path, key)
        else:
            yield (*path, key), value


def _find_records(document: Any, name: str, expect: Sequence[str]) -> Iterable[Any]:
    """The rows of a document in any of the layouts that exporters and pandas use."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if isinstance(columns := document.get("columns"), list) and _all(document.get("data"), list):
        if all(len(row) == len(columns) for row in document["data"]):
            keys = distinct(map(str, columns))
            return (dict(zip(keys, row, strict=True)) for row in document["data"])
    elif _all(values, list) and not any(_all(v, dict) for v in values):
        if len(values) == 1 and _all(values[0], list):
            return values[0]
        if len(set(map(len, values))) == 1:
            return (dict(zip(document, row, strict=True)) for row in zip(*values, strict=True))

    def wanted(key: Any) -> bool:
        return is_text_name(key) or name_key(key) in map(name_key, expect)

    if any(wanted(key) and isinstance(value, str) for key, value in document.items()):
        return [document]
    lists = {
        ".".join(key): value
        for key, value in _flatten(document)
        if isinstance(value, list) and _all(value[:1], dict | str if wanted(key[-1]) else dict)
    }
    if lists:
        likely = [k for k, v in lists.items() if wanted(k) or any(map(wanted, v[0]))]
        likely = likely or [k for k in lists if k in ("data", "results", "items")] or list(lists)
        if len(likely) > 1:
            message = f"{name} holds several lists, {listing(likely)}; save one by itself"
            raise UserError(message, "several-lists", file=name, lists=likely)
        log.info("%s: reading the records under %s", name, listing(likely))
        return lists[likely[0]]
    if _all(values, dict):
        if all(key.isdigit() for value in values for key in value):  # {column: {index: cell}}
            index = dict.fromkeys(chain.from_iterable(values))
            limits.check_shape(name, len(index), len(values), sum(map(len, values)))
            return ({key: cells.get(i) for key, cells in document.items()} for i in index)
        return (_object([("key", key), *record.items()]) for key, record in document.items())
    return [document]


def _all(values: Any, kind: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)
