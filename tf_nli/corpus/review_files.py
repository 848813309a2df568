"""Files of reviews, read and checked so that a mistake shows before a model is loaded."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.corpus.columns import choose_columns
from tf_nli.corpus.corpus import Corpus
from tf_nli.corpus.framing import Role
from tf_nli.corpus.words import words_for
from tf_nli.corpus.workbook import reviews_sheet
from tf_nli.errors import UserError
from tf_nli.interfaces import VectorModel
from tf_nli.tables import ReadOptions, Table, read_tables

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reviews:
    """`table` has the rows to ask, which are fewer than `total` in a sample."""

    table: Table
    roles: dict[Any, Role]
    total: int

    def corpus(self, model: VectorModel, index: str | Path | None) -> Corpus:
        named = {
            role: [column for column in self.roles if self.roles[column] == role]
            for role in ("text", "praise", "complaint")
        }
        return Corpus(model, self.table.frame, index=index, **named)

    def title(self, language: str) -> str:
        words, rows = words_for(language), len(self.table.frame)
        sample = words.sample.format(words.number(rows), words.number(self.total))
        return self.table.source + (f" ({sample})" if rows < self.total else "")


def read_review_table(
    paths: Sequence[str | Path], options: ReadOptions, expected: Sequence[str] = ()
) -> Table:
    table = read_tables(paths, options, expected)
    if options.sheet is None and (sheet := reviews_sheet(table.frame.columns)):
        log.info("%s is a workbook of answers; reading its sheet %s", table.source, sheet)
        table = read_tables(paths, replace(options, sheet=sheet), expected)
    if not len(table.frame):
        raise UserError(f"{table.source} has no rows; check the file, or give --header-row 0")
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
    if not any(cell.strip() for column in roles for cell in table.texts(column)):
        names = ", ".join(f"'{column}'" for column in roles)
        raise UserError(f"{table.source} has no text in {names}; name another with --text-column")
    if sample is not None and sample < total:
        # The same rows every time, and a larger sample holds the smaller, already encoded.
        rows = np.sort(np.random.default_rng(0).permutation(total)[:sample])
        table = Table(table.frame.iloc[rows], table.source)
        log.info("Taking a random sample of %s of the %s rows", f"{sample:,}", f"{total:,}")
    return Reviews(table, roles, total)
