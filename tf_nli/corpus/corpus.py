"""Reviews that are encoded once and then answer any number of questions."""

import logging
from array import array
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from tf_nli.classes import NEUTRAL
from tf_nli.corpus import rules
from tf_nli.corpus.answers import Answer, Answers
from tf_nli.corpus.columns import Names, as_names, choose_columns
from tf_nli.corpus.framing import Role, framed
from tf_nli.corpus.index import Index
from tf_nli.corpus.passages import split
from tf_nli.corpus.queries import QueriesLike, as_queries
from tf_nli.errors import UserError
from tf_nli.interfaces import Floats, VectorModel
from tf_nli.progress import progress
from tf_nli.tables import Table
from tf_nli.texts import as_texts

log = logging.getLogger(__name__)

CHUNK = 4096  # Passages scored at once.
_SILENT = -1  # The vector of a passage such as "niente", which is neutral to everything.


class Corpus:
    """Reviews, split into passages, with a vector for each distinct passage.

    Args:
        model: What encodes and compares.
        reviews: A list, array or Series of texts, or a DataFrame. Answers keep a pandas index.
        text: The DataFrame's column or columns of reviews. With no column named here or below,
            it is found by name or content.
        praise: Columns that say what the writer liked.
        complaint: Columns that say what the writer disliked.
        index: The folder that keeps vectors between runs, by default in the user's cache.
    """

    def __init__(
        self,
        model: VectorModel,
        reviews: Iterable[Any],
        *,
        text: Names = None,
        praise: Names = None,
        complaint: Names = None,
        index: str | Path | None = None,
    ) -> None:
        self._model = model
        self._frame = _as_frame(reviews)
        if isinstance(reviews, pd.DataFrame):
            roles = choose_columns(Table(self._frame, "the table"), text, praise, complaint)
        elif any(as_names(names) for names in (text, praise, complaint)):
            raise UserError("text, praise and complaint name columns; pass a DataFrame")
        else:
            roles = {self._frame.columns[0]: "text"}
        self._passages, self._vector_of, counts, distinct = _lay_out(self._frame, roles)
        self._rows = np.flatnonzero(counts)
        self._counts = counts[self._rows]
        self._vectors = Index(model, index).add(distinct)
        self._hypotheses: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self._frame)

    def __repr__(self) -> str:
        return f"<Corpus: {len(self):,} rows, {self.distinct:,} distinct passages>"

    @property
    def distinct(self) -> int:
        """How many distinct passages there are, each with a vector."""
        return len(self._vectors)

    @property
    def encoded(self) -> int:
        """How many of them were not in the index yet."""
        return self._vectors.encoded

    def query(self, queries: QueriesLike, combine: Literal["mean", "vote"] = "mean") -> Answers:
        """Which reviews entail each query, contradict it, or are silent.

        Args:
            queries: A statement, several, or {name: a statement or several wordings of it}.
            combine: How one query's wordings join. "mean" averages their probabilities for each
                passage. "vote" labels the review once a wording: any entailment wins, or else
                the majority.
        """
        if combine not in ("mean", "vote"):
            raise UserError(f"combine is {combine!r}; use 'mean' or 'vote'")
        asked = as_queries(queries)
        total = self.distinct * sum(map(len, asked.values()))
        with progress(total, "Scoring", "pairs") as bar:
            found = {name: self._answer(asked[name], combine, bar.update) for name in asked}
        return Answers(self._frame, self._passages, found)

    def _answer(
        self, wordings: tuple[str, ...], combine: str, advance: Callable[[int], Any]
    ) -> Answer:
        scores = (self._score(wording, advance) for wording in wordings)
        if combine == "vote":
            decided, chosen = rules.vote([rules.decide(each, self._counts) for each in scores])
        else:
            decided, chosen = rules.decide(np.divide(sum(scores), len(wordings)), self._counts)
        probabilities = np.full((len(self), 3), np.nan, np.float32)
        passage = np.full(len(self), -1, np.int32)
        probabilities[self._rows], passage[self._rows] = decided, chosen
        return Answer(wordings, probabilities, passage)

    def _score(self, wording: str, advance: Callable[[int], Any]) -> Floats:
        """(passages, 3). A passage that recurs is compared once."""
        hypothesis = self._hypothesis(wording)
        scores = np.zeros((self.distinct + 1, 3), np.float32)
        scores[_SILENT, NEUTRAL] = 1
        for start in range(0, self.distinct, CHUNK):
            stop = min(start + CHUNK, self.distinct)
            scores[start:stop] = self._model.compare(self._vectors[start:stop], hypothesis)
            advance(stop - start)
        if not np.isfinite(scores).all():
            raise UserError("the model gives scores that are not numbers; use another model")
        return scores[self._vector_of]

    def _hypothesis(self, wording: str) -> Floats:
        if wording not in self._hypotheses:
            if self._model.too_long([wording])[0]:
                log.warning("the model reads only the start of '%.60s...'; shorten it", wording)
            # Alone, since the company in a batch changes a vector's last bits.
            self._hypotheses[wording] = self._model.encode([wording])[0]
        return self._hypotheses[wording]


def _as_frame(reviews: Iterable[Any]) -> pd.DataFrame:
    """A copy, so that the caller's later edits cannot part the answers from their rows."""
    if isinstance(reviews, pd.DataFrame):
        return reviews.copy()
    if isinstance(reviews, pd.Series):
        return reviews.to_frame("text" if reviews.name is None else reviews.name).copy()
    return pd.DataFrame({"text": pd.Series(as_texts(reviews, "reviews"), dtype=object)})


def _lay_out(
    frame: pd.DataFrame, roles: Mapping[Any, Role]
) -> tuple[np.ndarray, rules.Integers, rules.Integers, list[str]]:
    """Every passage in row order, the vector of each, how many each row has, and what to encode."""
    columns = [as_texts(frame[label], f"column '{label}'") for label in roles]
    passages: list[str] = []
    distinct: dict[str, int] = {}
    vector_of, counts = array("i"), array("i")
    with progress(len(frame), "Splitting", "rows") as bar:
        for cells in zip(*columns, strict=True):
            pieces = [
                (cell[start:end], role)
                for cell, role in zip(cells, roles.values(), strict=True)
                for start, end in split(cell)
            ]
            read = [(piece, framed(piece, role)) for piece, role in pieces]
            # A "niente" stays only to be the evidence of a row that has nothing else.
            kept = [pair for pair in read if pair[1] is not None] or read[:1]
            for piece, text in kept:
                passages.append(piece)
                vector = _SILENT if text is None else distinct.setdefault(text, len(distinct))
                vector_of.append(vector)
            counts.append(len(kept))
            bar.update()
    return (
        np.array(passages, object),
        np.array(vector_of, np.int32),
        np.array(counts, np.int32),
        list(distinct),
    )
