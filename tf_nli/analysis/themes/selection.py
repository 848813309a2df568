"""Choosing the statements that tell the most about a file, by forward selection.

The passages' vectors are regressed on which themes they entail, and the next theme is the one that
explains most of what is left. So a theme gains by being large and of one subject, and gains nothing
for passages that another already accounts for.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tf_nli.analysis.themes.candidates import Candidate
from tf_nli.analysis.themes.sample import Mask, Sample
from tf_nli.classes import ENTAILMENT
from tf_nli.passages.framing import VERDICTS
from tf_nli.scoring.sharpening import unit

FEWEST_REVIEWS = 2
COMPLAINTS_WEIGHT, MOST_BOOST = 0.45, 5.0
CLAUSE_WORTH = 0.6  # Of a clause from the file, against a statement from the bank.
MOST_WORDINGS = 3
PARAPHRASE = 0.7  # The least cosine between a theme's name and a further wording.
SYNONYM = 0.85  # The greatest between two themes' names.
OVERLAP = 0.6  # The greatest share of a new theme that may lie within one other.


def select(
    sample: Sample, candidates: Sequence[Candidate], given: Sequence[Mask], count: int
) -> list[list[Candidate]]:
    """Up to `count` themes, each as its wordings. `given` holds the matches of the user's own."""
    candidates = [c for c in candidates if sample.reviews(c.matches) >= FEWEST_REVIEWS]
    if not candidates:
        return []
    matches = np.array([c.matches for c in candidates])
    directions = np.array([c.direction for c in candidates])
    passages, weights = sample.directions[sample.passage_vectors], _weights(sample)
    centre = weights @ passages / (weights.sum() + 10)
    fit = _Regression(passages - centre, weights, matches)
    aptness = np.einsum(
        "ij,ij->i", unit((matches * weights) @ (passages - centre)), unit(directions - centre)
    )
    worth = np.maximum(aptness, 0) * [
        c.can_name * (1.0 if c.statement else CLAUSE_WORTH) for c in candidates
    ]
    bare = np.array(
        [c.statement.kind if c.statement and c.statement.bare else "" for c in candidates]
    )
    kinds = np.array([c.statement.kind if c.statement else "" for c in candidates])
    sizes = matches.sum(1)

    def take(held: Mask) -> None:
        fit.add(held)
        worth[matches[:, held].sum(1) > OVERLAP * np.maximum(sizes, OVERLAP * held.sum())] = 0

    for held in given:
        take(held)
    themes: list[list[Candidate]] = []
    while len(themes) < count and (gains := fit.gains() * worth).max() > 1e-6:
        chosen = [int(gains.argmax())]
        held, near = matches[chosen[0]], directions @ directions[chosen[0]]
        others = np.flatnonzero((near > PARAPHRASE) & (kinds == kinds[chosen[0]]))
        while len(chosen) < MOST_WORDINGS:
            joined = fit.gains(np.vstack([held, held | matches[others]]))
            if joined[1:].max() < 1.05 * joined[0]:
                break
            chosen.append(others[joined[1:].argmax()])
            held = held | matches[chosen[-1]]
        take(held)
        worth[(near > SYNONYM) | ((bare != "") & (bare == bare[chosen[0]]))] = 0
        worth[chosen] = 0
        themes.append([candidates[i] for i in chosen])
    return themes


def _weights(sample: Sample) -> NDArray[np.float32]:
    """A long review's passages count for less, and scarce complaints for more."""
    weights = np.bincount(sample.review_of)[sample.review_of] ** -0.5
    negative = sample.scorer.scores(VERDICTS[1])[sample.passage_vectors, ENTAILMENT]
    share = np.average(negative, weights=weights)
    boost = COMPLAINTS_WEIGHT / (1 - COMPLAINTS_WEIGHT) * (1 - share) / max(share, 1e-6)
    return (weights * (1 + (np.clip(boost, 1, MOST_BOOST) - 1) * negative)).astype(np.float32)


class _Regression:
    """Weighted least squares of `targets` on a growing set of indicators."""

    def __init__(
        self, targets: NDArray[np.float32], weights: NDArray[np.float32], offered: Mask
    ) -> None:
        self._root = np.sqrt(weights)
        self._left = targets * self._root[:, None]
        self._basis = np.zeros((0, len(weights)), np.float32)
        self._offered = offered * self._root
        self._products = self._offered @ self._left

    def gains(self, indicators: Mask | None = None) -> NDArray[np.float32]:
        """The squared error that each would remove. By default, each of those offered."""
        columns = self._offered if indicators is None else indicators * self._root
        products = self._products if indicators is None else columns @ self._left
        whole = (columns**2).sum(1)
        fresh = whole - ((columns @ self._basis.T) ** 2).sum(1)
        return (products**2).sum(1) / (fresh + 0.05 * whole)

    def add(self, indicator: Mask) -> None:
        column = indicator * self._root
        column = column - (self._basis @ column) @ self._basis
        if (norm := np.linalg.norm(column)) > 1e-3:
            column /= norm
            explained = column @ self._left
            self._left -= np.outer(column, explained)
            self._products -= np.outer(self._offered @ column, explained)
            self._basis = np.vstack([self._basis, column])
