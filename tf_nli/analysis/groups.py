"""Counts and shares of answers, for all reviews or for each hotel or month."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tf_nli.classes import CLASSES
from tf_nli.errors import UserError
from tf_nli.questions.queries import tidy
from tf_nli.tables import Table, dates
from tf_nli.tables.columns import Names, as_names, find_column

log = logging.getLogger(__name__)

MAX_GROUPS = 100_000
SHARES = tuple(f"{name}_share" for name in CLASSES)


@dataclass(frozen=True)
class Groups:
    """The grouping columns, each group's values in them ("" for none), and each row's group."""

    columns: tuple[str, ...]
    keys: list[tuple[str, ...]]
    of_row: NDArray[np.intp]


By: TypeAlias = Names | pd.Series | pd.DataFrame | Groups


def group_rows(reviews: pd.DataFrame | Table, by: By, date_order: str | None = None) -> Groups:
    """With no `by`, all rows are one group."""
    if isinstance(by, Groups):
        return by
    if date_order not in (None, *dates.ORDERS):
        raise UserError(f"date_order is {date_order!r}; use 'dmy' or 'mdy'")
    table = reviews if isinstance(reviews, Table) else Table(reviews, "the table")
    if isinstance(by, pd.Series | pd.DataFrame):
        frame = _aligned(by, table.frame.index)
    else:
        frame = table.frame[list(dict.fromkeys(find_column(table, n) for n in as_names(by)))]
    columns = tuple(map(str, frame.columns))
    if not columns:
        return Groups((), [()], np.zeros(len(frame), np.intp))
    values = [_keys(frame.iloc[:, i], name, date_order) for i, name in enumerate(columns)]
    keys = sorted(set(zip(*values, strict=True)), key=lambda key: [_order(v) for v in key])
    if len(keys) > MAX_GROUPS:
        raise UserError(
            f"{' and '.join(columns)} would make {len(keys):,} groups, over the limit of "
            f"{MAX_GROUPS:,}; group by a column with fewer values"
        )
    number = {key: i for i, key in enumerate(keys)}
    of_row = np.fromiter((number[key] for key in zip(*values, strict=True)), np.intp, len(frame))
    return Groups(columns, keys, of_row)


def _aligned(by: pd.Series | pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    frame = by.to_frame(by.name or "group") if isinstance(by, pd.Series) else by
    if frame.index.equals(index):
        return frame
    if not frame.index.is_unique or not index.isin(frame.index).all():
        raise UserError("`by` does not have the reviews' index; take both from one DataFrame")
    return frame.loc[index]


def _order(value: str) -> tuple[bool, float, str, str]:
    """Numbers by size, then words, then the blank."""
    number = value.replace(",", ".", 1)
    size = float(number) if number.replace(".", "", 1).isdecimal() else np.inf
    return not value, size, value.casefold(), value


def _text(value: Any) -> str:
    # A missing value turns a column of whole numbers into floats.
    whole = isinstance(value, float) and value.is_integer()
    return str(int(value)) if whole else tidy(str(value))


def _keys(column: pd.Series, name: str, date_order: str | None) -> np.ndarray:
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
    return np.array([*texts, ""], object)[codes]  # A missing value has code -1.


def count(labels: Mapping[str, NDArray[np.int8]], groups: Groups) -> pd.DataFrame:
    """A row for each query and group. `labels` are class numbers, with -1 for no text."""
    size = 4 * len(groups.keys)
    tallies = np.concatenate(
        [np.bincount(4 * groups.of_row + codes + 1, minlength=size) for codes in labels.values()]
    ).reshape(-1, 4)
    frame = pd.DataFrame(tallies[:, 1:], _index(list(labels), groups), list(CLASSES))
    frame.insert(0, "reviews", tallies[:, 1:].sum(1))
    for name, share in zip(CLASSES, SHARES, strict=True):
        frame[share] = frame[name] / frame["reviews"]
    frame["no_text"] = tallies[:, 0]
    return frame


def _index(names: list[str], groups: Groups) -> pd.Index:
    """With levels in the rows' order, or pandas would warn of an unsorted index at each `loc`."""
    if not groups.columns:
        return pd.Index(names, name="query")
    levels, codes = [names], [np.repeat(np.arange(len(names)), len(groups.keys))]
    for level in range(len(groups.columns)):
        values = [key[level] for key in groups.keys]
        levels.append(sorted(set(values), key=_order))
        codes.append(np.tile(pd.Index(levels[-1]).get_indexer(values), len(names)))
    return pd.MultiIndex(levels, codes, names=["query", *groups.columns])


def largest(summary: pd.DataFrame, groups: Groups, query: int, limit: int) -> list[tuple[Any, Any]]:
    """(key, counts) for one query's `limit` largest groups, in the groups' own order."""
    size = len(groups.keys)
    rows = summary.iloc[query * size : (query + 1) * size]
    kept = np.sort(np.argsort(-rows["reviews"].to_numpy(), kind="stable")[:limit])
    return list(zip([groups.keys[i] for i in kept], rows.iloc[kept].itertuples(), strict=True))
