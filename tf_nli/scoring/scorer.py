"""The scores of encoded passages against any statement."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np

from tf_nli.classes import NEUTRAL
from tf_nli.errors import UserError
from tf_nli.index.sources import VectorSource
from tf_nli.interfaces import Floats, VectorModel
from tf_nli.parallel import products_on_every_core
from tf_nli.passages.spelling import respelled
from tf_nli.scoring import numpy_ops
from tf_nli.scoring.decision import CERTAIN
from tf_nli.scoring.overlap import WordCounts, with_overlap

log = logging.getLogger(__name__)

CHUNK = 1024  # Vectors compared at once: few enough to stay in the cache.
CHUNKS_A_TASK = 16
RECENT_BYTES = 64_000_000  # Of scores kept, so that sharpening a query need not score it again.


class Scorer:
    """`passages` are texts as the encoder reads them, with a line break between clauses."""

    def __init__(self, model: VectorModel, source: VectorSource, passages: Sequence[str]) -> None:
        self.model, self._source, self._passages = model, source, passages
        self.vectors = source.add(passages, clauses=model.reading.clauses)
        self._recent: dict[str, Floats] = {}
        self._hypotheses: dict[str, Floats] = {}

    def of(self, passages: Sequence[str]) -> "Scorer":
        """The same for other passages, encoding no statement a second time."""
        other = Scorer(self.model, self._source, passages)
        other._hypotheses = self._hypotheses
        return other

    def hypothesis(self, wording: str) -> Floats:
        if wording not in self._hypotheses:
            text = respelled(wording)
            if self.model.too_long([text])[0]:
                raise UserError(f"'{wording:.60}...' is too long for the model to read; shorten it")
            # Alone, since the company in a batch changes a vector's last bits.
            self._hypotheses[wording] = self.model.encode([text])[0]
        return self._hypotheses[wording]

    def scores(self, wording: str) -> Floats:
        """Probabilities for each vector, and last a neutral row for a passage that has none."""
        scores = self._recent.pop(wording, None)
        scores = self._recent[wording] = self._score(wording) if scores is None else scores
        while len(self._recent) > max(1, RECENT_BYTES // scores.nbytes):
            del self._recent[next(iter(self._recent))]
        return scores

    def _score(self, wording: str) -> Floats:
        scores = np.empty((len(self.vectors) + 1, 3), np.float32)
        starts = range(0, len(self.vectors), CHUNK)

        def compare(some: range) -> None:
            for start in some:
                rows = slice(start, min(start + CHUNK, len(self.vectors)))
                scores[rows] = self.model.compare(self.vectors[rows], hypothesis)

        with ThreadPoolExecutor(1) as aside:
            lexical = aside.submit(lambda: self._words and self._words.cosines(wording))
            hypothesis = self.hypothesis(wording)
            tasks = [starts[i : i + CHUNKS_A_TASK] for i in range(0, len(starts), CHUNKS_A_TASK)]
            products_on_every_core(compare, tasks)
        if (cosines := lexical.result()) is not None:
            scores[:-1] = with_overlap(numpy_ops, scores[:-1], cosines, self.model.reading.overlap)
        scores[-1] = CERTAIN[NEUTRAL]
        if not np.isfinite(scores).all():
            raise UserError("the model gives scores that are not numbers; use another model")
        return scores

    @cached_property
    def _words(self) -> WordCounts | None:
        table = self.model.reading.ngrams
        return WordCounts(table, self._passages) if table else None
