"""From a text's states to its vector. `ops` is `keras.ops` or `numpy_ops`."""

from typing import Any

Tensor = Any

POOLINGS = ("cls", "max", "mean", "mean_sqrt_len")
MASKED = -1e4  # Finite in float16, and its exponential is exactly zero.


def pool(ops: Any, mode: str, states: Tensor, present: Tensor) -> Tensor:
    """`states` is (batch, length, width), and `present` (batch, length) is false for padding."""
    if mode == "cls":
        return states[:, 0]
    weights = ops.cast(present, states.dtype)[:, :, None]
    if mode == "max":
        return ops.max(states + (1 - weights) * MASKED, axis=1)
    count = ops.maximum(ops.sum(weights, axis=1), 1)
    return ops.sum(states * weights, axis=1) / (count if mode == "mean" else ops.sqrt(count))
