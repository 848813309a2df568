"""JSON's records to a table, a chunk at a time."""

import logging
import re
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.names import distinct, tidy
from tf_nli.tables.table import Origin, Table, stack, typed_series

logger = logging.getLogger(__name__)

_CHUNK_ROWS = 10_000
_SURROGATE = re.compile(r"[\ud800-\udfff]")

_Key = tuple[str, ...]  # The path to a value through nested objects.


def from_records(records: Iterable[tuple[int, Any]], name: str, prefix: str) -> Table:
    """Each record comes with its number in the file. Nested objects give dotted names."""
    numbers = array("q")
    pending: dict[_Key, list[Any]] = {}
    parts: dict[_Key, list[pd.Series]] = {}
    filled = done = 0
    mended = False

    def flush() -> None:
        nonlocal done, mended
        limits.check_shape(name, len(numbers), len(pending), filled)
        for key, values in pending.items():
            values += [None] * (len(numbers) - done - len(values))
            if key not in parts:
                parts[key] = [typed_series([None] * done)] if done else []
            whole = values if set(map(type, values)) <= {int, float} else mend(values)
            mended = mended or whole != values
            parts[key].append(typed_series(whole))
            values.clear()
        done = len(numbers)

    for number, record in records:
        if (row := len(numbers) - done) == _CHUNK_ROWS:
            flush()
            row = 0
        if not isinstance(record, dict):
            record = {} if record is None else {"text": record}
        check_value(record, f"{prefix} {number}")
        numbers.append(number)
        for key, value in _flatten(record, ()):
            filled += 1
            column = pending.get(key)
            if column is None or len(column) < row:
                column = pending.setdefault(key, [])
                limits.check_shape(name, len(numbers), len(pending), filled)
                column += [None] * (row - len(column))
            column.append(value)
    flush()
    if not parts:
        raise UserError(f"{name} holds only empty records; check that it was exported in full")
    if mended:
        logger.warning("%s holds halves of emoji, which were replaced by \ufffd", name)
    titles = distinct(mend([tidy(".".join(key)) for key in parts]))
    data = {title: stack(parts.pop(key)) for title, key in zip(titles, list(parts), strict=True)}
    return Table(pd.DataFrame(data, copy=False), name, (Origin(prefix, numbers),))


def _flatten(record: dict[str, Any], path: _Key) -> Iterator[tuple[_Key, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from _flatten(value, (*path, key))
        else:
            yield (*path, key), value


def check_value(value: Any, where: str, depth: int = 1) -> None:
    """Refuses deep nesting and long texts, so that what follows may recurse freely."""
    if isinstance(value, str):
        if len(value) > limits.MAX_CELL:
            raise limits.cell_too_long(where)
    elif isinstance(value, (list, dict)):
        if depth > limits.MAX_NESTING:
            raise limits.nested_too_deep(where)
        for item in value.values() if isinstance(value, dict) else value:
            if type(item) is not float:
                check_value(item, where, depth + 1)


def mend(value: Any) -> Any:
    """JSON can spell half of a surrogate pair, which no output file can hold."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, list):
        return [mend(item) for item in value]
    if isinstance(value, dict):
        return {mend(key): mend(item) for key, item in value.items()}
    return value
