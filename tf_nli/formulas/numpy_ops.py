"""NumPy under the names of `keras.ops`."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import special


def __getattr__(name: str) -> Any:
    """The two agree on all other names that the formulas use."""
    return getattr(np, name)


erf = special.erf


def cast(x: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    return x.astype(dtype)


def softmax(x: NDArray[Any]) -> NDArray[Any]:
    return special.softmax(x, axis=-1)


def normalize(x: NDArray[Any]) -> NDArray[Any]:
    return x / np.maximum(np.sqrt(np.einsum("...i,...i", x, x)), 1e-12)[..., None]
