"""Each premise against its own hypothesis, scored as `query` scores one passage."""

from collections.abc import Sequence

import numpy as np

from tf_nli.classes import NEUTRAL
from tf_nli.index.sources import encode_passages
from tf_nli.interfaces import Floats, VectorModel
from tf_nli.passages.clauses import vector_counts, vector_texts, with_clause_breaks
from tf_nli.passages.non_answers import is_non_answer
from tf_nli.passages.spelling import respelled
from tf_nli.progress import progress
from tf_nli.scoring import numpy_ops
from tf_nli.scoring.decision import CERTAIN, answer
from tf_nli.scoring.overlap import pair_cosines, text_ngrams, with_overlap

PAIRS_AT_ONCE = 8192


def score_pairs(model: VectorModel, premises: Sequence[str], hypotheses: Sequence[str]) -> Floats:
    """(n, 3) probabilities. No text may be blank."""
    found = np.empty((len(premises), 3), np.float32)
    with progress(len(premises), "Scoring", "pairs") as bar:
        for start in range(0, len(premises), PAIRS_AT_ONCE):
            rows = slice(start, start + PAIRS_AT_ONCE)
            left, right = (list(map(respelled, texts[rows])) for texts in (premises, hypotheses))
            found[rows] = _score(model, left, right)
            found[rows][list(map(is_non_answer, left))] = CERTAIN[NEUTRAL]
            bar.update(len(left))
    return found


def _score(model: VectorModel, premises: list[str], hypotheses: list[str]) -> Floats:
    reading = model.reading
    if reading.clauses:
        premises = list(map(with_clause_breaks, premises))
    pairs = numpy_ops.Segments(vector_counts(premises))
    u, v = np.split(
        encode_passages(model, premises + hypotheses, reading.clauses), [pairs.sizes.sum()]
    )
    scores = model.compare(u, pairs.spread(v))
    if reading.ngrams:
        left, right = (text_ngrams(reading.ngrams, t) for t in (vector_texts(premises), hypotheses))
        cosines = pair_cosines(numpy_ops, left, right, pairs.spread(pairs.numbers()))
        scores = with_overlap(numpy_ops, scores, cosines, reading.overlap)
    return answer(numpy_ops, [scores], pairs, length=reading.length).probabilities
