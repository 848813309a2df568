"""Text for a student to learn from: pairs that need no labels, and translations."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tf_nli.datasets import rte
from tf_nli.datasets.pair_tables import HYPOTHESIS, PREMISE, column_key, find_columns
from tf_nli.datasets.sources import load_pairs, resolve
from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, Table, read_table
from tf_nli.tables.cells import listing

log = logging.getLogger(__name__)

TextPairs = list[tuple[str, str]]

_ORIGINAL = ("en", "eng", "english", "inglese", "source", "src")
_TRANSLATION = re.compile("(?!id$)[a-z]{2}|ita|italian|italiano|target|tgt|translation|traduzione")


def load_texts(
    source: str | Path, options: ReadOptions, columns: str | None = None, **others: Any
) -> TextPairs:
    """The premises and hypotheses of anything that `load_pairs` reads. Labels are ignored."""
    path = resolve(source, "train")
    if not isinstance(path, Path) or rte.is_xml(path):
        pairs = load_pairs(source, options=options, **others)
        return list(zip(pairs.premises, pairs.hypotheses, strict=True))
    named = columns.split(",")[:2] if columns else None
    table = read_table(path, options, named or (*PREMISE, *HYPOTHESIS))
    return _complete(table, *find_columns(table, named, labelled=False))


def load_parallel(path: str | Path, options: ReadOptions, columns: str | None = None) -> TextPairs:
    """(original, translation). A lone column is its own translation."""
    named = columns.split(",") if columns else []
    table = read_table(path, options, named or (*_ORIGINAL, "it"))
    original, *others = [table.column(name) for name in named] or _languages(table)
    log.info(
        "%s: the original is %s; translations: %s",
        table.source,
        listing([original]),
        listing(others) or "none",
    )
    return [pair for other in others or [original] for pair in _complete(table, original, other)]


def _languages(table: Table) -> Sequence[str]:
    names = [str(column) for column in table.frame.columns]
    originals = [name for name in names if column_key(name) in _ORIGINAL][:1]
    others = [n for n in names if n not in originals and _TRANSLATION.fullmatch(column_key(n))]
    if len(names) == 1:
        return names
    if not originals or not others:
        raise UserError(
            f"cannot tell the languages of {table.source} from its columns, {listing(names)}; "
            "name them with --parallel-columns, the original first"
        )
    return originals + others


def _complete(table: Table, left: str, right: str) -> TextPairs:
    rows = [(a.strip(), b.strip()) for a, b in zip(*map(table.texts, (left, right)), strict=True)]
    if partial := [row for row, texts in enumerate(rows) if any(texts) and not all(texts)]:
        first = table.where(partial[0])
        log.warning("rows dropped for lacking a text: %d (first: %s)", len(partial), first)
    if not (kept := [texts for texts in rows if all(texts)]):
        raise UserError(f"{table.source} has no row with text in {listing([left, right])}")
    return kept
