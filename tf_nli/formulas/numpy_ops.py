"""NumPy under the names of `keras.ops`."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


def __getattr__(name: str) -> Any:
    """The two agree on all other names that the formulas use."""
    return getattr(np, name)


def cast(x: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    return x.astype(dtype)


def softmax(x: NDArray[Any]) -> NDArray[Any]:
    x = np.ascontiguousarray(x.T)  # Reducing a short last axis is slow.
    powers = np.exp(x - x.max(0))
    return (powers / powers.sum(0)).T


def gelu(x: NDArray[Any]) -> NDArray[Any]:
    from scipy.special import ndtr  # Slow to import, and the presets do without.

    return x * ndtr(x)


def lengths(x: NDArray[Any]) -> NDArray[Any]:
    """Never zero, and in a shape to divide by."""
    return np.maximum(np.sqrt(np.einsum("...i,...i", x, x)), 1e-12)[..., None]


def normalize(x: NDArray[Any]) -> NDArray[Any]:
    return x / lengths(x)
