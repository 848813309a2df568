"""Draws from the posterior of a small logistic regression, under a mixture of Gaussian priors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PROPOSALS = 4000  # For each prior.
FREEDOM = 6  # Of the t distribution that proposes. Its tails must outlast the posterior's.

Doubles = NDArray[np.float64]


class Prior(NamedTuple):
    weight: float
    means: Doubles
    deviations: Doubles


def sigmoid(logits: NDArray[np.floating]) -> NDArray[np.floating]:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def log_likelihood(
    logits: NDArray[np.floating], yes: NDArray[np.floating], total: NDArray[np.floating]
) -> NDArray[np.floating]:
    return (yes - total * (logits > 0)) * logits - total * np.log1p(np.exp(-np.abs(logits)))


def posterior_draws(
    features: Doubles,
    yes: Doubles,
    total: Doubles,
    priors: Sequence[Prior],
    count: int,
    random: np.random.Generator,
) -> Doubles:
    """(coefficients, count), by importance sampling around each prior's mode.

    With few yeses the posterior is skewed, and a normal approximation alone would not hold.
    """
    seen = total > 0
    features, yes, total = features[seen], yes[seen], total[seen]
    proposals, log_weights, size = [], [], features.shape[1]
    for weight, means, deviations in priors:
        offsets, scaled = features @ means, features * deviations
        mode, precision = _mode(offsets, scaled, yes, total)
        root = np.linalg.cholesky(np.linalg.inv(precision))
        noise = random.standard_normal((PROPOSALS, size))
        noise /= np.sqrt(random.chisquare(FREEDOM, (PROPOSALS, 1)) / FREEDOM)
        points = mode + noise @ root.T
        proposed = -(FREEDOM + size) / 2 * np.log1p((noise**2).sum(1) / FREEDOM)
        fits = log_likelihood(offsets + points @ scaled.T, yes, total).sum(1)
        scale = np.log(weight) + np.log(np.diag(root)).sum()
        log_weights.append(scale + fits - (points**2).sum(1) / 2 - proposed)
        proposals.append(means + deviations * points)
    weights = np.exp(np.concatenate(log_weights) - np.max(log_weights))
    steps = (np.arange(count) + 0.5) / count * weights.sum()
    return np.concatenate(proposals)[np.searchsorted(np.cumsum(weights), steps)].T


def _mode(
    offsets: Doubles, features: Doubles, yes: Doubles, total: Doubles
) -> tuple[Doubles, Doubles]:
    """And the precision there, under a standard normal prior. Newton's method, with short steps."""
    point = np.zeros(features.shape[1])
    for _ in range(100):
        p = sigmoid(offsets + features @ point)
        precision = np.eye(len(point)) + (features.T * total * p * (1 - p)) @ features
        step = np.linalg.solve(precision, features.T @ (yes - total * p) - point)
        if (reach := np.abs(features @ step).max(initial=0)) < 1e-4:
            break
        point += step / max(1.0, reach)
    return point, precision
