"""The `ops` of scoring, for NumPy arrays. `graph_ops` has the same names for TensorFlow."""

from typing import Any

import numpy as np
from numpy import argmax as argmax
from numpy import concatenate as concatenate
from numpy import einsum as einsum
from numpy import exp as exp
from numpy import maximum as maximum
from numpy import minimum as minimum
from numpy import reshape as reshape
from numpy import searchsorted as searchsorted
from numpy import sort as sort
from numpy import stack as stack
from numpy import where as where
from numpy import zeros_like as zeros_like
from numpy.typing import NDArray


def take(values: NDArray[Any], positions: NDArray[Any]) -> NDArray[Any]:
    return values.take(positions, axis=0)


def pick(values: NDArray[Any], columns: NDArray[Any]) -> NDArray[Any]:
    """From each row, the entry in its own column."""
    return values[np.arange(len(values)), columns]


def floats(values: NDArray[Any]) -> NDArray[np.float32]:
    return values.astype(np.float32)


def integers(values: NDArray[Any]) -> NDArray[np.int64]:
    return values.astype(np.int64)


class Segments:
    """Consecutive runs of an array, such as each review's passages. No run is empty."""

    def __init__(self, sizes: NDArray[np.integer]) -> None:
        self.sizes, self._starts = sizes, np.cumsum(sizes) - sizes

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self._starts)

    def max(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, self._starts)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each run's value, at each of its positions."""
        return np.repeat(values, self.sizes, axis=0)

    def numbers(self) -> NDArray[np.int64]:
        return np.arange(len(self.sizes))

    def positions(self) -> NDArray[np.int64]:
        return np.arange(self.sizes.sum())

    def argmax(self, values: NDArray[Any]) -> NDArray[np.int64]:
        """The position in the whole array of each run's first greatest value."""
        best = np.flatnonzero(values == self.spread(self.max(values)))
        return best[np.searchsorted(best, self._starts)]
