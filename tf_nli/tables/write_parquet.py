"""Parquet, a row group at a time."""

import logging
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tf_nli.tables.cells import is_missing, listing
from tf_nli.tables.names import distinct
from tf_nli.tables.rendering import as_text, chunks, to_arrow

logger = logging.getLogger(__name__)

_CHUNKS_IN_GROUP = 4


def write_parquet(frame: pd.DataFrame, path: Path, name: str) -> None:
    titles = distinct(map(str, frame.columns))
    types = [_type(frame.iloc[:, i]) for i in range(len(titles))]
    if mixed := [title for title, kind in zip(titles, types, strict=True) if kind is None]:
        logger.warning("%s: no one Parquet type fits %s, written as text", name, listing(mixed))
    schema = pa.schema(
        [(t, pa.string() if k is None else k) for t, k in zip(titles, types, strict=True)]
    )
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        batches = []
        for columns in chunks(frame):
            arrays = [_array(column, kind) for column, kind in zip(columns, types, strict=True)]
            batches.append(pa.record_batch(arrays, schema=schema))
            if len(batches) == _CHUNKS_IN_GROUP:
                writer.write_table(pa.Table.from_batches(batches))
                batches = []
        if batches:
            writer.write_table(pa.Table.from_batches(batches))


def _array(column: pd.Series, kind: pa.DataType | None) -> pa.Array:
    if kind is None or kind == pa.string():
        return as_text(column)
    if column.dtype == object:
        return pa.array([None if is_missing(v) else v for v in column.tolist()], kind)
    return to_arrow(column).cast(kind)


def _type(column: pd.Series) -> pa.DataType | None:
    """The type that holds every value of the column exactly, if there is one."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = pd.Series(column.cat.categories)
    if column.dtype != object:
        kind = to_arrow(column.iloc[:0]).type
        return pa.string() if kind == pa.large_string() else kind
    if pd.api.types.infer_dtype(column, skipna=True) in ("string", "empty"):
        return pa.string()
    values = [value for value in column.tolist() if not is_missing(value)]
    kinds = set(map(type, values))
    if len(kinds) > 1 and kinds != {int, float}:
        return None
    try:
        array = pa.array(values)
        pq.write_table(pa.table({"probe": array[:1]}), pa.BufferOutputStream())
    except (pa.ArrowException, OverflowError):
        return None
    return array.type if values else pa.string()
