"""Rows of cells, from a text file or a sheet, to a table. Whatever is left out is said."""

import logging
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.cells import cell_text, listing
from tf_nli.tables.header import SAMPLE_ROWS, Row, familiar, find_header, is_blank, row_texts
from tf_nli.tables.names import distinct, tidy
from tf_nli.tables.table import Origin, Table, text_series, typed_series

logger = logging.getLogger(__name__)

_CHUNK_CELLS = 200_000


class Tally:
    """Counts an oddity, so that a million of them make one message."""

    def __init__(self) -> None:
        self.count = 0
        self.first = 0

    def add(self, number: int) -> None:
        self.count += 1
        self.first = self.first or number

    def report(self, prefix: str, message: str, level: int = logging.WARNING) -> None:
        if self.count:
            more = f" and {self.count - 1:,} more" if self.count > 1 else ""
            logger.log(level, "%s %d%s: %s", prefix, self.first, more, message)


def build_table(
    rows: Iterable[Row],
    source: str,
    prefix: str,
    header_row: int | None,
    expect: Sequence[str],
    *,
    typed: bool,
) -> Table:
    """`typed` rows come from a sheet, where a cell's place is sure however long its row is."""
    blank, short, repeated = Tally(), Tally(), Tally()
    header, body = _split_header(_not_blank(rows, blank), source, prefix, header_row, expect)
    columns = _Columns(source, prefix, typed)
    width = 0 if header is None else len(header)
    for number, cells in body:
        if cells == header and width > 1:
            repeated.add(number)
            continue
        if typed or not width:
            width = max(width, len(cells))
        elif len(cells) < width:
            if header is None or not all(map(is_blank, header[len(cells) :])):
                short.add(number)
        elif len(cells) > width:
            if not all(map(is_blank, cells[width:])):
                raise UserError(
                    f"{prefix} {number}: {len(cells)} cells where {width} are expected; put quotes "
                    "around a text that holds the separator, or give --separator, --header-row, "
                    "or --format txt for one text a line"
                )
            del cells[width:]
        columns.add(number, cells, width)
    series = columns.finish(width)
    blank.report(prefix, "skipped as blank", logging.INFO)
    repeated.report(prefix, "skipped as a repeat of the header")
    short.report(
        prefix,
        f"fewer than {width} cells, so the last columns were left empty; look for a footer, or a "
        "line break in a text without quotes",
    )
    frame = _name_columns(series, header or [], source)
    return Table(frame, source, (Origin(prefix, columns.numbers),))


def _not_blank(rows: Iterable[Row], blank: Tally) -> Iterator[Row]:
    for row in rows:
        # A lone "" is how CSV writers spell an empty cell in a table of one column.
        if all(map(is_blank, row.cells)) and row.cells != [""]:
            blank.add(row.number)
        else:
            yield row


def _split_header(
    rows: Iterator[Row], source: str, prefix: str, header_row: int | None, expect: Sequence[str]
) -> tuple[list[Any] | None, Iterator[Row]]:
    if header_row:
        found = next((row for row in rows if row.number >= header_row), None)
        if found is None or found.number != header_row:
            raise UserError(f"{prefix} {header_row} holds no column names; check --header-row")
        return found.cells, rows
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise UserError(f"{source} is empty; check that it was saved or exported in full")
    if header_row == 0:
        return None, chain(sample, rows)
    start, named = find_header(sample, expect)
    first = sample[start]
    if start:
        logger.info(
            "%s %d: the table starts here, below a title; if not, give --header-row",
            prefix,
            first.number,
        )
    if not named:
        logger.warning(
            "%s %d looks like data and was kept as a row; if it names the columns, give "
            "--header-row %d",
            prefix,
            first.number,
            first.number,
        )
        return None, chain(sample[start:], rows)
    if len(row_texts(first)) == 1 and not any(familiar(first, expect)):
        logger.warning(
            "%s %d: %s was taken as the column's name; if it is data, give --header-row 0",
            prefix,
            first.number,
            listing(row_texts(first)),
        )
    return first.cells, chain(sample[start + 1 :], rows)


class _Columns:
    """Turns rows into columns a chunk at a time, so that text is never all in Python objects."""

    def __init__(self, source: str, prefix: str, typed: bool) -> None:
        self.numbers = array("q")
        self._source, self._prefix, self._typed = source, prefix, typed
        self._columns: list[list[Any]] = []  # Of values if typed, else of Arrow arrays.
        self._pending: list[list[Any]] = []
        self._filled = 0

    def add(self, number: int, cells: list[Any], width: int) -> None:
        self.numbers.append(number)
        self._pending.append(cells)
        if len(self._pending) * width >= _CHUNK_CELLS:
            self._flush(width)

    def finish(self, width: int) -> list[pd.Series]:
        self._flush(width)
        if self._typed:
            return [typed_series(values) for values in self._columns]
        return [text_series(pa.chunked_array(c, pa.large_string())) for c in self._columns]

    def _flush(self, width: int) -> None:
        rows, self._pending = self._pending, []
        done = len(self.numbers) - len(rows)
        self._filled += sum(map(len, rows))
        limits.check_shape(self._source, len(self.numbers), width, self._filled)
        self._columns += [[None] * done for _ in range(width - len(self._columns))]
        empty = [None if self._typed else ""]
        for cells in rows:
            if len(cells) < width:
                cells += empty * (width - len(cells))
        for column, values in zip(self._columns, zip(*rows, strict=True), strict=False):
            if self._typed:
                column += values
                longest = max(len(v) if isinstance(v, str) else 0 for v in values)
            else:
                column.append(pa.array(values, pa.large_string()))
                longest = pc.max(pc.utf8_length(column[-1])).as_py()
            if longest > limits.MAX_CELL:
                at = [len(cell_text(value)) for value in values].index(longest)
                raise limits.cell_too_long(f"{self._prefix} {self.numbers[done + at]}")


def _name_columns(series: list[pd.Series], header: list[Any], source: str) -> pd.DataFrame:
    names = [tidy(cell_text(cell)) for cell in header] + [""] * (len(series) - len(header))
    if any(len(name) > limits.MAX_CELL for name in names):
        raise limits.cell_too_long(source)
    final = distinct(names)
    if renamed := [new for old, new in zip(names, final, strict=True) if old and old != new]:
        logger.warning("%s repeats column names; the repeats are now %s", source, listing(renamed))
    # A column with neither a name nor a value is only a margin or a trailing separator.
    kept = {
        new: values
        for old, new, values in zip(names, final, series, strict=True)
        if old or not all(map(is_blank, values.dropna()))
    }
    if not kept:
        raise UserError(f"{source} is empty; check that it was saved or exported in full")
    return pd.DataFrame(kept, copy=False)
