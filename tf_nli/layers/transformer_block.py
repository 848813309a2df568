from collections.abc import Callable
from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.formulas.pooling import MASKED
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


def _gelu(x: Tensor) -> Tensor:
    if x.dtype == tf.bfloat16:  # TensorFlow's own uses erfc, which has no vector form for it.
        return x * (0.5 + 0.5 * tf.math.erf(x * 0.5**0.5))
    return tf.nn.gelu(x)


@serializable
class TransformerBlock(Layer):
    """h = LayerNorm(x + Attention(x)); LayerNorm(h + W₂ GELU(W₁ h)), with the exact GELU.

    Takes states with a row a token, and the places and rows from `Unpad`.
    """

    settings = ("heads", "inner_width", "epsilon")

    def __init__(self, heads: int, inner_width: int, epsilon: float = 1e-12, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads, self.inner_width, self.epsilon = heads, inner_width, epsilon

    def build(self, states_shape: Shape) -> None:
        width = states_shape[-1]

        def dense(name: str, inputs: int | None, units: int | None) -> keras.layers.Dense:
            layer = keras.layers.Dense(units, dtype=self.dtype_policy, name=name)
            layer.build((None, inputs))
            return layer

        def norm(name: str) -> keras.layers.LayerNormalization:
            layer = keras.layers.LayerNormalization(
                epsilon=self.epsilon, dtype=self.dtype_policy, name=name
            )
            layer.build((None, width))
            return layer

        self.query = dense("query", width, width)
        self.key = dense("key", width, width)
        self.value = dense("value", width, width)
        self.mix = dense("mix", width, width)
        self.mix_norm = norm("mix_norm")
        self.expand = dense("expand", width, self.inner_width)
        self.contract = dense("contract", self.inner_width, width)
        self.contract_norm = norm("contract_norm")

    def call(self, states: Tensor, places: Tensor, rows: Tensor) -> Tensor:
        ops = keras.ops
        length, size = ops.shape(rows)[1], states.shape[-1] // self.heads
        mask = ops.cast(rows < 0, states.dtype)[:, None, None, :] * MASKED
        # At a static shape, padding has kept its rows.
        if None not in tuple(rows.shape) and states.shape[0] == rows.shape[0] * rows.shape[1]:
            return self.rectangular(states, length, mask)
        heads = ops.arange(self.heads, dtype="int32")

        def spread(values: Tensor) -> Tensor:
            # One gather both restores the padding and parts the heads.
            pieces = ops.maximum(rows, 0)[:, None, :] * self.heads + heads[:, None]
            return ops.take(ops.reshape(values, (-1, size)), pieces, axis=0)

        def collect(values: Tensor) -> Tensor:
            first = ((places // length)[:, None] * self.heads + heads) * length
            pieces = first + (places % length)[:, None]
            return ops.take(ops.reshape(values, (-1, size)), pieces, axis=0)

        return self._transform(states, spread, collect, mask)

    def rectangular(self, states: Tensor, length: Tensor, mask: Tensor | None = None) -> Tensor:
        """The same where every text has `length` rows."""
        ops, shape = keras.ops, (-1, length, self.heads, states.shape[-1] // self.heads)

        def swap(values: Tensor) -> Tensor:
            return ops.transpose(values, (0, 2, 1, 3))

        return self._transform(states, lambda x: swap(ops.reshape(x, shape)), swap, mask)

    def _transform(
        self,
        states: Tensor,
        spread: Callable[[Tensor], Tensor],
        collect: Callable[[Tensor], Tensor],
        mask: Tensor | None,
    ) -> Tensor:
        """`spread` goes from rows to (batch, heads, length, size), and `collect` back."""
        ops, width = keras.ops, states.shape[-1]
        queries = spread(self.query(states) * (width // self.heads) ** -0.5)
        scores = tf.matmul(queries, spread(self.key(states)), transpose_b=True)
        weights = tf.nn.softmax(scores if mask is None else scores + mask)
        attended = collect(tf.matmul(weights, spread(self.value(states))))
        x = self.mix_norm(states + self.mix(ops.reshape(attended, (-1, width))))
        return self.contract_norm(x + self.contract(_gelu(self.expand(x))))

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return states_shape
