from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Shape, Tensor, serializable
from tf_nli.layers.rows import MASKED, Mixer, collect, neighbours, spread


@serializable
class SelfAttention(Mixer):
    """s[t] = Σᵢ softmaxᵢ(⟨q[t], k[i]⟩ / √size) v[i] in each head, joined and mixed: 4 d² weights.

    With a `window` of r, only |i - t| ≤ r is read, and the cost is linear in a text's length.
    """

    settings = ("heads", "window")

    def __init__(self, heads: int, window: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads, self.window = heads, window

    def build(self, states_shape: Shape) -> None:
        self.query, self.key, self.value, self.mix = (
            self.add_weight((states_shape[-1],) * 2, "glorot_uniform", name=name)
            for name in ("query", "key", "value", "mix")
        )

    def call(self, states: Tensor, places: Tensor, rows: Tensor) -> Tensor:
        width = states.shape[-1]
        size = width // self.heads
        seen = rows
        if self.window is not None:
            seen = neighbours(places, rows, range(-self.window, self.window + 1))

        def parted(values: Tensor) -> Tensor:
            return tf.reshape(spread(values, seen), (*keras.ops.shape(seen), self.heads, size))

        queries = states @ self.query * size**-0.5
        keys, values = parted(states @ self.key), parted(states @ self.value)
        absent = tf.cast(seen < 0, states.dtype) * MASKED
        if self.window is None:
            scores = tf.einsum("bths,bihs->bhti", parted(queries), keys) + absent[:, None, None]
            found = collect(tf.einsum("bhti,bihs->bths", tf.nn.softmax(scores), values), places)
        else:
            scores = tf.reduce_sum(tf.reshape(queries, (-1, 1, self.heads, size)) * keys, 3)
            weights = tf.nn.softmax(scores + absent[..., None], 1)
            found = tf.reduce_sum(weights[..., None] * values, 1)
        return tf.reshape(found, (-1, width)) @ self.mix
