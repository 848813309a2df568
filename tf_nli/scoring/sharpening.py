"""Sharpening a query from a few yes or no answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import ENTAILMENT
from tf_nli.interfaces import Floats, VectorModel
from tf_nli.passages.sentences import split

# The prior's standard deviation along any direction of a unit vector, in logits. The bias has 1.
SPREAD = 3.5
FLOOR = 1e-7  # Added to probabilities, so that an answer can move even a certainty.
SHORTEST = 1e-12

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Correction:
    """Adds direction · u / |u| + bias to the log-odds that a passage with vector u entails."""

    direction: Floats
    bias: float

    def shifts(self, vectors: Floats) -> Floats:
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        return vectors @ self.direction / np.maximum(lengths, SHORTEST) + np.float32(self.bias)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), SHORTEST)


def shifted(probabilities: Floats, shifts: Floats) -> Floats:
    """Neutral and contradiction keep their ratio."""
    logits = np.log(probabilities + np.float32(FLOOR))
    logits[:, ENTAILMENT] += shifts
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def learn(
    model: VectorModel,
    hypotheses: Sequence[Floats],
    answered: Mapping[str, bool],
    encode: Callable[[list[str]], Floats],
) -> Correction | None:
    """The most probable correction, by logistic regression with a Gaussian prior.

    It depends on the answered texts alone, so it is the same for every file and in an export.
    A review's odds are the sum of its passages' odds, which lets a yes settle on one passage.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    reviews = [([text[a:b] for a, b in split(text)], match) for text, match in answered.items()]
    reviews = [review for review in reviews if review[0]]
    if not reviews:
        return None
    counts = np.array([len(passages) for passages, _ in reviews])
    starts, matches = np.cumsum(counts) - counts, np.array([match for _, match in reviews])
    vectors = encode([passage for passages, _ in reviews for passage in passages])
    scores = np.stack([model.compare(vectors, v) for v in hypotheses]).astype(np.float64).mean(0)
    scores += FLOOR
    logits = np.log(scores[:, ENTAILMENT] / (scores.sum(1) - scores[:, ENTAILMENT]))

    # People like to mark only the mistakes. Taken for a fair sample, those would turn the query
    # upside down, so the prior tightens when answers against the model outnumber those for it.
    against = int(((np.logaddexp.reduceat(logits, starts) > 0) != matches).sum())
    trust = min(1.0, (1 + len(matches) - against) / (1 + against)) ** 0.5
    units = unit(vectors)
    centre = units.mean(0, np.float64)
    features = trust * np.c_[SPREAD * (units - centre), np.ones(len(units))]

    def cost(weights: Doubles) -> tuple[float, Doubles]:
        each = logits + features @ weights
        whole = np.logaddexp.reduceat(each, starts)
        slopes = np.repeat(expit(whole) - matches, counts) * np.exp(each - np.repeat(whole, counts))
        loss = np.sum(np.logaddexp(0, whole) - matches * whole) + weights @ weights / 2
        return loss, slopes @ features + weights

    start, options = np.zeros(features.shape[1]), {"ftol": 1e-14, "gtol": 1e-7}
    weights = trust * minimize(cost, start, jac=True, method="L-BFGS-B", options=options).x
    direction = SPREAD * weights[:-1]
    return Correction(direction.astype(np.float32), float(weights[-1] - centre @ direction))
