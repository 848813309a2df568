"""The figures that every benchmark reports, from gold and predicted labels."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score, f1_score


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


def accuracy(gold: NDArray[Any], predicted: NDArray[Any]) -> Accuracy:
    correct, rows = int((gold == predicted).sum()), len(gold)
    commonest = int(np.unique(gold, return_counts=True)[1].max())
    # Unlike ± two standard errors, Wilson's stays honest for few rows and near 0 or 1.
    low, high = binomtest(correct, rows).proportion_ci(method="wilson")
    return Accuracy(rows, correct / rows, (float(low), float(high)), commonest / rows)


def f1(gold: NDArray[np.bool_], predicted: NDArray[np.bool_]) -> float | None:
    """Over every cell, so that on a matrix of queries by rows it is micro-F1."""
    defined = gold.any() or predicted.any()
    return float(f1_score(gold.ravel(), predicted.ravel())) if defined else None


def average_precision(gold: NDArray[np.bool_], scores: ArrayLike) -> float | None:
    return float(average_precision_score(gold, scores)) if gold.any() else None


def mean(values: Sequence[float | None]) -> float | None:
    """The mean of the figures that are defined."""
    defined = [value for value in values if value is not None]
    return sum(defined) / len(defined) if defined else None
