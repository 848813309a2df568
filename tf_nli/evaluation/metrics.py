"""The figures that every benchmark reports, from gold and predicted labels."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Z = NormalDist().inv_cdf(0.975)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@dataclass(frozen=True)
class Report:
    """Rates are fractions, and a figure that the data leave undefined is None."""

    def to_dict(self) -> dict[str, Any]:
        """The fields as values that strict JSON can hold."""
        return _plain(asdict(self))


@dataclass(frozen=True)
class Accuracy(Report):
    """`interval` is Wilson's at 95%, and `majority` the accuracy of always the commonest label."""

    rows: int
    accuracy: float
    interval: tuple[float, float]
    majority: float


def wilson_interval(correct: int, rows: int) -> tuple[float, float]:
    """Unlike ± two standard errors, it stays honest for few rows and near 0 or 1."""
    centre = (correct + _Z**2 / 2) / (rows + _Z**2)
    spread = _Z * math.sqrt(correct * (rows - correct) / rows + _Z**2 / 4) / (rows + _Z**2)
    return max(centre - spread, 0.0), min(centre + spread, 1.0)


def accuracy(gold: NDArray[Any], predicted: NDArray[Any]) -> Accuracy:
    correct, rows = int((gold == predicted).sum()), len(gold)
    commonest = int(np.unique(gold, return_counts=True)[1].max())
    return Accuracy(rows, correct / rows, wilson_interval(correct, rows), commonest / rows)


def f1(gold: NDArray[np.bool_], predicted: NDArray[np.bool_]) -> float | None:
    """Over every cell, so that on a matrix of queries by rows it is micro-F1."""
    positives = int(gold.sum() + predicted.sum())
    return 2 * int((gold & predicted).sum()) / positives if positives else None


def average_precision(gold: NDArray[np.bool_], scores: ArrayLike) -> float | None:
    """The mean, over the true rows, of the precision among all rows that score as high or higher.

    This is scikit-learn's definition, without making evaluation depend on scikit-learn.
    """
    if not gold.any():
        return None
    lowered = -np.asarray(scores)
    true = np.sort(lowered[gold])
    found = np.searchsorted(true, true, side="right")
    return float(np.mean(found / np.searchsorted(np.sort(lowered), true, side="right")))


def mean(values: Sequence[float | None]) -> float | None:
    """The mean of the figures that are defined."""
    defined = [value for value in values if value is not None]
    return sum(defined) / len(defined) if defined else None
