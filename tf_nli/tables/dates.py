"""The month of a date, as people and programs write it in Italian and English.

General date parsers settle 03/04/2025 cell by cell. Here the whole column settles it, or the user.
"""

import datetime
import logging
import re
from collections.abc import Sequence
from typing import NamedTuple

from tf_nli.errors import UserError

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
# Only a column's name tells a serial date from a postcode.
_DATE_COLUMN = re.compile(r"(?<![a-z])(?:dat[ae]|giorno|day|mese|month)(?![a-z])")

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


def months(values: Sequence[str], column: str, order: str | None = None) -> list[str] | None:
    """YYYY-MM for each value, or "" where it is no date. None unless most values are dates."""
    serial = _DATE_COLUMN.search(column.casefold())
    readings = [_read(_from_serial(value) if serial else value) for value in values]
    if 2 * sum(map(any, readings)) <= sum(map(bool, values)):
        return None
    position = ORDERS.index(order or _infer_order(values, readings, column))
    return [reading[position] or "" for reading in readings]


def _infer_order(values: Sequence[str], readings: Sequence[_Reading], column: str) -> str:
    differing = [(v, r) for v, r in zip(values, readings, strict=True) if r.dmy != r.mdy]
    day_first = next((value for value, reading in differing if not reading.mdy), None)
    month_first = next((value for value, reading in differing if not reading.dmy), None)
    remedy = "give --date-order dmy or mdy (date_order in Python)"
    if day_first and month_first:
        raise UserError(
            f"column '{column}' has the day first in '{day_first}' and the month first in "
            f"'{month_first}'; mend the file, or {remedy}"
        )
    if day_first or month_first:
        first = "day" if day_first else "month"
        log.info(
            "Dates in '%s' have the %s first, as in %s", column, first, day_first or month_first
        )
    elif differing:
        raise UserError(
            f"'{differing[0][0]}' in column '{column}' could have the day or the month first; "
            + remedy
        )
    return "mdy" if month_first else "dmy"
