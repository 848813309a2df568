"""The month of a date, as people and programs write it in Italian and English.

General date parsers settle 03/04/2025 cell by cell. Here the whole column settles it, or the user.
"""

import datetime
import logging
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tf_nli.errors import UserError
from tf_nli.tables.cells import cell_text
from tf_nli.tables.names import words
from tf_nli.tables.table import Table

log = logging.getLogger(__name__)

ORDERS = ("dmy", "mdy")
_NAMES = (
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "january february march april may june july august september october november december",
)
_MONTHS = {
    spelling: number
    for names in _NAMES
    for number, name in enumerate(names.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_LONGEST = 60  # Beyond this a cell is prose that happens to hold a date.
_SAMPLE = 200
# Only a column's name tells a serial date from a postcode, or 3.1.10 from a version.
_DATE_COLUMN = re.compile(r"\b(dat[ae]|datum|fecha|giorno|day|mese|month|timestamp)\b")
_VERSION_COLUMN = re.compile(r"\b(v|ver|versi[oó]n\w*|build|release|firmware)\b")
_VERSION = re.compile(r"(?!(\d\d){1,2}\.\d\d\.\d\d$)\d+\.\d+\.\d\d?")
_WRITTEN = re.compile(r"\b(review|recensione|creat|submit|record|post|publish|pubblic|invi|end\b)")

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = r"'?(?P<year>(?:19|20)?\d\d)"
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:°|º|st|nd|rd|th)?"
_GAP = r"[-/., ]+"
_LEAD = r"(?:[^\W\d_]+[.,:]? ){0,4}?"  # "lunedì", "Recensito il".
_TIME = r"(?:(?:t|,? |,? (?:alle|ore|alle ore|at|-) )\d\d?[:.]?\d\d.*)?"
_FORMS = [
    re.compile(_LEAD + form + _TIME)
    for form in (
        rf"{_YEAR}{_GAP}(?P<month>\d\d?){_GAP}{_DAY}",
        rf"(?P<first>\d\d?){_GAP}(?P<second>\d\d?){_GAP}{_ANY_YEAR}",
        rf"{_DAY}[-/., ]*(?:of )?{_NAME}[-/., ]*{_ANY_YEAR}",
        rf"{_NAME}{_GAP}{_DAY}{_GAP}{_ANY_YEAR}",
        rf"{_NAME}{_GAP}{_YEAR}",
        rf"{_NAME}(?:-| ')(?P<year>\d\d)",  # Excel shows a month as mar-25.
        rf"{_YEAR}[-/](?P<month>\d\d?)",
        rf"(?P<month>\d\d?)[-/]{_YEAR}",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    )
]


class _Reading(NamedTuple):
    """A cell's month if days come first, and if months do. They differ only for 03/04/2025."""

    dmy: str | None
    mdy: str | None


def _month(year: str, month: int | str, day: int | str) -> str | None:
    # Two digits go as in strptime: 69 to 99 are of the last century.
    number = int(year) + (0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000)
    try:
        return datetime.date(number, int(month), int(day)).isoformat()[:7]
    except ValueError:
        return None


def _read(text: str) -> _Reading:
    if len(text) <= _LONGEST:
        text = " ".join(text.casefold().split())
        for form in _FORMS:
            if match := form.fullmatch(text):
                parts = match.groupdict()
                if "first" in parts:
                    year, first, second = parts["year"], parts["first"], parts["second"]
                    return _Reading(_month(year, second, first), _month(year, first, second))
                number = _MONTHS[parts["name"]] if "name" in parts else parts["month"]
                month = _month(parts["year"], number, parts.get("day", 1))
                return _Reading(month, month)
    return _Reading(None, None)


def _from_serial(text: str) -> str:
    """Excel's count of days, which it exports when a cell has lost its date format."""
    if match := re.fullmatch(r"([3-5]\d{4})(?:[.,]\d+)?", text):
        return str(datetime.date(1899, 12, 30) + datetime.timedelta(int(match[1])))
    return text


def _readings(values: Sequence[str], column: str, ordered: bool = False) -> list[_Reading] | None:
    name = " ".join(words(column))
    dated = _DATE_COLUMN.search(name)
    if _VERSION_COLUMN.search(name):
        version = any("." in value for value in values)
    else:
        version = not (ordered or _WRITTEN.search(name)) and any(map(_VERSION.fullmatch, values))
    if version and not dated:
        return None
    readings = [_read(_from_serial(value) if dated else value) for value in values]
    return readings if 2 * sum(map(any, readings)) > sum(map(bool, values)) else None


def months(values: Sequence[str], column: str, order: str | None = None) -> list[str] | None:
    """YYYY-MM for each value, or "" where it is no date. None unless most values are dates."""
    if (readings := _readings(values, column, bool(order))) is None:
        return None
    position = ORDERS.index(order or _infer_order(values, readings, column))
    return [reading[position] or "" for reading in readings]


def find_date_column(table: Table) -> Any:
    """The column that says when each review was written. None if there is none, or it is unclear.

    >>> import pandas as pd
    >>> find_date_column(Table(pd.DataFrame({"app": ["3.1.10"], "il": ["14/03/2025"]}), "a.csv"))
    'il'
    """
    found = {}
    for label, cells in table.frame.iloc[:: len(table.frame) // _SAMPLE + 1].items():
        name = " ".join(words(str(label)))
        if label in table.privacy.hidden_columns or re.search("birth|nascita|repl|rispost", name):
            continue
        if readings := _readings(list(map(cell_text, cells.tolist())), name):
            found[label] = readings
    # A survey's start, end and recording tell the same months, so any will do.
    written = [label for label in found if _WRITTEN.search(" ".join(words(str(label))))]
    plain = [label for label in found if _DATE_COLUMN.fullmatch(str(label).casefold())]
    first, *others = plain or written or list(found) or [None]
    pairs = [a == b for other in others for a, b in zip(found[first], found[other], strict=True)]
    return first if sum(pairs) >= 0.95 * len(pairs) else None


def _infer_order(values: Sequence[str], readings: Sequence[_Reading], column: str) -> str:
    differing = [(v, r) for v, r in zip(values, readings, strict=True) if r.dmy != r.mdy]
    day_first = [value for value, reading in differing if not reading.mdy]
    month_first = [value for value, reading in differing if not reading.dmy]
    remedy = "give --date-order dmy or mdy (date_order in Python)"
    if day_first and month_first:
        raise UserError(
            f"column '{column}' has the day first in '{day_first[0]}' and the month first in "
            f"'{month_first[0]}'; mend the file, or {remedy}",
            "mixed-date-order",
            **{"column": column, "day_first": day_first[0], "month_first": month_first[0]},
        )
    # Most days of a month are past the 12th, so a stray one among many settles nothing.
    if 10 * len(telling := day_first or month_first) < len(differing):
        value = next(value for value, reading in differing if all(reading))
        message = f"'{value}' in column '{column}' could have the day or the month first; {remedy}"
        raise UserError(message, "date-order", column=column, value=value)
    if telling:
        first = "day" if day_first else "month"
        log.info("Dates in '%s' have the %s first, as in %s", column, first, telling[0])
    return "mdy" if month_first else "dmy"
