"""Files of reviews, read and checked so that a mistake shows before a model is loaded."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.errors import UserError
from tf_nli.tables.cells import listing
from tf_nli.tables.columns import Role, choose_columns, has_text
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.reading import read_tables
from tf_nli.tables.table import Table

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reviews:
    """`table` has the rows to ask, which are fewer than `total` in a sample."""

    table: Table
    roles: dict[Any, Role]
    total: int

    def named(self) -> dict[str, Any]:
        """The columns of each role, as `Corpus` takes them."""
        return {
            role: [column for column in self.roles if self.roles[column] == role]
            for role in ("text", "praise", "complaint")
        }


def read_review_table(
    paths: Sequence[str | Path], options: ReadOptions, expected: Sequence[str] = ()
) -> Table:
    table = read_tables(paths, options, expected)
    if not len(table.frame):
        message = f"{table.source} has no rows; check the file, or give --header-row 0"
        raise UserError(message, "no-rows", file=table.source)
    return table


def read_reviews(
    paths: Sequence[str | Path],
    options: ReadOptions,
    *,
    text: Sequence[str] = (),
    praise: Sequence[str] = (),
    complaint: Sequence[str] = (),
    sample: int | None = None,
) -> Reviews:
    table = read_review_table(paths, options, [*text, *praise, *complaint])
    total = len(table.frame)
    roles = choose_columns(table, text, praise, complaint)
    if not has_text(table, roles):
        problem = f"has no text in {listing(roles)}; with --text-column, name another of"
        raise table.error(problem, "no-text", table.frame.columns, chosen=list(roles))
    if sample is not None and sample < total:
        # The same rows every time, and a larger sample holds the smaller, already encoded.
        rows = np.sort(np.random.default_rng(0).permutation(total)[:sample])
        table = replace(table, frame=table.frame.iloc[rows], origins=())
        log.info("Taking a random sample of %s of the %s rows", f"{sample:,}", f"{total:,}")
    return Reviews(table, roles, total)
