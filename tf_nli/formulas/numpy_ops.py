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
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def gelu(x: NDArray[Any]) -> NDArray[Any]:
    from scipy.special import ndtr  # Slow to import, and the presets do without.

    return x * ndtr(x)


def normalize(x: NDArray[Any]) -> NDArray[Any]:
    return x / np.maximum(np.sqrt(np.einsum("...i,...i", x, x)), 1e-12)[..., None]
