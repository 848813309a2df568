"""One query's answer for each row of a layout, in NumPy."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import ENTAILMENT
from tf_nli.interfaces import Floats
from tf_nli.passages.layout import Layout
from tf_nli.questions.combinations import Contains, Leaf, Query, leaves, named_parts, printable
from tf_nli.scoring import logic, numpy_ops
from tf_nli.scoring.contains import containing
from tf_nli.scoring.decision import Array, Decision, answer
from tf_nli.scoring.scorer import CHUNK, Scorer
from tf_nli.scoring.sharpening import Correction, learn

Corrections = Mapping[Leaf, Correction | None]


@dataclass(frozen=True)
class Answer:
    """At 16 bytes a row. A row with no text has NaN and the position -1."""

    query: Query
    probabilities: Floats
    position: NDArray[np.int32]  # In the layout, of the vector that decided.
    answered: Mapping[str, bool]  # The user's own answers, by text.
    # For each part of a combination: the position that shows it, or -1 where it does not hold.
    parts: Mapping[str, NDArray[np.int32]] = field(default_factory=dict)

    @property
    def wordings(self) -> tuple[str, ...]:
        """To show. A combination is one line, which cannot be asked in place of `query`."""
        return printable(self.query)

    def codes(self) -> NDArray[np.int8]:
        return np.where(self.position < 0, -1, self.probabilities.argmax(1)).astype(np.int8)

    def part_evidence(self, layout: Layout) -> dict[str, NDArray[np.object_]]:
        """Each part's passage in each row, or None."""
        found = {part: np.full(len(layout), None, object) for part in self.parts}
        for part, position in self.parts.items():
            found[part][position >= 0] = layout.evidence(position[position >= 0])
        return found


def answer_rows(
    layout: Layout, scorer: Scorer, query: Query, answered: Mapping[str, bool], combine: str
) -> Answer:
    corrections = learn_leaves(scorer, query, answered, combine)
    verdicts, decided = layout.verdicts(answered) if answered else None, {}
    if isinstance(query, tuple):
        whole = _decide(layout, scorer, query, combine, corrections.get(query), verdicts)
    else:
        for leaf in leaves(query):
            decided[leaf] = _decide(layout, scorer, leaf, combine, corrections.get(leaf))
        whole = logic.combined(numpy_ops, query, decided, layout.non_answers, verdicts)

    def by_row(positions: Array) -> NDArray[np.int32]:
        filled = np.full(len(layout), -1, np.int32)
        filled[layout.rows] = positions
        return filled

    parts = {}
    for name, leaf in named_parts(query).items():
        holds = (decided[leaf].probabilities.argmax(1) == ENTAILMENT) & ~layout.non_answers
        parts[name] = by_row(np.where(holds, decided[leaf].position, -1))
    probabilities = np.full((len(layout), 3), np.nan, np.float32)
    probabilities[layout.rows] = whole.probabilities
    return Answer(query, probabilities, by_row(whole.position), answered, parts)


def learn_leaves(
    scorer: Scorer, query: Query, answered: Mapping[str, bool], combine: str
) -> Corrections:
    """How the answers to a query sharpen each of its statements."""
    if not answered:
        return {}
    if isinstance(query, tuple):
        return {query: learn(scorer, query, answered)}
    layout = Layout([(list(answered), "text")], scorer.model.reading.clauses)
    own, texts = scorer.of(layout.distinct), np.array(list(answered), object)[layout.rows]
    decided = {leaf: _decide(layout, own, leaf, combine) for leaf in leaves(query)}
    verdicts = np.where([answered[text] for text in texts], 1, -1)
    told: dict[Leaf, dict[str, bool]] = defaultdict(dict)
    for leaf, each in logic.implied(numpy_ops, query, decided, verdicts):
        told[leaf].update(zip(texts[each != 0], (each[each != 0] > 0).tolist(), strict=True))
    return {leaf: learn(scorer, leaf, told[leaf]) for leaf in told if isinstance(leaf, tuple)}


def _decide(
    layout: Layout,
    scorer: Scorer,
    leaf: Leaf,
    combine: str,
    correction: Correction | None = None,
    verdicts: Array = None,
) -> Decision:
    reviews = numpy_ops.Segments(layout.counts)
    if isinstance(leaf, Contains):
        hits = containing(layout.passages.tolist(), leaf.words)
        return logic.found(numpy_ops, hits[layout.passage_at(reviews.positions())], reviews)
    shifts = None
    if correction:
        starts = range(0, len(scorer.vectors), CHUNK)
        chunks = [correction.shifts(numpy_ops, scorer.vectors[i : i + CHUNK]) for i in starts]
        shifts = np.concatenate([*chunks, np.zeros(1, np.float32)])[layout.vector_of]
    scores = (scorer.scores(wording).take(layout.vector_of, axis=0) for wording in leaf)
    length = scorer.model.reading.length
    return answer(numpy_ops, scores, reviews, combine, length, shifts, verdicts)
