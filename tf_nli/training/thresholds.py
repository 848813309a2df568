"""The two thresholds that divide a scalar into the three classes."""

import numpy as np
from numpy.typing import ArrayLike

from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL


def best_thresholds(scores: ArrayLike, labels: ArrayLike) -> tuple[float, float, float]:
    """(low, high, accuracy) with the highest accuracy possible, found exactly in O(n log n).

    A score below `low` is a contradiction, and one above `high` an entailment.
    """
    values, groups = np.unique(np.asarray(scores, np.float64), return_inverse=True)
    labels = np.asarray(labels)
    # below[c][k] counts the pairs of class c under cut k. Equal scores cannot be parted.
    below = {
        c: np.r_[0, np.cumsum(np.bincount(groups[labels == c], minlength=len(values)))]
        for c in (ENTAILMENT, NEUTRAL, CONTRADICTION)
    }
    # The number right is a term in the low cut plus a term in the high cut.
    low_term = below[CONTRADICTION] - below[NEUTRAL]
    high_term = below[NEUTRAL] + below[ENTAILMENT][-1] - below[ENTAILMENT]
    right = np.maximum.accumulate(low_term) + high_term
    high = int(right.argmax())
    low = int(low_term[: high + 1].argmax())
    margin = (values[-1] - values[0]) or 1.0
    cuts = np.r_[values[0] - margin, (values[:-1] + values[1:]) / 2, values[-1] + margin]
    return float(cuts[low]), float(cuts[high]), float(right[high] / len(labels))


def best_sharpness(scores: ArrayLike, labels: ArrayLike, low: float, high: float) -> float:
    """The k for which softmax(k * [s - high, 0, low - s]) gives the labels most likelihood."""
    s = np.asarray(scores, np.float64)
    margins = np.stack([s - high, np.zeros_like(s), low - s], axis=1)
    right = margins[np.arange(len(s)), np.asarray(labels)]
    candidates = np.geomspace(0.05, 50, 61) / (s.std() or 1.0)
    losses = [np.mean(np.logaddexp.reduce(k * margins, axis=1) - k * right) for k in candidates]
    return float(candidates[np.argmin(losses)])
