"""Rows of cells, from a text file or a sheet, to a table. Whatever is left out is said."""

import logging
import re
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, zip_longest
from typing import Any

import pandas as pd
import pyarrow as pa

from tf_nli.errors import UserError
from tf_nli.tables import header, limits
from tf_nli.tables.cells import listing
from tf_nli.tables.header import Row, is_blank, is_figure, row_texts
from tf_nli.tables.names import distinct, tidy
from tf_nli.tables.table import Origin, Privacy, Table, text_series, typed_series

log = logging.getLogger(__name__)

_CHUNK_ROWS = 1000
_TOTAL = re.compile(r"(grand )?(total[ei]?|sum|somma|summe|average|media)( \w+)?:?", re.IGNORECASE)


def empty_file(name: str) -> UserError:
    return UserError(f"{name} is empty; check that it was saved in full", "empty", file=name)


def build_table(
    rows: Iterable[Row],
    name: str,
    unit: str,
    header_row: int | None,
    expect: Sequence[str],
    hidden_rows: Collection[int] = (),
    hidden_columns: Collection[int] = (),
) -> Table:
    """Rows whose `unit` is "line" hold texts, and may be no wider than the header.

    Hidden rows are given by their numbers, and hidden columns by their positions.
    """
    typed, at = unit != "line", f"{name}, {unit}"
    # A lone "" is how CSV writers spell an empty cell in a table of one column.
    filled = (row for row in rows if not all(map(is_blank, row.cells)) or row.cells == [""])
    headers, body = _split_header(filled, name, unit, header_row, expect)
    names, questions = _names(headers)
    top = headers[0].cells if headers else []
    numbers, count = array("q"), 0
    columns: list[list[Any]] = [[] for _ in top]  # Of values if typed, else of Arrow arrays.
    body = (row for row in _without_totals(body, at) if row.cells != top or len(top) == 1)
    while chunk := list(islice(body, _CHUNK_ROWS)):
        cells = [row.cells for row in chunk]
        width = max(len(columns), *map(len, cells)) if typed else len(columns) or len(cells[0])
        count += sum(map(len, cells))
        limits.check_shape(name, len(numbers) + len(chunk), width, count)
        for number, row in chunk:
            if len(row) > width and not all(map(is_blank, row[width:])):
                raise UserError(
                    f"{at} {number}: {len(row)} cells where {width} are expected; put quotes "
                    "around a text that holds the separator, or give --separator or --format txt",
                    "long-row",
                    **{"file": name, "line": number, "cells": len(row), "expected": width},
                )
        columns += [[None] * len(numbers) for _ in range(width - len(columns))]
        numbers.extend(row.number for row in chunk)
        by_column = zip_longest(range(width), *cells, fillvalue=None if typed else "")
        for column, (_, *values) in zip(columns, by_column, strict=False):
            column += values if typed else [pa.array(values, pa.large_string())]
    limits.check_shape(name, len(numbers), len(columns))
    names += [""] * (len(columns) - len(names))
    final, data = distinct(names), {}
    for given, title, parts in zip(names, final, columns, strict=True):
        series = (
            typed_series(parts) if typed else text_series(pa.chunked_array(parts, "large_utf8"))
        )
        # A column with neither a name nor a value is only a margin or a trailing separator.
        if given or not all(map(is_blank, series.dropna())):
            data[title] = series
    if not data:
        raise empty_file(name)
    if renamed := [new for old, new in zip(names, final, strict=True) if old and old != new]:
        log.info("%s repeats column names; the repeats are now %s", name, listing(renamed))
    privacy = Privacy(
        hidden_rows=frozenset(i for i, number in enumerate(numbers) if number in hidden_rows),
        hidden_columns=frozenset(title for i, title in enumerate(final) if i in hidden_columns),
    )
    asked = {title: text for title, text in zip(final, questions, strict=False) if text}
    return Table(pd.DataFrame(data), name, (Origin(name, unit, numbers),), privacy, asked)


def _split_header(
    rows: Iterator[Row], name: str, unit: str, header_row: int | None, expect: Sequence[str]
) -> tuple[list[Row], Iterator[Row]]:
    rows = dropwhile(lambda row: row.number < (header_row or 0), rows)
    sample = list(islice(rows, header.SAMPLE_ROWS))
    if header_row and (not sample or sample[0].number != header_row):
        message = f"{name}, {unit} {header_row} holds no column names; check --header-row"
        raise UserError(message, "no-header", file=name, line=header_row)
    if not sample:
        raise empty_file(name)
    start, named = header.find_header(sample, expect) if header_row is None else (0, header_row > 0)
    del sample[:start]
    count = 1 + header.count_subheaders(sample, bool(header_row)) if named else 0
    at = f"{name}, {unit} {sample[0].number}"
    if start:
        log.info("%s: the table starts here, below a title", at)
    if count > 1:
        log.info("%s: the header takes %d rows", at, count)
    elif not named and header_row is None:
        log.info("%s is data, so the columns have no names; else give --header-row", at)
    return sample[:count], chain(sample[count:], rows)


def _names(headers: list[Row]) -> tuple[list[str], list[str]]:
    """The columns' names, and what a second row of the header says of them."""
    first, second, *_ = [list(map(tidy, row_texts(row))) for row in headers] + [[], []]
    names, question = [], ""
    for name, option in zip_longest(first, second, fillvalue=""):
        question = name or question
        names.append(name or (option and f"{question} - {option}"))
    return names, second


def _without_totals(rows: Iterator[Row], at: str) -> Iterator[Row]:
    last = next(rows, None)
    for row in rows:
        yield last  # type: ignore[misc]
        last = row
    if last:
        label, *rest = [text for text in row_texts(last) if text] or [""]
        if _TOTAL.fullmatch(label) and rest and all(map(is_figure, rest)):
            log.info("%s %d: skipped as a row of totals", at, last.number)
        else:
            yield last
