"""A text file's numbers and dates as numbers and dates, so that Excel can sum and sort them."""

import datetime
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import pandas as pd
from dateutil import parser

from tf_nli.errors import UserError
from tf_nli.tables import dates

_MOSTLY = 0.8
_DAY = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}([T ]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M|Z)?)?")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})([.,]\d{1,15})?")
_CODE = re.compile(r"0\d+|\+\d+|\d{12,}")  # One of these makes the whole column identifiers.
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def with_types(frame: pd.DataFrame, texts: Collection[str], order: str | None) -> pd.DataFrame:
    """Whatever could be read in two ways stays text, as do the columns `texts`."""
    result = frame.copy(deep=False)
    for place, (label, column) in enumerate(frame.items()):
        if (name := str(label)) not in texts and isinstance(column.dtype, pd.StringDtype):
            cells = [cell for cell in column.dropna().unique() if cell.strip()]
            if typed := _dates(cells, name, order) or _numbers(cells, name):
                values = [typed.get(cell, cell) for cell in column.tolist()]
                result.isetitem(place, pd.Series(values, frame.index, dtype=object))
    return result


def _dates(cells: list[str], name: str, order: str | None) -> dict[str, Any]:
    """Each in the month in which the report counts it."""
    cells, found = [cell for cell in cells if _DAY.fullmatch(cell.strip())], {}
    months = None
    with suppress(UserError):
        months = dates.months([cell.strip() for cell in cells], name, order)
    for cell, month in zip(cells, months or (), strict=False):
        for day_first in (False, True):
            with suppress(ValueError, OverflowError):
                moment: datetime.datetime = parser.parse(cell, dayfirst=day_first, ignoretz=True)
                if f"{moment:%Y-%m}" == month:
                    found[cell] = moment
                    break
    return found


def _numbers(cells: list[str], name: str) -> dict[str, Any]:
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell.strip())]
    marked = [cell.strip() for cell in numbers if re.search("[.,]", cell)]
    unclear = len({"," in cell for cell in marked}) > 1 or all(map(_THOUSANDS.fullmatch, marked))
    if (
        len(numbers) < min(_MOSTLY * len(cells), len(cells) - 1)
        or any(_CODE.fullmatch(cell.strip()) for cell in cells)
        or (marked and (unclear or re.search("vers|build|release", name, re.I)))
    ):
        return {}
    return {cell: (float if marked else int)(cell.replace(",", ".")) for cell in numbers}
