"""CSV, TSV and JSON Lines. Arrow builds the lines: pandas's writers are several times slower."""

import codecs
import logging
import re
from collections.abc import Callable
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tf_nli.tables import cells
from tf_nli.tables.rendering import as_text, chunks, concatenate, content, holds, native

logger = logging.getLogger(__name__)

Write = Callable[[bytes], object]


class DelimitedWriter:
    """Exact, unless it is for Excel or a terminal, where no cell may act as a command."""

    def __init__(self, separator: str, *, excel: bool = False, terminal: bool = False) -> None:
        self._separator, self._excel, self._terminal = separator, excel, terminal
        self._commas = excel and separator == ";"
        self._formulas = self._cut = 0

    def write(self, frame: pd.DataFrame, write: Write, name: str) -> None:
        if self._excel:
            write(codecs.BOM_UTF8)
        self._write_rows([pd.Series([str(title)], dtype=object) for title in frame.columns], write)
        for columns in chunks(frame):
            self._write_rows(columns, write)
        if self._formulas and not self._excel and not self._terminal:
            logger.warning(
                "%s: %s cell(s) begin with =, +, - or @, which a spreadsheet may run as formulas; "
                "to open it in Excel, write .xlsx or the CSV for Excel",
                name,
                f"{self._formulas:,}",
            )
        report_cut(name, self._cut)

    def _write_rows(self, columns: list[pd.Series], write: Write) -> None:
        if not columns:
            return
        fields = [self._fields(column, alone=len(columns) == 1) for column in columns]
        fields[-1] = concatenate(fields[-1], "\r\n" if self._excel else "\n")
        write(content(pc.binary_join_element_wise(*fields, self._separator)).to_pybytes())

    def _fields(self, column: pd.Series, alone: bool) -> pa.Array:
        if self._commas and (column.dtype == object or column.dtype.kind == "O"):
            column = _with_decimal_commas(column)
        texts = as_text(column).fill_null("")
        if column.dtype.kind in "iuf":
            if self._commas:
                texts = pc.replace_substring(texts, ".", ",")
            if not alone:
                return texts
        texts = self._guard(texts)
        # In a lone column, any separator could be taken for the file's own.
        special = '"\r\n' + (",;\t|" if alone else self._separator)
        if not alone and not holds(texts, special):
            return texts
        pattern = f"[{re.escape(special)}]" + (r"|^\s*$" if alone else "")
        escaped = pc.replace_substring(texts, '"', '""') if holds(texts, '"') else texts
        needed = pc.match_substring_regex(texts, pattern)
        return pc.if_else(needed, concatenate('"', escaped, '"'), texts)

    def _guard(self, texts: pa.Array) -> pa.Array:
        if self._terminal:
            return pa.array(map(cells.terminal_safe, texts.to_pylist()), pa.string())
        risky = pc.match_substring_regex(texts, cells.FORMULA)
        if risky.true_count:
            risky = pc.and_not(risky, pc.match_substring_regex(texts, cells.SIGNED_NUMBER))
            self._formulas += risky.true_count
            if self._excel:
                texts = pc.if_else(risky, concatenate("'", texts), texts)
        # Excel would spill the rest of a long cell into the next row.
        if self._excel and pc.max(pc.binary_length(texts)).as_py() > cells.EXCEL_CELL:
            whole = texts.to_pylist()
            kept = list(map(cells.cut_for_excel, whole))
            self._cut += sum(a != b for a, b in zip(whole, kept, strict=True))
            texts = pa.array(kept, pa.string())
        return texts


def _with_decimal_commas(column: pd.Series) -> pd.Series:
    """For the numbers in a column of mixed types."""
    if isinstance(column.dtype, pd.StringDtype):
        return column
    values = [
        cells.cell_text(v).replace(".", ",") if isinstance(v, float | Decimal) else v
        for v in column.tolist()
    ]
    return pd.Series(values, dtype=object)


def report_cut(name: str, count: int) -> None:
    if count:
        logger.warning(
            "%s: %s cell(s) were cut to Excel's %s characters and end in …; plain CSV, JSON Lines "
            "and Parquet keep them whole",
            name,
            f"{count:,}",
            f"{cells.EXCEL_CELL:,}",
        )


def write_json_lines(frame: pd.DataFrame, write: Write) -> None:
    keys = [cells.cell_json(str(title)) for title in frame.columns]
    for columns in chunks(frame):
        parts: list[pa.Array | str] = []
        for key, column in zip(keys, columns, strict=True):
            parts += [f"{',' if parts else '{'}{key}:", _json(column)]
        if parts:
            write(content(concatenate(*parts, "}\n")).to_pybytes())


def _json(column: pd.Series) -> pa.Array:
    values = native(column)
    if values is None:
        return pa.array(map(cells.cell_json, column.tolist()), pa.string())
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_finite(values), values, None)
    if values.type != pa.string():
        return values.cast(pa.string()).fill_null("null")
    data = content(values).to_pybytes()
    # The backslash goes first, or it would double those that the others bring.
    for character in ("\\", '"', *map(chr, range(32))):
        if character.encode() in data:
            values = pc.replace_substring(values, character, cells.cell_json(character)[1:-1])
    return concatenate('"', values, '"').fill_null("null")
