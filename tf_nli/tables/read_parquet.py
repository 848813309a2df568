"""Parquet."""

from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.names import distinct, tidy
from tf_nli.tables.source import Source
from tf_nli.tables.table import Origin, Table, text_series

_BATCH = 256  # Rows. Few, because their size is known only once they are unpacked.


def read_parquet(source: Source) -> Table:
    try:
        with source.seekable() as file:
            _measure(file, source)
            reader = pq.ParquetFile(file)
            # Older pyarrow cannot read a file that has no row group.
            data = reader.read() if reader.num_row_groups else reader.schema_arrow.empty_table()
            data.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        if "too deeply nested" in str(error):
            raise limits.nested_too_deep(source.name) from None
        raise UserError(
            f"{source.name} is a damaged or unsupported Parquet file; export it again"
        ) from None
    names = distinct(map(tidy, data.column_names))
    frame = pd.DataFrame(dict(zip(names, map(_series, data.columns), strict=True)), copy=False)
    return Table(frame, source.name, (Origin(f"{source.name}, row", range(1, len(frame) + 1)),))


def _series(column: pa.ChunkedArray) -> pd.Series:
    """Arrow-backed, since NumPy's types have no missing integers, decimals or lists."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if column.type in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        return text_series(column)
    return pd.Series(pd.arrays.ArrowExtensionArray(column), copy=False)


def _measure(file: IO[bytes], source: Source) -> None:
    """The footer's sizes leave out repeats, so texts are also measured, a column at a time."""
    metadata = pq.ParquetFile(file).metadata
    limits.check_shape(source.name, metadata.num_rows, metadata.num_columns)
    if not metadata.num_row_groups:
        return
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    stored = unpacked = 0
    texts = []
    for index in range(metadata.num_columns):
        leaf = metadata.schema.column(index)
        if leaf.max_definition_level > 2 * limits.MAX_NESTING:
            raise limits.nested_too_deep(source.name)
        chunks = [group.column(index) for group in groups]
        stored += sum(chunk.total_uncompressed_size for chunk in chunks)
        unpacked += sum(chunk.num_values for chunk in chunks) * max(8, leaf.length or 0)
        if leaf.physical_type == "BYTE_ARRAY":
            texts.append((leaf.path, all(chunk.has_dictionary_page for chunk in chunks)))
    limits.check_expansion(source.name, source.size, max(stored, unpacked))
    for path, coded in texts:
        reader = pq.ParquetFile(file, metadata=metadata, read_dictionary=[path] if coded else None)
        for batch in reader.iter_batches(65_536 if coded else _BATCH, columns=[path]):
            unpacked += sum(_text_bytes(column, source.name) for column in batch.columns)
            limits.check_expansion(source.name, source.size, unpacked)


def _text_bytes(values: pa.Array, name: str, depth: int = 1) -> int:
    """The size that `values` will have once each repeat is spelled out."""
    if depth > limits.MAX_NESTING:
        raise limits.nested_too_deep(name)
    if isinstance(values, pa.ExtensionArray):
        return _text_bytes(values.storage, name, depth)
    if pa.types.is_struct(values.type):
        return sum(_text_bytes(field, name, depth + 1) for field in values.flatten())
    if pa.types.is_nested(values.type):
        return _text_bytes(values.values, name, depth + 1)
    coded = pa.types.is_dictionary(values.type)
    cells = values.dictionary if coded else values
    if pa.types.is_decimal(cells.type):
        return int(values.nbytes)
    sizes = pc.binary_length(cells.cast(pa.large_binary()))
    if (pc.max(sizes).as_py() or 0) > limits.MAX_CELL:
        is_text = cells.type in (pa.string(), pa.large_string())
        if not is_text or pc.max(pc.utf8_length(cells)).as_py() > limits.MAX_CELL:
            raise limits.cell_too_long(name)
    return pc.sum(sizes.take(values.indices) if coded else sizes).as_py() or 0
