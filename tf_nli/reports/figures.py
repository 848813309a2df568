"""A summary as a table for programs: a row for each query, or for each query and group."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from tf_nli.analysis.groups import value_order
from tf_nli.analysis.summary import Counts, Estimate, QuerySummary, Summary
from tf_nli.classes import CLASSES
from tf_nli.tables.columns import free_name


def figures(summary: Summary, grouped: bool) -> pd.DataFrame:
    """Indexed by query, and by the groups' columns if `grouped`."""
    names = [query.name for query in summary.queries]
    if not grouped:
        rows = [_totals(summary, query) for query in summary.queries]
        return pd.DataFrame(rows, pd.Index(names, name="query"))
    rows = [
        _counts(group.counts) | {"standing": group.standing} | _overall(summary, query)
        for query in summary.queries
        for group in query.groups
    ]
    keys = [group.key for group in summary.queries[0].groups]
    # With levels in the rows' order, or pandas would warn of an unsorted index at each `loc`.
    levels, codes = [names], [np.repeat(np.arange(len(names)), len(keys))]
    for level in range(len(summary.by)):
        values = [key[level] for key in keys]
        levels.append(sorted(set(values), key=value_order))
        codes.append(np.tile(pd.Index(levels[-1]).get_indexer(values), len(names)))
    columns = list(rows[0]) if rows else [*_counts(summary.queries[0].counts), "standing"]
    return pd.DataFrame(rows, pd.MultiIndex(levels, codes, names=["query", *summary.by]), columns)


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """With the index as columns. A group's column gives way to a figure of the same name."""
    names: list[str] = []
    for name in frame.index.names:
        names.append(free_name(str(name), [*names, *frame.columns]))
    return frame.rename_axis(names).reset_index()


def _counts(counts: Counts) -> dict[str, Any]:
    labels = {label: getattr(counts, label) for label in CLASSES}
    return {
        "reviews": counts.reviews,
        **labels,
        **{f"{label}_share": n / (counts.reviews or np.nan) for label, n in labels.items()},
        "no_text": counts.no_text,
        **dict(_estimate("share", counts.share)),
        "checked": counts.checked,
    }


def _totals(summary: Summary, query: QuerySummary) -> dict[str, Any]:
    checks = query.checks
    row = _counts(query.counts) | {
        "likely_right": checks.right if checks else np.nan,
        "likely_missed": checks.missed if checks else np.nan,
        "checks_to_halve": checks.to_halve if checks else np.nan,
        "non_answers": summary.base.non_answers,
    }
    return row | _overall(summary, query)


def _overall(summary: Summary, query: QuerySummary) -> dict[str, Any]:
    """Of the whole file, and so the same for each of a query's groups."""
    row: dict[str, Any] = {"rows_read": summary.base.rows, "file_rows": summary.base.file_rows}
    if summary.date:
        row["trend"] = query.trend
    for name in ("mean", "gap", "impact") if summary.rating else ():
        row.update(_estimate(f"rating_{name}", getattr(query.rating, name, Estimate(np.nan))))
    return row


def _estimate(name: str, estimate: Estimate) -> Iterator[tuple[str, float]]:
    for suffix, value in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high)):
        yield name + suffix, np.nan if value is None else value
