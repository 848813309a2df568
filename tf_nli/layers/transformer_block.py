from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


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
        width, length = states.shape[-1], tf.shape(rows)[1]
        size, heads = width // self.heads, tf.range(self.heads)
        # One gather both restores the padding and parts the heads; another undoes it.
        spread = tf.maximum(rows, 0)[:, None, :] * self.heads + heads[:, None]
        collect = ((places // length)[:, None] * self.heads + heads) * length
        collect += (places % length)[:, None]

        def pick(values: Tensor, pieces: Tensor) -> Tensor:
            return tf.gather(tf.reshape(values, (-1, size)), pieces)

        queries, keys = pick(self.query(states), spread), pick(self.key(states), spread)
        scores = tf.matmul(queries, keys, transpose_b=True) * size**-0.5
        # -1e4 is finite in float16, and its exponential is exactly zero.
        scores += tf.cast(rows < 0, scores.dtype)[:, None, None, :] * -1e4
        attended = tf.matmul(tf.nn.softmax(scores), pick(self.value(states), spread))
        x = self.mix_norm(states + self.mix(tf.reshape(pick(attended, collect), (-1, width))))
        inner = self.expand(x)
        inner *= 0.5 + 0.5 * tf.math.erf(inner * 0.5**0.5)
        return self.contract_norm(x + self.contract(inner))

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return states_shape
