"""Workbooks: xlsx, xls and ods."""

import datetime
import io
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import python_calamine as calamine
import xlrd
from defusedxml import ElementTree

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.cells import cell_text, listing
from tf_nli.tables.grid import build_table, empty_file
from tf_nli.tables.header import Row, is_blank
from tf_nli.tables.names import name_key
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.sheet_formats import (
    SheetFormats,
    ods_formats,
    with_zeros,
    xls_formats,
    xlsx_formats,
)
from tf_nli.tables.source import Source
from tf_nli.tables.table import Table

_LABEL_WORDS = 5  # A merged cell with more is a review, which must count once.
# calamine gives every number as a float, and midnight as a date.
_CONVERT: dict[type, Callable[[Any], Any]] = {
    float: lambda value: int(value) if value.is_integer() and abs(value) < 1e16 else value,
    datetime.date: lambda value: datetime.datetime.combine(value, datetime.time()),
    calamine.CellError: lambda error: error.value,
}


def read_sheets(source: Source, options: ReadOptions, expect: Sequence[str]) -> dict[str, Table]:
    """The sheets that `options` names, or else all the visible ones that are not empty."""
    tables, misfit = {}, empty_file(source.name)
    try:
        formats_of = _formats(source)
        book = calamine.load_workbook(io.BytesIO(source.data))
        for title in _titles(book, source, options.sheet):
            formats = formats_of(title)
            sheet = book.get_sheet_by_name(title, load_merged_cells=formats_of.func != ods_formats)
            rows = map(Row._make, enumerate(_cells(sheet, formats, formats_of.func), 1))
            hidden = ({row + 1 for row in formats.hidden_rows}, formats.hidden_columns)
            name = f"{source.name}, sheet {listing([title])}"
            try:
                tables[title] = build_table(
                    rows, name, "row", options.header_row, expect, *() if options.unhide else hidden
                )
            except UserError as error:
                if error.code not in ("empty", "no-header") or options.sheet is not None:
                    raise
                misfit = error
    except (UserError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A damaged file lets out almost any, even Rust's panic.
        problem = "is damaged or has a password; open it and save it again as plain .xlsx or CSV"
        raise source.error(problem, "unreadable-workbook") from error
    if not tables:
        raise misfit
    return tables


def _formats(source: Source) -> partial[SheetFormats]:
    """Checks the limits, and returns a function of a sheet's title."""
    if not source.data.startswith(b"PK"):
        old = xlrd.open_workbook(
            file_contents=source.data, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
        return partial(xls_formats, old)
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    limits.check_expansion(source.name, source.size, sum(m.file_size for m in archive.infolist()))
    if archive.testzip():  # zipfile stops at the declared sizes, so this also shows them true.
        raise zipfile.BadZipFile
    for part in archive.namelist():
        with archive.open(part) as file:
            if part.endswith(".xml") and b"<!DOCTYPE" in file.read(4096) and "META" not in part:
                raise source.error("declares XML entities; get a fresh export", "damaged")
    if "xl/workbook.xml" in archive.namelist():
        return partial(xlsx_formats, archive, name=source.name)
    if "content.xml" not in archive.namelist():
        problem = "is a zip archive but no workbook; unpack it, or save it as .xlsx or CSV"
        raise source.error(problem, "not-a-table")
    content = ElementTree.fromstring(archive.read("content.xml"))
    for title in content.iterfind(".//{*}table"):  # calamine reads them all as it opens the file.
        ods_formats(content, next(v for k, v in title.items() if k.endswith("}name")), source.name)
    return partial(ods_formats, content, name=source.name)


def _titles(book: Any, source: Source, wanted: Any) -> list[str]:
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    if wanted is None:
        return [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    titles, found = [sheet.name for sheet in sheets], []
    by_number = {str(number): title for number, title in enumerate(titles, 1)}
    by_name = by_number | {name_key(title): title for title in titles}
    for one in [wanted] if isinstance(wanted, str | int) else wanted:
        if not (title := (by_name if isinstance(one, str) else by_number).get(name_key(str(one)))):
            problem = f"has no sheet {listing([one])}; choose among {listing(titles)}"
            raise source.error(problem, "no-sheet", sheet=one, sheets=titles)
        found.append(title)
    return found


def _cells(sheet: Any, formats: SheetFormats, reader: Any) -> list[list[Any]]:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    for row in rows:
        row[:] = [_CONVERT[type(v)](v) if type(v) in _CONVERT else v for v in row]
    for (r, c), value in formats.values.items():
        rows += [[] for _ in range(r + 1 - len(rows))]
        rows[r] += [None] * (c + 1 - len(rows[r]))
        rows[r][c] = value
    for (r, c), pattern in formats.zeros.items():
        if r < len(rows) and c < len(rows[r]) and type(rows[r][c]) is int and rows[r][c] >= 0:
            rows[r][c] = with_zeros(rows[r][c], pattern)
    for (top, c), (bottom, _) in () if reader is ods_formats else sheet.merged_cell_ranges:
        merged = [row for row in rows[top : bottom + 1] if c < len(row)]
        if merged and len(cell_text(merged[0][c]).split()) <= _LABEL_WORDS:
            for row in merged[1:]:
                row[c] = None if all(map(is_blank, row)) else merged[0][c]
    return rows
