"""Sharpening a query from a few yes or no answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import ENTAILMENT
from tf_nli.interfaces import Floats
from tf_nli.passages.layout import SILENT, Layout
from tf_nli.scoring import numpy_ops
from tf_nli.scoring.decision import FLOOR, Array, weighted_mean
from tf_nli.scoring.scorer import Scorer

# The prior's standard deviation along any direction of a unit vector, in logits. The bias has 1.
SPREAD = 3.5
SHORTEST = 1e-12

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Correction:
    """Adds direction · u / |u| + bias to the log-odds that a passage with vector u entails."""

    direction: Floats
    bias: float

    def shifts(self, ops: ModuleType, vectors: Array) -> Array:
        lengths = ops.maximum(ops.einsum("ij,ij->i", vectors, vectors) ** 0.5, SHORTEST)
        return ops.einsum("ij,j->i", vectors, self.direction) / lengths + self.bias


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), SHORTEST)


def learn(
    scorer: Scorer, wordings: Sequence[str], answered: Mapping[str, bool]
) -> Correction | None:
    """It depends on the answered texts alone, so it is the same for every file and in an export.

    Noes alone do not show what a match looks like, and would only push every review down.
    """
    if not any(answered.values()):
        return None
    layout = Layout([(list(answered), "text")], scorer.model.reading.clauses)
    worded = ~layout.non_answers
    if not worded.any():
        return None
    own, vectors = scorer.of(layout.distinct), layout.vector_of[layout.vector_of != SILENT]
    scores = weighted_mean(numpy_ops, map(own.scores, wordings))[vectors]
    matches = np.array(list(answered.values()))[layout.rows[worded]]
    return fit(scores, own.vectors[vectors], layout.counts[worded], matches)


def fit(
    scores: Floats, vectors: Floats, counts: NDArray[np.integer], matches: NDArray[np.bool_]
) -> Correction:
    """The most probable correction, by logistic regression with a Gaussian prior.

    A review's odds are the sum of its `counts` vectors' odds, which lets a yes settle on one.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    starts, floored = np.cumsum(counts) - counts, scores.astype(np.float64) + FLOOR
    logits = np.log(floored[:, ENTAILMENT] / (floored.sum(1) - floored[:, ENTAILMENT]))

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
