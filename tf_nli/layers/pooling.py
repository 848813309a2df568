from typing import Any

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.layers.base import Layer, Shape, Tensor, serializable

MODES = ("cls", "max", "mean", "mean_sqrt_len")


@serializable
class Pooling(Layer):
    """One vector from a sentence's states: the first, the maximum, Σx / n or Σx / √n.

    Takes states with a row a token, and `rows`, (batch, length): each position's row, or -1.
    """

    settings = ("mode",)

    def __init__(self, mode: str = "mean", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if mode not in MODES:
            raise UserError(f"pooling `mode` must be one of {', '.join(MODES)}, not {mode!r}")
        self.mode = mode

    def call(self, states: Tensor, rows: Tensor) -> Tensor:
        ops = keras.ops
        states = ops.take(states, ops.maximum(rows, 0), axis=0)
        if self.mode == "cls":
            return states[:, 0]
        weights = ops.cast(rows >= 0, states.dtype)[:, :, None]
        if self.mode == "max":
            return ops.max(states + (weights - 1) * 1e4, axis=1)
        count = ops.maximum(ops.sum(weights, axis=1), 1)
        return ops.sum(states * weights, 1) / (count if self.mode == "mean" else ops.sqrt(count))

    def compute_output_shape(self, states_shape: Shape, rows_shape: Shape) -> Shape:
        return rows_shape[0], states_shape[-1]
