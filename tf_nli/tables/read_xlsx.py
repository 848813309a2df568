"""Excel workbooks."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any
from xml.parsers import expat

import openpyxl

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.cells import listing
from tf_nli.tables.grid import Tally, build_table
from tf_nli.tables.header import Row, familiar, find_header, is_blank, row_texts
from tf_nli.tables.names import is_text_name, name_key
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.source import Source
from tf_nli.tables.table import Table

logger = logging.getLogger(__name__)

_SHEET_ROWS = 1_048_576
# A workbook spells control characters this way, and openpyxl leaves them spelled.
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_")
_ROW_SPAN = re.compile(r"[A-Z]+(\d{1,7}):[A-Z]+(\d{1,7})")


@dataclass
class _Notes:
    """What openpyxl's streaming reader does not tell of a sheet."""

    formulas: bool = False
    merged_down: tuple[str, int] | None = None  # The last such range, and its last row.


def read_workbook(source: Source, options: ReadOptions, expect: Sequence[str]) -> Table:
    try:
        with ExitStack() as stack:
            stack.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module="openpyxl")  # They concern styles.
            file = stack.enter_context(source.seekable())
            notes = _inspect(file, source)

            def load(data_only: bool) -> Any:
                book = openpyxl.load_workbook(
                    file, read_only=True, data_only=data_only, keep_links=False
                )
                return stack.enter_context(closing(book))

            sheet = _choose_sheet(load(True), source.name, options.sheet, expect)
            note = notes.get(getattr(sheet, "_worksheet_path", ""), _Notes())
            formulas = load(False)[sheet.title] if note.formulas else None
            return _read_sheet(sheet, formulas, note, source.name, options, expect)
    except (UserError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets almost any exception out of a damaged file.
        raise UserError(
            f"{source.name} is not a readable xlsx workbook ({type(error).__name__}); open it in "
            "Excel and save it again as .xlsx or CSV"
        ) from error


def _inspect(file: IO[bytes], source: Source) -> dict[str, _Notes]:
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        if not any(name.endswith(".xml") and name.startswith("xl/") for name in names):
            raise UserError(
                f"{source.name} is a zip archive but no xlsx workbook; unpack it, or save it as "
                ".xlsx or CSV"
            )
        # zipfile stops at a member's declared size, so for deflate these sizes can be trusted.
        members = archive.infolist()
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise zipfile.BadZipFile
        limits.check_expansion(source.name, source.size, sum(m.file_size for m in members))
        return {m.filename: _inspect_part(archive, m, source.name) for m in members}


def _inspect_part(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> _Notes:
    notes = _Notes()
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.MAX_NESTING:
            raise limits.nested_too_deep(name)
        if tag == "f" or tag.endswith(":f"):
            notes.formulas = True
        elif tag.endswith("mergeCell"):
            span = _ROW_SPAN.fullmatch(attributes.get("ref", ""))
            if span and span[1] != span[2] and int(span[2]) > (notes.merged_down or ("", 0))[1]:
                notes.merged_down = span[0], int(span[2])

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse(*_: object) -> None:
        raise UserError(
            f"{name} declares an XML document type or entities, which Excel never writes; get a "
            "fresh export"
        )

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        with archive.open(member) as part:
            while block := part.read(1 << 20):
                parser.Parse(block)
    except expat.ExpatError:
        if member.filename.endswith((".xml", ".rels")):  # Other parts may be pictures.
            raise
    return notes


def _choose_sheet(book: Any, name: str, wanted: str | int | None, expect: Sequence[str]) -> Any:
    sheets = book.worksheets
    if wanted is not None:
        for sheet in sheets:
            if isinstance(wanted, str) and name_key(sheet.title) == name_key(wanted):
                return sheet
        if str(wanted).isdecimal() and 1 <= int(wanted) <= len(sheets):
            return sheets[int(wanted) - 1]
        titles = listing(sheet.title for sheet in sheets)
        raise UserError(f"{name} has no sheet {listing([wanted])}; choose among {titles}")
    merits = {}
    for sheet in sheets:
        filled = (row for row in _rows(sheet, name) if not all(map(is_blank, row.cells)))
        if rows := list(islice(filled, 40)):
            header = rows[find_header(rows, expect)[0]]
            named = any(map(is_text_name, row_texts(header)))
            prose = sum(any(text.count(" ") > 2 for text in row_texts(row)) for row in rows)
            visible = sheet.sheet_state == "visible"
            merits[sheet] = (visible, familiar(header, expect)[0], named and prose > 0, prose)
    if not merits:
        raise UserError(f"{name} is empty; check that it was saved or exported in full")
    # Among sheets that name a text column the first wins; among the others, the wordiest.
    best = max(merits, key=lambda s: (*merits[s][:3], 0 if merits[s][2] else merits[s][3]))
    if others := [sheet.title for sheet in merits if sheet is not best]:
        logger.warning(
            "%s: reading sheet %s and not %s; choose another with --sheet",
            name,
            listing([best.title]),
            listing(others),
        )
    return best


def _read_sheet(
    sheet: Any, formulas: Any, note: _Notes, name: str, options: ReadOptions, expect: Sequence[str]
) -> Table:
    prefix = f"{name}, sheet {listing([sheet.title])}, row"
    uncomputed = Tally()
    rows = _rows(sheet, name, formulas, uncomputed)
    table = build_table(rows, name, prefix, options.header_row, expect, typed=True)
    uncomputed.report(
        prefix, "a formula has no saved result and was read as text; saving in Excel computes it"
    )
    numbers = table.origins[0].numbers
    if note.merged_down and numbers and note.merged_down[1] >= numbers[0]:
        logger.warning(
            "%s has cells merged across rows, such as %s; only the first row gets their value",
            name,
            note.merged_down[0],
        )
    return table


def _rows(
    sheet: Any, name: str, formulas: Any = None, uncomputed: Tally | None = None
) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some exporters state a wrong size, which would cut the table.
    written = None
    if formulas is not None:
        formulas.reset_dimensions()
        written = formulas.iter_rows(values_only=True)
    spanned = filled = widest = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > _SHEET_ROWS:
            raise UserError(f"{name} has more rows than a sheet can hold; export it as CSV")
        cells = [None if cell.value is None else _value(cell) for cell in row]
        for i, formula in enumerate(next(written) if written else ()):
            # A formula whose result is "" has the type "str".
            if cells[i] is None and isinstance(formula, str) and row[i].data_type == "n":
                cells[i] = formula
                if uncomputed:
                    uncomputed.add(number)
        spanned += len(cells)
        filled += len(cells) - cells.count(None)
        widest = max(widest, len(cells))
        limits.check_shape(name, spanned // max(widest, 1), widest, filled)
        while cells and cells[-1] is None:
            cells.pop()
        yield Row(number, cells)


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value) or None
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return f"{value:0{len(cell.number_format)}d}"  # A code such as 007, as Excel shows it.
    return value
