"""The reviews that themes are sought in: few enough to be scored against hundreds of statements."""

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import ENTAILMENT, NEUTRAL
from tf_nli.interfaces import Floats
from tf_nli.passages.clauses import vector_texts
from tf_nli.passages.layout import Layout
from tf_nli.scoring import numpy_ops
from tf_nli.scoring.decision import CERTAIN, discounted
from tf_nli.scoring.overlap import WordCounts, with_overlap
from tf_nli.scoring.scorer import Scorer
from tf_nli.scoring.sharpening import unit

COUNTED_ROWS = 10_000
SEARCHED_VECTORS = 20_000
BLOCK = 1000  # Vectors scored at once, from the nearest outwards.
FEW = 0.02  # A block with no greater share of matches is the last.

Mask = NDArray[np.bool_]


def counted_rows(has_text: Mask) -> NDArray[np.intp]:
    """The same rows every time, and those that `--sample` takes first."""
    order = np.random.default_rng(0).permutation(len(has_text))
    return np.sort(order[has_text[order]][:COUNTED_ROWS])


def searched_rows(layout: Layout) -> NDArray[np.intp]:
    """Random reviews that say something, up to the limit on their vectors."""
    order = np.random.default_rng(0).permutation(np.flatnonzero(~layout.non_answers))
    before = np.cumsum(layout.counts[order]) - layout.counts[order]
    return np.sort(layout.rows[order[before < SEARCHED_VECTORS]])


def some_rows(layout: Layout, scorer: Scorer, rows: NDArray[np.intp]) -> tuple[Layout, Scorer]:
    """Those rows alone, whose vectors are in the index already."""
    if len(rows) == len(layout):
        return layout, scorer
    part = Layout([([layout.text(row) for row in rows], "text")], scorer.model.reading.clauses)
    return part, scorer.of(part.distinct)


class Sample:
    """Reviews with their vectors in memory.

    Attributes:
        vectors, texts, directions: For each distinct passage or clause.
        passage_vectors: For each passage, the number of its own vector.
        review_of: For each passage, the place of its review in `layout.rows`.
    """

    def __init__(self, layout: Layout, scorer: Scorer) -> None:
        self.layout, self.scorer, self._reading = layout, scorer, scorer.model.reading
        self.vectors, self.texts = scorer.vectors[:], vector_texts(layout.distinct)
        self.directions = unit(self.vectors)
        self._reviews = numpy_ops.Segments(layout.counts)
        sizes = np.bincount(layout.passage_at(self._reviews.positions()))
        self._passages, first = numpy_ops.Segments(sizes), np.cumsum(sizes) - sizes
        self.passage_vectors = layout.vector_of[first]
        self.review_of = self._reviews.spread(self._reviews.numbers())[first]
        self._words = self._reading.ngrams and WordCounts(self._reading.ngrams, layout.distinct)

    def matches(self, statement: str, vector: Floats) -> tuple[Mask, Floats]:
        """Which passages entail it, and each one's greatest cosine with it.

        Those that are too far from it to entail it are not scored.
        """
        nearness = self.directions @ unit(vector[None])[0]
        overlap = self._words.cosines(statement) if self._words else np.zeros_like(nearness)
        order = np.argsort(-(nearness + overlap), kind="stable")
        scores = np.tile(CERTAIN[NEUTRAL], (len(order) + 1, 1))
        for start in range(0, len(order), BLOCK):
            block = order[start : start + BLOCK]
            found = self.scorer.model.compare(self.vectors[block], vector)
            scores[block] = with_overlap(numpy_ops, found, overlap[block], self._reading.overlap)
            if (scores[block].argmax(1) == ENTAILMENT).mean() <= FEW:
                break
        scores = scores[self.layout.vector_of]
        scores = discounted(numpy_ops, scores, self._reviews, self._reading.length)
        entail = self._passages.max(scores.argmax(1) == ENTAILMENT)
        return entail, self._passages.max(nearness[self.layout.vector_of])

    def passages_at(self, positions: NDArray[np.integer]) -> Mask:
        found = np.zeros(len(self.review_of), bool)
        found[self.layout.passage_at(positions)] = True
        return found

    def reviews(self, passages: Mask) -> int:
        return len(np.unique(self.review_of[passages]))
