"""Excel workbooks in which every text stays text."""

import datetime
import logging
import math
import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tf_nli.errors import UserError
from tf_nli.files import temporary_folder
from tf_nli.progress import progress
from tf_nli.tables.cells import cell_text, cut_for_excel, is_missing, listing, looks_like_formula
from tf_nli.tables.output import chunks, replacing, report_cut
from tf_nli.tables.table import PUBLIC, Privacy

logger = logging.getLogger(__name__)

SHEET_ROWS = 1_048_576 - 1  # Below the header.
_SHEET_COLUMNS = 16_384
_DIGITS = 15  # Excel turns any further digits into zeros.
_STYLES = {
    "header": {"bold": True, "bg_color": "#E7ECF2", "text_wrap": True, "valign": "top"},
    "guarded": {"quote_prefix": True},  # Stays text even after the user edits the cell.
    "percent": {"num_format": "0.0%"},
    "date": {"num_format": "yyyy-mm-dd"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "time": {"num_format": "hh:mm:ss"},
}


def write_workbook(
    sheets: Mapping[str, pd.DataFrame],
    path: str | Path,
    *,
    percent: Collection[str] = (),
    privacy: Privacy = PUBLIC,
    input_sheet: str | None = None,
    wrap: bool = False,
) -> None:
    """Writes each frame as a sheet with a frozen header, filters and fitted widths.

    `percent` names the columns, on any sheet, whose fractions are shown as percentages. Rows that
    do not fit on a sheet go on to another, and a text too long for a cell is cut, with a warning.
    `privacy` is the input's, whose rows and columns are on `input_sheet`, or else on the first.
    `wrap` shows each text whole, over several lines.
    """
    import xlsxwriter

    name = Path(path).name
    if any(frame.shape[1] > _SHEET_COLUMNS for frame in sheets.values()):
        message = f"{name} would pass Excel's {_SHEET_COLUMNS:,} columns; write CSV instead"
        raise UserError(message, "too-many-columns", file=name, limit=_SHEET_COLUMNS)
    with (
        replacing(path, privacy) as temporary,
        temporary_folder() as scratch,
        progress(sum(map(len, sheets.values())), "Writing", "rows") as bar,
    ):
        settings = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        if wrap:
            settings["default_format_properties"] = {"text_wrap": True, "valign": "top"}
        book = xlsxwriter.Workbook(str(temporary), settings)
        writer = _Writer(book, {percent} if isinstance(percent, str) else set(percent), bar)
        for title, frame in sheets.items():
            starts = range(0, max(len(frame), 1), SHEET_ROWS)
            hiding = privacy if title == (input_sheet or next(iter(sheets))) else PUBLIC
            parts = (frame.iloc[at : at + SHEET_ROWS] for at in starts)
            titles = [writer.add_sheet(title, part, hiding) for part in parts]
            if len(titles) > 1:
                logger.warning(
                    "%s: too many rows for one sheet, so they run over %s", name, listing(titles)
                )
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
    report_cut(writer.cut)


class _Writer:
    def __init__(self, book: Any, percent: set[str], bar: Any) -> None:
        self.cut = 0
        self._book, self._percent, self._bar = book, percent, bar
        self._styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        self._titles = {"history"}  # Excel keeps that name for itself.

    def add_sheet(self, title: str, frame: pd.DataFrame, privacy: Privacy) -> str:
        sheet = self._book.add_worksheet(self._free_title(title))
        sheet.freeze_panes(1, 0)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        if frame.shape[1]:
            sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
        for i, column in enumerate(frame.columns):
            options = {"hidden": column in privacy.hidden_columns}
            sheet.set_column(i, i, _width(str(column), frame.iloc[:200, i]), None, options)
            self._text(sheet, 0, i, str(column), self._styles["header"])
        styles = [self._styles["percent"] if c in self._percent else None for c in frame.columns]
        row, hidden = 0, frame.index.isin(privacy.hidden_rows)
        for columns in chunks(frame):
            for values in zip(*columns, strict=True):
                row += 1
                if hidden[row - 1]:
                    sheet.set_row(row, options={"hidden": True})
                for i, value in enumerate(values):
                    self._cell(sheet, row, i, value, styles[i])
                self._bar.update()
        return str(sheet.name)

    def _free_title(self, title: str) -> str:
        base = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title)[:31].strip("' ") or "Sheet"
        title, number = base, 1
        while title.lower() in self._titles:
            number += 1
            suffix = f" ({number})"
            title = base[: 31 - len(suffix)] + suffix
        self._titles.add(title.lower())
        return title

    def _cell(self, sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
        if isinstance(value, str):
            self._text(sheet, row, column, value)
        elif is_missing(value):
            return
        elif isinstance(value, bool | np.bool_):
            sheet.write_boolean(row, column, bool(value))
        elif _fits_as_number(value):
            sheet.write_number(row, column, value, style)
        elif kind := _time_style(value):
            sheet.write_datetime(row, column, value, self._styles[kind])
        else:
            self._text(sheet, row, column, cell_text(value))

    def _text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        if not text:
            return
        kept = cut_for_excel(text)
        self.cut += kept != text
        if style is None and looks_like_formula(kept):
            style = self._styles["guarded"]
        if kept.startswith("<r>") and kept.endswith("</r>"):
            # XlsxWriter would copy such a text into the sheet as XML. In pieces, it is escaped.
            styled = [style] if style else []
            sheet.write_rich_string(row, column, kept[0], kept[1], kept[2:], *styled)
        else:
            sheet.write_string(row, column, kept, style)


def _fits_as_number(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return math.isfinite(value)
    if isinstance(value, Decimal):
        digits = len(value.as_tuple().digits)
        return value.is_finite() and digits <= _DIGITS and abs(value.adjusted()) < 300
    return isinstance(value, int | np.integer) and abs(int(value)) < 10**_DIGITS


def _time_style(value: Any) -> str | None:
    """None for what Excel cannot hold: time zones, and days before its calendar is right."""
    if getattr(value, "tzinfo", None):
        return None
    if isinstance(value, datetime.time):
        return "time"
    if not isinstance(value, datetime.date) or (value.year, value.month) < (1900, 3):
        return None
    timed = isinstance(value, datetime.datetime) and value.time() != datetime.time()
    return "moment" if timed else "date"


def _width(title: str, sample: pd.Series) -> int:
    lengths = sorted(len(cell_text(value)) for value in sample.tolist())
    usual = lengths[len(lengths) * 9 // 10] if lengths else 0
    if sample.dtype.kind == "f":
        usual = min(usual, 8)
    return min(60, max(8, usual + 2, min(len(title), 24) + 3))
