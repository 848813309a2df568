"""Finding the column that holds the reviews."""

import logging
import re
from statistics import fmean

import numpy as np
import pandas as pd

from tf_nli.errors import UserError
from tf_nli.tables.cells import listing
from tf_nli.tables.names import ASIDE_WORDS, TEXT_WORDS, is_text_name, words
from tf_nli.tables.table import Table

logger = logging.getLogger(__name__)

_SAMPLE = 500
_CLEAR_LEAD = 2.5  # Times as many words as the next column.
_PROSE = 4  # Words in a cell: more than names and grades have.
_WORD = re.compile(r"(?<!\S)[\"'(«]?[^\W\d_]{2}[^\s/@_\d]*(?!\S)")
_ANSWER_PARTS = (":label", ":entailment", ":neutral", ":contradiction", ":evidence")


def find_text_column(table: Table) -> str:
    """By its name, in English or Italian, or else by its content. The choice is announced."""
    frame = table.frame
    # An earlier run's evidence repeats the reviews, and must not compete with them.
    columns = [c for c in frame.columns if not str(c).endswith(_ANSWER_PARTS)]
    wordiness = {column: _wordiness(frame[column]) for column in columns}
    texts = [column for column in columns if wordiness[column] > 0]
    candidates, reason = _by_name(texts or columns, wordiness), "name"
    if not texts and len(columns) == 1:
        candidates = columns
    if not candidates:
        candidates = [c for c in texts if not ASIDE_WORDS & set(words(str(c)))] or texts
        if max(wordiness.values(), default=0) > _CLEAR_LEAD * _most(candidates, wordiness):
            candidates = texts
        most = _most(candidates, wordiness)
        candidates, reason = [c for c in candidates if wordiness[c] * _CLEAR_LEAD > most], "content"
    if not candidates:
        raise UserError(
            f"no column of {table.source} seems to hold text; name one of "
            f"{listing(frame.columns)} with --text-column"
        )
    unfilled = [c for c in columns if c not in texts and is_text_name(str(c))]
    if reason == "content" and texts and unfilled and _most(candidates, wordiness) < _PROSE:
        raise UserError(
            f"column {listing(unfilled)} of {table.source} holds no text; check the file, or name "
            "another with --text-column"
        )
    if len(candidates) > 1:
        raise UserError(
            f"the text of {table.source} could be in {listing(candidates)}; choose with "
            "--text-column"
        )
    logger.info("Reading the text from column %s, chosen by its %s", listing(candidates), reason)
    return candidates[0]


def _most(columns: list[str], wordiness: dict[str, float]) -> float:
    return max((wordiness[column] for column in columns), default=0.0)


def _by_name(columns: list[str], wordiness: dict[str, float]) -> list[str]:
    named = []
    for column in columns:
        found = set(words(str(column)))
        if is_text_name(str(column)) or (found & TEXT_WORDS and not found & ASIDE_WORDS):
            named.append(column)
    # A column called "giudizio" or "feedback" may hold one-word grades beside the real text.
    others = [c for c in columns if not ASIDE_WORDS & set(words(str(c)))]
    if _most(named, wordiness) < 1.5 and _most(others, wordiness) > _PROSE:
        return []
    most = _most(named, wordiness)
    close = [column for column in named if wordiness[column] * _CLEAR_LEAD >= most]
    return named if len(named) > 1 and all(wordiness[c] >= 3 for c in named) else close


def _wordiness(column: pd.Series) -> float:
    """Words in a filled cell, marked down where a few values repeat, as hotels' names do."""
    filled = column.dropna()
    if isinstance(filled.dtype, pd.StringDtype):
        filled = filled[filled != ""]
    rows = np.linspace(0, len(filled) - 1, min(len(filled), _SAMPLE)).astype(int)
    texts = [cell[:2000] for cell in filled.iloc[rows].tolist() if isinstance(cell, str)]
    if not texts:
        return 0.0
    variety = len(set(texts)) / len(rows)
    return fmean(len(_WORD.findall(text)) for text in texts) * min(1.0, 0.25 + 1.5 * variety)
