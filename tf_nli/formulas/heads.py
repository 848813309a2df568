"""What a head's layers compute. `ops` is `keras.ops` or `numpy_ops`."""

from collections.abc import Callable, Sequence
from typing import Any

Tensor = Any

FEATURES: dict[str, Callable[[Any, Tensor, Tensor], Tensor]] = {
    "u": lambda ops, u, v: u,
    "v": lambda ops, u, v: v,
    "p": lambda ops, u, v: u * v,
    "d": lambda ops, u, v: u - v,
    "abs_d": lambda ops, u, v: ops.abs(u - v),
    "dot": lambda ops, u, v: ops.sum(u * v, axis=-1, keepdims=True),
}
AFFINE = frozenset({"u", "v", "p", "d", "dot"})  # In u, once v is fixed.


def merge(ops: Any, features: Sequence[str], u: Tensor, v: Tensor, stack: bool = False) -> Tensor:
    parts = [FEATURES[name](ops, u, v) for name in features]
    return (ops.stack if stack else ops.concatenate)(parts, axis=-1)


def standardize(x: Tensor, mean: Tensor, scale: Tensor) -> Tensor:
    return (x - mean) * scale


def bilinear(ops: Any, x: Tensor, kernel: Tensor) -> Tensor:
    return ops.sum(ops.matmul(x, kernel) * x, axis=-1)


def threshold_logits(ops: Any, score: Tensor, cuts: Tensor, log_sharpness: Tensor) -> Tensor:
    low, high = ops.min(cuts), ops.max(cuts)  # Training may make them cross.
    margins = ops.stack([score - high, ops.zeros_like(score), low - score], axis=-1)
    return margins * ops.exp(log_sharpness)
