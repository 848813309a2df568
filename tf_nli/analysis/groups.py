"""Which hotel, month or other group each row belongs to."""

import logging
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tf_nli.errors import UserError
from tf_nli.questions.queries import tidy
from tf_nli.tables import Table, dates
from tf_nli.tables.columns import Names, as_names, find_column

log = logging.getLogger(__name__)

MAX_GROUPS = 100_000


@dataclass(frozen=True)
class Groups:
    """The grouping columns, each group's values in them ("" for none), and each row's group."""

    columns: tuple[str, ...]
    keys: list[tuple[str, ...]]
    of_row: NDArray[np.intp]
    monthly: bool = False  # Whether there is one column, and it holds dates.


By: TypeAlias = Names | pd.Series | pd.DataFrame | Groups


def group_rows(reviews: pd.DataFrame | Table, by: By, date_order: str | None = None) -> Groups:
    """With no `by`, all rows are one group."""
    if isinstance(by, Groups):
        return by
    if date_order not in (None, *dates.ORDERS):
        raise UserError(f"date_order is {date_order!r}; use 'dmy' or 'mdy'")
    frame = chosen_columns(reviews, by)
    columns = tuple(map(str, frame.columns))
    if not columns:
        return Groups((), [()], np.zeros(len(frame), np.intp))
    read = [_keys(frame.iloc[:, i], name, date_order) for i, name in enumerate(columns)]
    values = [column for column, _ in read]
    keys = sorted(set(zip(*values, strict=True)), key=lambda key: [value_order(v) for v in key])
    if len(keys) > MAX_GROUPS:
        raise UserError(
            f"{' and '.join(columns)} would make {len(keys):,} groups, over the limit of "
            f"{MAX_GROUPS:,}; group by a column with fewer values"
        )
    number = {key: i for i, key in enumerate(keys)}
    of_row = np.fromiter((number[key] for key in zip(*values, strict=True)), np.intp, len(frame))
    return Groups(columns, keys, of_row, monthly=len(read) == 1 and read[0][1])


def group_months(reviews: pd.DataFrame | Table, date: By, date_order: str | None = None) -> Groups:
    months = group_rows(reviews, date, date_order)
    if not months.monthly:
        raise UserError(f"'{', '.join(months.columns)}' is not a column of dates; name another")
    return months


def chosen_columns(
    reviews: pd.DataFrame | Table, names: Names | pd.Series | pd.DataFrame
) -> pd.DataFrame:
    """The columns of those names, or the given ones in the order of the reviews."""
    table = reviews if isinstance(reviews, Table) else Table(reviews, "the table")
    if isinstance(names, pd.Series | pd.DataFrame):
        return _aligned(names, table.frame.index)
    return table.frame[list(dict.fromkeys(find_column(table, n) for n in as_names(names)))]


def _aligned(by: pd.Series | pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    frame = by.to_frame(by.name or "group") if isinstance(by, pd.Series) else by
    if frame.index.equals(index):
        return frame
    if not frame.index.is_unique or not index.isin(frame.index).all():
        raise UserError("the column does not have the reviews' index; take both from one DataFrame")
    return frame.loc[index]


def value_order(value: str) -> tuple[bool, float, str, str]:
    """Numbers by size, then words, then the blank."""
    number = value.replace(",", ".", 1)
    size = float(number) if number.replace(".", "", 1).isdecimal() else np.inf
    return not value, size, value.casefold(), value


def _text(value: Any) -> str:
    # A missing value turns a column of whole numbers into floats.
    whole = isinstance(value, float) and value.is_integer()
    return str(int(value)) if whole else tidy(str(value))


def _keys(column: pd.Series, name: str, date_order: str | None) -> tuple[np.ndarray, bool]:
    """Each row's value, and whether those are months."""
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError):
        raise UserError(f"column '{name}' holds lists or records; group by another") from None
    texts = [_text(value) for value in distinct]
    if (months := dates.months(texts, name, date_order)) is not None:
        log.info("Grouping by the month of '%s'", name)
        if unread := [i for i, text in enumerate(texts) if text and not months[i]]:
            log.warning(
                "'%s' is not a date in %s of the rows, such as '%.40s'; they count as blank",
                *(name, f"{np.isin(codes, unread).sum():,}", texts[unread[0]]),
            )
        texts = months
    return np.array([*texts, ""], object)[codes], months is not None  # A missing value has code -1.
