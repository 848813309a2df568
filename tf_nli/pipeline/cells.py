"""A piece's text columns as Python strings, and the rows for which that fails."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa

from tf_nli.pipeline.shards import Unreadable
from tf_nli.tables.limits import MAX_CELL

_TEXT = ("string", "large_string", "string_view", "binary", "large_binary", "binary_view", "null")


def holds_text(kind: pa.DataType) -> bool:
    return str(kind.value_type if pa.types.is_dictionary(kind) else kind) in _TEXT


def read_texts(table: pa.Table, names: Iterable[Any]) -> tuple[pd.DataFrame, dict[int, str]]:
    """The readable rows, indexed by position, and the reason for each of the others."""
    columns: dict[str, list[str]] = {}
    reasons: dict[int, str] = {}
    for name in names:
        if table.column_names.count(name) != 1:
            raise Unreadable(f"it has no single column '{name}'")
        if not holds_text(table[name].type):
            raise Unreadable(f"its column '{name}' holds {table[name].type}, not text")
        columns[name] = texts = []
        for row, cell in enumerate(table[name].cast(pa.large_binary()).to_pylist()):
            try:
                texts.append((cell or b"").decode())
            except UnicodeDecodeError as error:
                texts.append("")
                reasons[row] = f"'{name}' is not UTF-8 at byte {error.start}"
            if len(texts[-1]) > MAX_CELL:
                reasons[row] = f"'{name}' has over {MAX_CELL:,} characters"
    return pd.DataFrame(columns, dtype=object).drop(index=list(reasons)), reasons
