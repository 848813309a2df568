"""A DataFrame's columns as Arrow arrays of text, a chunk of rows at a time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tf_nli.tables.cells import cell_text, is_missing

DECIMALS = 4
_CHUNK_CELLS = 500_000


def chunks(frame: pd.DataFrame) -> Iterator[list[pd.Series]]:
    columns = [frame.iloc[:, i] for i in range(frame.shape[1])]
    step = max(1, _CHUNK_CELLS // max(10, len(columns)))
    for start in range(0, len(frame), step):
        yield [_plain(column.iloc[start : start + step]) for column in columns]


def _plain(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        # Only the values in use: the categories may be as many as the rows.
        values = column.cat.categories
        if values.dtype.kind in "iub":
            return column.astype(object)
        return pd.Series(values.array.take(column.cat.codes.to_numpy(), allow_fill=True))
    return column


def shortened(column: pd.Series) -> pd.Series:
    """Scores are NumPy float32. Nothing read from a user's file is, so that stays exact."""
    if isinstance(column.dtype, np.dtype) and column.dtype == np.float32:
        return column.astype(np.float64).round(DECIMALS)
    return column


def to_arrow(column: pd.Series) -> pa.Array:
    values = pa.array(column, from_pandas=True)
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def native(column: pd.Series) -> pa.Array | None:
    """The column as Arrow text or numbers, or None if its cells must be handled one by one."""
    if column.dtype == object:
        if pd.api.types.infer_dtype(column, skipna=True) != "string":
            return None
        return pa.array(column, pa.string(), from_pandas=True)
    values = to_arrow(shortened(column))
    if values.type in (pa.string(), pa.large_string()):
        return values.cast(pa.string())
    if pa.types.is_integer(values.type) or values.type in (pa.float32(), pa.float64()):
        return values
    return None


def as_text(column: pd.Series) -> pa.Array:
    """Missing cells stay missing."""
    if (values := native(column)) is not None:
        return values.cast(pa.string())
    return pa.array([None if is_missing(v) else cell_text(v) for v in column.tolist()], pa.string())


def holds(values: pa.Array, characters: str) -> bool:
    """A quick look for ASCII characters in the raw buffer, to spare slower work on each cell."""
    data = content(values).to_pybytes()
    return any(character.encode() in data for character in characters)


def content(values: pa.Array) -> pa.Buffer:
    """The bytes of an array of strings, end to end."""
    _, offsets, data = values.buffers()
    if data is None or not len(values):
        return pa.py_buffer(b"")
    ends = np.frombuffer(offsets, np.int32)
    return data[int(ends[values.offset]) : int(ends[values.offset + len(values)])]


def concatenate(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
