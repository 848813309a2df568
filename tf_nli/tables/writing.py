"""Writing a table as CSV, TSV, JSON Lines, Parquet or a workbook."""

import logging
import sys
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tf_nli.parallel import on_every_core
from tf_nli.tables import cells
from tf_nli.tables.names import distinct
from tf_nli.tables.output import (
    CHUNK_ROWS,
    DECIMALS,
    chunks,
    output_format,
    replacing,
    report_cut,
    values_of,
)
from tf_nli.tables.table import PUBLIC, TEXT, Privacy
from tf_nli.tables.write_xlsx import write_workbook

log = logging.getLogger(__name__)


def write_table(
    frame: pd.DataFrame,
    path: str | Path,
    *,
    excel_csv: bool = False,
    raw: bool = False,
    bom: bool = False,
    wrap: bool = False,
    privacy: Privacy = PUBLIC,
) -> None:
    """Writes the format that the extension names, or CSV to standard output for "-".

    In CSV and TSV, an apostrophe goes before whatever a spreadsheet could run, unless `raw`.
    `excel_csv` makes a CSV the kind that Italian Excel opens by a double click, and `bom` the same
    with commas and decimal points. `privacy` is the input's. Columns of NumPy float32 are taken for
    scores, and get four decimals in every format but Parquet. `wrap` is for a workbook to read.
    """
    kind = "csv" if str(path) == "-" else output_format(path)
    if kind == "xlsx":
        write_workbook({"Sheet1": frame}, path, privacy=privacy, wrap=wrap)
        return
    frame = _visible(frame, privacy, path)
    separator = "\t" if kind == "tsv" else ";" if excel_csv else ","
    excel = kind == "csv" and (excel_csv or bom)
    if str(path) == "-":
        sys.stdout.flush()
        _write_csv(frame, _to_standard_output, separator, excel, raw, sys.stdout.isatty())
        sys.stdout.flush()
        return
    with replacing(path, privacy) as temporary, temporary.open("wb") as file:
        if kind == "parquet":
            columns = [_to_arrow(column) for _, column in frame.items()]
            pq.write_table(pa.table(columns, distinct(map(str, frame))), file)
        elif kind == "jsonl":
            keys = distinct(map(str, frame))
            for chunk in chunks(frame):
                for row in zip(*chunk, strict=True):
                    file.write(f"{cells.to_json(dict(zip(keys, row, strict=True)))}\n".encode())
        else:
            _write_csv(frame, lambda line: file.write(line.encode()), separator, excel, raw)


def _visible(frame: pd.DataFrame, privacy: Privacy, path: str | Path) -> pd.DataFrame:
    rows, columns = (
        frame.index.isin(privacy.hidden_rows),
        frame.columns.isin(privacy.hidden_columns),
    )
    if not rows.any() and not columns.any():
        return frame
    log.warning(
        "%s leaves out the %d row(s) and %d column(s) that the workbook hides; .xlsx keeps them "
        "hidden, and --unhide shows them",
        *(path, rows.sum(), columns.sum()),
    )
    return frame.loc[~rows, ~columns]


def _write_csv(
    frame: pd.DataFrame,
    write: Callable[[str], object],
    separator: str,
    excel: bool,
    raw: bool,
    terminal: bool = False,
) -> None:
    cuts: list[int] = []
    breaking = f'[{separator}"\r\n]'
    # In a lone column, any separator could be taken for the file's own.
    special = "^" if frame.shape[1] == 1 and not terminal else breaking

    def texts(column: pd.Series, special: str) -> pa.Array:
        found = _texts(column, decimal_comma=separator == ";")
        if column.dtype != np.float32:
            if terminal:
                found = pa.array(map(cells.terminal_safe, found.to_pylist()), pa.string())
            elif not raw:
                found = cells.guard_formulas(found)
            if excel:  # It would spill the rest of a long cell into a new row.
                whole, found = found, pa.array(map(cells.cut_for_excel, found.to_pylist()))
                cuts.append(pc.not_equal(whole, found).true_count)
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(found, '"', '""'), '"', "")
        return pc.if_else(pc.match_substring_regex(found, special), quoted, found)

    end, names = "\r\n" if excel else "\n", pd.Series(list(frame.columns), dtype=object)
    header = texts(names, breaking).to_pylist()
    write("\ufeff" * excel + separator.join(header) + end)

    def lines(rows: pd.DataFrame) -> str:
        columns = [texts(column, special) for _, column in rows.items()]
        return end.join(pc.binary_join_element_wise(*columns, separator).to_pylist()) + end

    starts, step = range(0, len(frame) if frame.shape[1] else 0, CHUNK_ROWS), 4
    for first in range(0, len(starts), step):  # A few chunks at a time, for memory.
        some = [frame.iloc[start : start + CHUNK_ROWS] for start in starts[first : first + step]]
        write("".join(on_every_core(lines, some)))
    report_cut(sum(cuts))


def _texts(column: pd.Series, decimal_comma: bool) -> pa.Array:
    """As `cell_text` gives them, but without Python for the columns that a large output has."""
    if column.dtype == TEXT:
        return pa.chunked_array(pa.array(column)).combine_chunks().cast(pa.string()).fill_null("")
    if column.dtype == np.float32:
        column = column.astype(float).round(DECIMALS)
    if column.dtype in (float, "category"):  # Scores and labels repeat.
        codes, values = pd.factorize(column, use_na_sentinel=False)
        return _texts(pd.Series(values.tolist(), dtype=object), decimal_comma).take(codes)
    found = values_of(column)
    if decimal_comma:
        found = [_with_comma(v) if isinstance(v, float | Decimal) else v for v in found]
    return pa.array(list(map(cells.cell_text, found)), pa.string())


def _with_comma(number: float | Decimal) -> str:
    return cells.cell_text(number).replace(".", ",")


def _to_arrow(column: pd.Series) -> pa.Array:
    """A column that no one type fits, such as ids of digits and of letters, becomes text."""
    try:
        values = pa.array(column, from_pandas=True)
        pq.write_table(pa.table([values[:1]], ["probe"]), pa.BufferOutputStream())
    except (pa.ArrowException, OverflowError):
        return pa.array([None if cells.is_missing(v) else cells.cell_text(v) for v in column])
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    return values.cast(pa.string()) if values.type in (pa.large_string(), pa.null()) else values


def _to_standard_output(line: str) -> None:
    """As bytes where possible, or Windows would change the encoding and the line ends."""
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.write(line.encode())
    else:
        sys.stdout.write(line)
