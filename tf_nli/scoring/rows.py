"""One query's answer for each row of a layout, in NumPy."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tf_nli.interfaces import Floats
from tf_nli.passages.layout import Layout
from tf_nli.scoring import numpy_ops
from tf_nli.scoring.decision import answer
from tf_nli.scoring.scorer import CHUNK, Scorer
from tf_nli.scoring.sharpening import learn


@dataclass(frozen=True)
class Answer:
    """At 16 bytes a row. A row with no text has NaN and the position -1."""

    wordings: tuple[str, ...]
    probabilities: Floats
    position: NDArray[np.int32]  # In the layout, of the vector that decided.
    answered: Mapping[str, bool]  # The user's own answers, by text.

    def codes(self) -> NDArray[np.int8]:
        return np.where(self.position < 0, -1, self.probabilities.argmax(1)).astype(np.int8)


def answer_rows(
    layout: Layout,
    scorer: Scorer,
    wordings: tuple[str, ...],
    answered: Mapping[str, bool],
    combine: str,
) -> Answer:
    shifts = None
    if correction := learn(scorer, wordings, answered):
        starts = range(0, len(scorer.vectors), CHUNK)
        chunks = [correction.shifts(numpy_ops, scorer.vectors[i : i + CHUNK]) for i in starts]
        shifts = np.concatenate([*chunks, np.zeros(1, np.float32)])[layout.vector_of]
    decided = answer(
        numpy_ops,
        (scorer.scores(wording).take(layout.vector_of, axis=0) for wording in wordings),
        numpy_ops.Segments(layout.counts),
        combine,
        scorer.model.reading.length,
        shifts,
        layout.verdicts(answered) if answered else None,
    )
    probabilities = np.full((len(layout), 3), np.nan, np.float32)
    position = np.full(len(layout), -1, np.int32)
    probabilities[layout.rows], position[layout.rows] = decided
    return Answer(wordings, probabilities, position, answered)
