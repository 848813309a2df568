from typing import Any

from tf_nli.backend import tf
from tf_nli.layers.base import Layer, Shape, Tensor, serializable
from tf_nli.layers.rows import MASKED, spread


@serializable
class InnerAttention(Layer):
    """(v¹; ...; vᵐ) for m `heads`, where vᵏ = Σᵢ softmaxᵢ(wᵏ tanh(W h[i])) h[i]."""

    settings = ("heads", "units")

    def __init__(self, heads: int, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads, self.units = heads, units

    def build(self, states_shape: Shape) -> None:
        shape = (states_shape[-1], self.units)
        self.kernel = self.add_weight(shape, "glorot_uniform", name="kernel")
        self.queries = self.add_weight((self.units, self.heads), "glorot_uniform", name="queries")

    def call(self, states: Tensor, rows: Tensor) -> Tensor:
        scores = spread(tf.tanh(states @ self.kernel) @ self.queries, rows)
        weights = tf.nn.softmax(scores + tf.cast(rows < 0, scores.dtype)[..., None] * MASKED, 1)
        found = tf.matmul(weights, spread(states, rows), transpose_a=True)
        return tf.reshape(found, (-1, self.heads * states.shape[-1]))

    def compute_output_shape(self, states_shape: Shape, rows_shape: Shape) -> Shape:
        return rows_shape[0], self.heads * (states_shape[-1] or 0)
