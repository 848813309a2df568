import numpy as np

from tf_nli.backend import tf
from tf_nli.layers.base import Tensor, serializable
from tf_nli.layers.rows import Mixer


@serializable
class Sinusoids(Mixer):
    """h[t] + e[t], where e[t, 2j] = sin(t / 10000^(2j / d)) and e[t, 2j + 1] is the cosine."""

    def call(self, states: Tensor, places: Tensor, rows: Tensor) -> Tensor:
        length, columns = tf.shape(rows)[1], np.arange(states.shape[-1])
        rates = 10_000.0 ** (-2 * (columns // 2) / len(columns))
        angles = tf.cast(tf.range(length), tf.float32)[:, None] * rates.astype(np.float32)
        table = tf.where(columns % 2 == 0, tf.sin(angles), tf.cos(angles))
        return states + tf.gather(tf.cast(table, states.dtype), places % length)
