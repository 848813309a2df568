"""Moving between a row a token and other layouts. `places` and `rows` are as `Unpad` gives them."""

from collections.abc import Sequence

from tf_nli.backend import tf
from tf_nli.layers.base import Layer, Shape, Tensor

MASKED = -1e4  # Finite in float16, and its exponential is exactly zero.


class Mixer(Layer):
    """A layer from states, places and rows to new states, `units` wide or else as wide."""

    units: int | None = None

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return None, self.units or states_shape[-1]


def spread(states: Tensor, rows: Tensor) -> Tensor:
    """The state at each of `rows`, or zeros for -1."""
    return tf.gather(tf.pad(states, [(1, 0), (0, 0)]), rows + 1)


def collect(values: Tensor, places: Tensor) -> Tensor:
    """From (batch, length, ...) to a row a token."""
    return tf.gather(tf.reshape(values, (-1, *values.shape[2:])), places)


def neighbours(places: Tensor, rows: Tensor, offsets: Sequence[int]) -> Tensor:
    """(tokens, offsets): the row that lies so far from each token in its own text, or -1."""
    length, steps = tf.shape(rows)[1], tf.constant(list(offsets))
    positions = (places % length)[:, None] + steps
    inside = (positions >= 0) & (positions < length)
    return tf.where(inside, collect(rows, tf.where(inside, places[:, None] + steps, 0)), -1)


def window(states: Tensor, places: Tensor, rows: Tensor, size: int, dilation: int = 1) -> Tensor:
    """(tokens, size, width): h[t + dilation (i - ⌈size / 2⌉)] for i from 1, or zeros outside."""
    offsets = [dilation * (i - (size - 1) // 2) for i in range(size)]
    return spread(states, neighbours(places, rows, offsets))
