"""Reviews that are encoded once and then answer any number of questions."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tf_nli.classes import NEUTRAL
from tf_nli.corpus.answers import Answer, Answers
from tf_nli.corpus.layout import SILENT, Layout
from tf_nli.errors import UserError
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats, VectorModel
from tf_nli.progress import progress
from tf_nli.questions.files import load_queries
from tf_nli.questions.labels import LabelsLike, as_labels
from tf_nli.questions.queries import QueriesLike
from tf_nli.scoring import rules
from tf_nli.scoring import sharpening as correction
from tf_nli.tables import Table
from tf_nli.tables.columns import Names, as_names, choose_columns
from tf_nli.texts import as_texts

log = logging.getLogger(__name__)

CHUNK = 4096  # Passages scored at once.
RECENT_BYTES = 64_000_000  # Of scores kept, so that sharpening a query need not score it again.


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
        self._index = Index(model, index)
        self._layout = Layout(self._frame, roles, self._index.own_folder())
        self._vectors = self._index.add(self._layout.distinct)
        self._recent: dict[str, Floats] = {}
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

    def query(
        self,
        queries: QueriesLike | Path,
        combine: rules.Combine = "mean",
        labels: LabelsLike = None,
    ) -> Answers:
        """Which reviews entail each query, contradict it, or are silent.

        Args:
            queries: A statement, several, {name: a statement or several wordings of it}, or the
                Path of a queries file.
            combine: How one query's wordings join. "mean" averages their probabilities for each
                passage. "vote" labels the review once a wording: any entailment wins, or else
                the majority.
            labels: Your own answers, which sharpen their queries: {name: {text: True or False}},
                a file or DataFrame with the columns query, text and match, or a list of those.
        """
        rules.check_combine(combine)
        asked = load_queries(queries)
        answered = as_labels(labels, asked)
        total = self.distinct * sum(map(len, asked.values()))
        with progress(total, "Scoring", "pairs") as bar:
            found = {
                name: self._answer(wordings, answered.get(name, {}), combine, bar.update)
                for name, wordings in asked.items()
            }
        return Answers(self._frame, self._layout, self._vectors, found)

    def _answer(
        self,
        wordings: tuple[str, ...],
        answered: dict[str, bool],
        combine: str,
        advance: Callable[[int], Any],
    ) -> Answer:
        layout = self._layout
        scores: Iterable[Floats] = (self._score(wording, advance) for wording in wordings)
        if combine == "mean":
            scores = [np.divide(sum(scores), len(wordings))]
        verdicts = layout.verdicts(answered)
        if (shifts := self._shifts(wordings, answered)) is not None:
            scores = (correction.shifted(each, shifts) for each in scores)
        ballots = [
            rules.decide(rules.obey(each[layout.vector_of], layout.counts, verdicts), layout.counts)
            for each in scores
        ]
        probabilities = np.full((len(self), 3), np.nan, np.float32)
        passage = np.full(len(self), -1, np.int32)
        probabilities[layout.rows], passage[layout.rows] = (
            rules.vote(ballots) if combine == "vote" else ballots[0]
        )
        return Answer(wordings, probabilities, passage, answered)

    def _shifts(self, wordings: tuple[str, ...], answered: dict[str, bool]) -> Floats | None:
        """What the user's answers add to each distinct passage's log-odds, and 0 for SILENT."""
        if not answered:
            return None
        hypotheses = [self._hypothesis(wording) for wording in wordings]
        found = correction.learn(
            self._model, hypotheses, answered, lambda texts: self._index.add(texts)[:]
        )
        if found is None:
            return None
        starts = range(0, self.distinct, CHUNK)
        chunks = [found.shifts(self._vectors[start : start + CHUNK]) for start in starts]
        return np.concatenate([*chunks, np.zeros(1, np.float32)])

    def _score(self, wording: str, advance: Callable[[int], Any]) -> Floats:
        """A row for each distinct passage, and a last one for SILENT."""
        scores = self._recent.pop(wording, None)
        if scores is None:
            scores = self._compare(self._hypothesis(wording), advance)
        else:
            advance(self.distinct)
        self._recent[wording] = scores
        while len(self._recent) > max(1, RECENT_BYTES // scores.nbytes):
            del self._recent[next(iter(self._recent))]
        return scores

    def _compare(self, hypothesis: Floats, advance: Callable[[int], Any]) -> Floats:
        scores = np.zeros((self.distinct + 1, 3), np.float32)
        scores[SILENT, NEUTRAL] = 1
        for start in range(0, self.distinct, CHUNK):
            stop = min(start + CHUNK, self.distinct)
            scores[start:stop] = self._model.compare(self._vectors[start:stop], hypothesis)
            advance(stop - start)
        if not np.isfinite(scores).all():
            raise UserError("the model gives scores that are not numbers; use another model")
        return scores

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
