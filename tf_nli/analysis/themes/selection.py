"""Choosing the statements that tell the most about a file, by forward selection.

The passages' vectors are regressed on which themes they entail, and the next theme is the one that
explains most of what is left. So a theme gains by being large and of one subject, and gains nothing
for passages that another already accounts for.
"""

from collections.abc import Sequence

import numpy as np

from tf_nli.analysis.themes.candidates import Candidate
from tf_nli.analysis.themes.sample import Mask, Sample
from tf_nli.classes import ENTAILMENT
from tf_nli.interfaces import Floats

COMPLAINTS = 1 / 3  # The share of the themes that is kept for them,
WEAKEST_COMPLAINT = 0.1  # as long as one has this much of the best candidate's gain.
ROOM_FOR_VERDICTS = 8  # Among fewer themes, a bare verdict is a last resort.
MOST_WORDINGS = 3
PARAPHRASE = 0.7  # The least cosine between a theme's name and a further wording, which entails it.
WORDING_WORTH, WORDING_GAIN = 0.4, 1.05  # The least that one must have, against the theme's.
SYNONYM = 0.85  # The greatest cosine between the names of two themes of one kind.
OVERLAP = 0.6  # The greatest share of a theme that may lie within another of like size.


def select(
    sample: Sample, candidates: Sequence[Candidate], given: Sequence[Candidate], count: int
) -> list[list[Candidate]]:
    """Up to `count` themes beside those `given`, each as its wordings, the name first."""
    if not candidates:
        return []
    matches, vectors, directions, kinds, bare, worth = (
        np.array([getattr(candidate, name) for candidate in candidates])
        for name in ("matches", "vector", "direction", "kind", "bare", "worth")
    )
    weights = worth * np.where(bare & (count < ROOM_FOR_VERDICTS), 0.01, 1)
    passages = sample.directions[sample.passage_vectors]
    # The mean is shrunk, so that what every review says is left to explain.
    fit = _Regression(passages - passages.sum(0) / (len(passages) + 10), matches)

    def take(name: Candidate, held: Mask) -> None:
        fit.add(held)
        alike = (directions @ name.direction > SYNONYM) | (bare & name.bare)
        limit = OVERLAP * np.maximum(matches.sum(1), OVERLAP * held.sum())
        weights[(alike & (kinds == name.kind)) | (matches[:, held].sum(1) > limit)] = 0

    def wordings(name: int) -> list[int]:
        alike = (directions @ directions[name] > PARAPHRASE) & (kinds == kinds[name])
        alike &= sample.scorer.model.compare(vectors, vectors[name]).argmax(1) == ENTAILMENT
        others = np.flatnonzero(
            alike & (bare == bare[name]) & (worth >= WORDING_WORTH * worth[name])
        )
        chosen = [name]
        while len(chosen) < MOST_WORDINGS and len(others):
            held = matches[chosen].any(0)
            alone, *joined = fit.gains(np.vstack([held, held | matches[others]]))
            if max(joined) <= WORDING_GAIN * alone:
                break
            chosen.append(others[np.argmax(joined)])
        centre = passages[matches[chosen].any(0)].mean(0)  # The nearest wording is the best name.
        return sorted(chosen, key=lambda wording: -directions[wording] @ centre)

    for query in given:
        take(query, query.matches)
    themes: list[list[Candidate]] = []
    while len(themes) < count and (gains := fit.gains() * weights).max() > 1e-6:
        lacking = round(COMPLAINTS * count) - sum(t[0].kind == "complaint" for t in themes)
        complaints = gains * (kinds == "complaint")
        if lacking >= count - len(themes) and complaints.max() > WEAKEST_COMPLAINT * gains.max():
            gains = complaints
        chosen = wordings(int(gains.argmax()))
        themes.append([candidates[i] for i in chosen])
        take(themes[-1][0], matches[chosen].max(0))
        weights[chosen] = 0
    return themes


class _Regression:
    """Least squares of `targets` on a growing set of indicators."""

    def __init__(self, targets: Floats, offered: Mask) -> None:
        self._residuals, self._offered = targets, offered.astype(np.float32)
        self._basis = np.zeros((0, len(targets)), np.float32)
        self._products = self._offered @ targets

    def gains(self, indicators: Mask | None = None) -> Floats:
        """The squared error that each would remove. By default, each of those offered."""
        columns = self._offered if indicators is None else indicators.astype(np.float32)
        products = self._products if indicators is None else columns @ self._residuals
        # The 5% is a ridge, without which a near copy of a theme would gain by its few strays.
        fresh = 1.05 * columns.sum(1) - ((columns @ self._basis.T) ** 2).sum(1)
        return (products**2).sum(1) / fresh

    def add(self, indicator: Mask) -> None:
        column = indicator - (self._basis @ indicator) @ self._basis
        if (norm := np.linalg.norm(column)) > 1e-2:
            column /= norm
            explained = column @ self._residuals
            self._residuals -= np.outer(column, explained)
            self._products -= np.outer(self._offered @ column, explained)
            self._basis = np.vstack([self._basis, column])
