"""Parquet."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tf_nli.tables import limits
from tf_nli.tables.names import distinct, tidy
from tf_nli.tables.source import Source
from tf_nli.tables.table import Origin, Table, text_series

_BATCH = 256  # Rows. Few, because their size is known only once they are unpacked.


def read_parquet(source: Source) -> Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(source.data))
        _check_size(file, source)
        # Older pyarrow cannot read a file that has no row group.
        data = file.read() if file.num_row_groups else file.schema_arrow.empty_table()
        data.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError):
        problem = "is a damaged or unsupported Parquet file; export it again"
        raise source.error(problem, "damaged") from None
    names = distinct(map(tidy, data.column_names))
    frame = pd.DataFrame(dict(zip(names, map(_series, data.columns), strict=True)), copy=False)
    return Table(frame, source.name, (Origin(source.name, "row", range(1, len(frame) + 1)),))


def _series(column: pa.ChunkedArray) -> pd.Series:
    """Arrow-backed, since NumPy's types have no missing integers, decimals or lists."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if column.type in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        return text_series(column)
    return pd.Series(pd.arrays.ArrowExtensionArray(column), copy=False)


def _check_size(file: pq.ParquetFile, source: Source) -> None:
    """The footer's sizes leave out repeats, so texts are also measured, a column at a time."""
    footer, stored, unpacked = file.metadata, 0, 0
    limits.check_shape(source.name, footer.num_rows, footer.num_columns)
    for index, leaf in enumerate(footer.schema if footer.num_row_groups else ()):
        limits.check("too-deep", source.name, leaf.max_definition_level / 2, limits.MAX_NESTING)
        chunks = [footer.row_group(i).column(index) for i in range(footer.num_row_groups)]
        stored += sum(chunk.total_uncompressed_size for chunk in chunks)
        unpacked += sum(chunk.num_values for chunk in chunks) * max(8, leaf.length or 0)
        limits.check_expansion(source.name, source.size, max(stored, unpacked))
        if leaf.physical_type == "BYTE_ARRAY":
            coded = [leaf.path] if all(chunk.has_dictionary_page for chunk in chunks) else None
            reader = pq.ParquetFile(pa.BufferReader(source.data), read_dictionary=coded)
            for batch in reader.iter_batches(65_536 if coded else _BATCH, columns=[leaf.path]):
                unpacked += sum(map(_spelled_out, batch.columns))
                limits.check_expansion(source.name, source.size, unpacked)


def _spelled_out(values: pa.Array) -> int:
    """The bytes that `values` will take once each repeat is spelled out."""
    if pa.types.is_struct(values.type):
        return sum(map(_spelled_out, values.flatten()))
    if pa.types.is_nested(values.type):
        return _spelled_out(values.values)
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    return int(values.nbytes)
