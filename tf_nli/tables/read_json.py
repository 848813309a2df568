"""JSON and JSON Lines."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.cells import listing
from tf_nli.tables.decoding import Text
from tf_nli.tables.grid import build_table
from tf_nli.tables.header import Row
from tf_nli.tables.names import distinct, is_text_name, name_key
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.records import check_value, from_records, mend
from tf_nli.tables.table import Table

logger = logging.getLogger(__name__)

_SPACE = re.compile(r"[\s\ufeff]*")


def _number(literal: str) -> float | Decimal:
    """A float, unless that would lose digits."""
    value = float(literal)
    if len(literal) < 16 and "e" not in literal.lower():
        return value
    return value if Decimal(repr(value)) == Decimal(literal) else Decimal(literal)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` alone would keep only the last value of a repeated key."""
    result = dict(pairs)
    if len(result) == len(pairs):
        return result
    return dict(zip(distinct(key for key, _ in pairs), (v for _, v in pairs), strict=True))


_DECODER = json.JSONDecoder(parse_float=_number, object_pairs_hook=_object, strict=False)


def read_json(text: Text, options: ReadOptions, expect: Sequence[str], kind: str) -> Table:
    name = text.source.name
    values = _lines(text) if _has_one_value_a_line(text) else _documents(text)
    first, second = next(values, None), next(values, None)
    if first is None:
        raise UserError(f"{name} is empty; check that it was saved or exported in full")
    if second or (kind == "jsonl" and not isinstance(first[1], list)):
        prefix = f"{name}, line"
        records: Iterator[tuple[int, Any]] = chain([first], [second] if second else [], values)
    else:
        prefix = f"{name}, record"
        check_value(first[1], name)
        records = enumerate(_find_records(first[1], name, expect), 1)
    head = next(records, None)
    if head is None:
        raise UserError(f"{name} holds no records; check that it was exported in full")
    records = chain([head], records)
    if isinstance(head[1], list):
        rows = (Row(n, _as_row(value, f"{prefix} {n}")) for n, value in records)
        return build_table(rows, name, prefix, options.header_row, expect, typed=True)
    return from_records(records, name, prefix)


def _has_one_value_a_line(text: Text) -> bool:
    """Such a file need not be held in memory whole."""
    first, _, rest = text.head().lstrip().partition("\n")
    try:
        _DECODER.decode(first)
    except (ValueError, ArithmeticError, RecursionError):
        return False
    return bool(rest.strip())


def _lines(text: Text) -> Iterator[tuple[int, Any]]:
    with text.open() as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.MAX_RECORD + 1), ""), 1):
            if len(line) > limits.MAX_RECORD:
                raise limits.record_too_long(f"{text.source.name}, line {number}")
            yield from _decode(line.rstrip("\r\n"), text.source.name, number)


def _documents(text: Text) -> Iterator[tuple[int, Any]]:
    marks = sum(block.count(mark) for block in text.source.blocks() for mark in b",[{")
    if marks > limits.MAX_JSON_MARKS:
        raise UserError(
            f"{text.source.name} has too many values for one JSON document; save it as JSON Lines"
        )
    with text.open() as file:
        content = file.read()
    yield from _decode(content, text.source.name, 1)


def _decode(content: str, name: str, first_line: int) -> Iterator[tuple[int, Any]]:
    """Each value in `content`, with the line on which it starts."""
    line, counted, end = first_line, 0, 0
    while (space := _SPACE.match(content, end)) and (start := space.end()) < len(content):
        line += content.count("\n", counted, start)
        counted = start
        try:
            value, end = _DECODER.raw_decode(content, start)
        except json.JSONDecodeError as error:
            raise UserError(
                f"{name}, line {first_line + error.lineno - 1}: not valid JSON at character "
                f"{error.colno} ({error.msg}); mend it, or give --format if it is not JSON"
            ) from None
        except RecursionError:
            raise limits.nested_too_deep(f"{name}, line {line}") from None
        except (ValueError, ArithmeticError):
            raise UserError(
                f"{name}, line {line}: a number is too large; put it in quotes"
            ) from None
        yield line, value


def _as_row(value: Any, where: str) -> list[Any]:
    if not isinstance(value, list):
        raise UserError(f"{where} is not a list like those before it; give all rows one form")
    check_value(value, where)
    return mend(value)


def _find_records(document: Any, name: str, expect: Sequence[str]) -> Iterable[Any]:
    """The rows of a document in any of the layouts that exporters and pandas use."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if isinstance(columns := document.get("columns"), list) and _all(document.get("data"), list):
        if any(len(row) != len(columns) for row in document["data"]):
            raise UserError(f"{name} has rows that do not match its 'columns'; export it again")
        keys = distinct(map(str, columns))
        return (dict(zip(keys, row, strict=True)) for row in document["data"])
    if _all(values, list) and not any(_all(v, dict) for v in values):
        if len(set(map(len, values))) > 1:
            raise UserError(f"{name} has columns of different lengths; export it as records")
        if len(values) == 1 and _all(values[0], list):
            return values[0]
        return (dict(zip(document, row, strict=True)) for row in zip(*values, strict=True))
    wanted = set(map(name_key, expect))

    def is_wanted(key: str) -> bool:
        return is_text_name(key) or name_key(key) in wanted

    if any(is_wanted(key) and isinstance(value, str) for key, value in document.items()):
        return [document]
    if lists := dict(_record_lists(document, "", is_wanted)):
        likely = [k for k, v in lists.items() if is_wanted(k) or any(map(is_wanted, _keys(v[0])))]
        likely = likely or [k for k in lists if k in ("data", "results", "items")] or list(lists)
        if len(likely) > 1:
            raise UserError(f"{name} holds several lists, {listing(likely)}; save one by itself")
        logger.info("%s: reading the records under %s", name, listing(likely))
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


def _keys(record: Any) -> Iterable[str]:
    return record if isinstance(record, dict) else ()


def _record_lists(node: dict[str, Any], path: str, is_wanted: Any) -> Iterator[tuple[str, list]]:
    for key, value in node.items():
        if isinstance(value, dict):
            yield from _record_lists(value, f"{path}{key}.", is_wanted)
        elif isinstance(value, list) and _all(value[:1], dict | str if is_wanted(key) else dict):
            yield path + key, value
