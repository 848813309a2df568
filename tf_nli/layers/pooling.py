from typing import Any

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.formulas.pooling import POOLINGS, pool
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class Pooling(Layer):
    """One vector from a sentence's states: the first, the maximum, Σx / n or Σx / √n.

    Takes states with a row a token, and `rows`, (batch, length): each position's row, or -1.
    """

    settings = ("mode",)

    def __init__(self, mode: str = "mean", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if mode not in POOLINGS:
            raise UserError(f"pooling `mode` must be one of {', '.join(POOLINGS)}, not {mode!r}")
        self.mode = mode

    def call(self, states: Tensor, rows: Tensor) -> Tensor:
        padded = keras.ops.take(states, keras.ops.maximum(rows, 0), axis=0)
        return pool(keras.ops, self.mode, padded, rows >= 0)

    def compute_output_shape(self, states_shape: Shape, rows_shape: Shape) -> Shape:
        return rows_shape[0], states_shape[-1]
