from typing import Any, Literal

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Shape, Tensor, serializable
from tf_nli.layers.rows import Mixer, collect


def _lstm(state: tuple[Tensor, ...], x: Tensor, recurrent: Tensor) -> tuple[Tensor, ...]:
    h, c = state
    i, f, o, g = tf.split(x + h @ recurrent, 4, axis=1)
    c = tf.sigmoid(f) * c + tf.sigmoid(i) * tf.tanh(g)
    return tf.sigmoid(o) * tf.tanh(c), c


def _gru(state: tuple[Tensor, ...], x: Tensor, recurrent: Tensor) -> tuple[Tensor, ...]:
    (h,) = state
    (xr, xz, xn), (hr, hz, hn) = tf.split(x, 3, axis=1), tf.split(h @ recurrent, 3, axis=1)
    n = tf.tanh(xn + tf.sigmoid(xr + hr) * hn)
    return (n + tf.sigmoid(xz + hz) * (h - n),)


_CELLS = {"lstm": (_lstm, 4, 2), "gru": (_gru, 3, 1)}  # The step, its gates and its states.


@serializable
class Recurrent(Mixer):
    """One direction of an LSTM or a GRU.

    LSTM: [i, f, o, g] = x W + h U + b; c = σ(f) c + σ(i) tanh g; h = σ(o) tanh c.
    GRU: r, z = σ(x W + h U + b); n = tanh(x W + b + r (h U)); h = z h + (1 - z) n.

    Unlike Keras's, it finds x W for all tokens in one product, and its loop needs no mask: each
    direction meets the padding only after the text.
    """

    settings = ("cell", "units", "reverse")
    units: int

    def __init__(
        self, cell: Literal["lstm", "gru"], units: int, reverse: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.cell, self.units, self.reverse = cell, units, reverse

    def build(self, states_shape: Shape) -> None:
        gates, bound = _CELLS[self.cell][1], self.units**-0.5
        size, start = gates * self.units, keras.initializers.RandomUniform(-bound, bound)
        self.kernel = self.add_weight((states_shape[-1], size), "glorot_uniform", name="kernel")
        self.recurrent = self.add_weight((self.units, size), start, name="recurrent")
        self.bias = self.add_weight((size,), "zeros", name="bias")
        # The second gate of either cell keeps the past, so it starts open.
        self.bias.assign(tf.repeat(tf.one_hot(1, gates), self.units))

    def call(self, states: Tensor, places: Tensor, rows: Tensor) -> Tensor:
        step, _, parts = _CELLS[self.cell]
        batch, length = keras.ops.shape(rows)
        order = tf.broadcast_to(tf.range(length), (batch, length))
        if self.reverse:
            counts = tf.reduce_sum(tf.cast(rows >= 0, tf.int32), 1, keepdims=True)
            order = tf.where(order < counts, counts - 1 - order, order)
        by_time = tf.transpose(tf.gather(tf.maximum(rows, 0), order, batch_dims=1))
        inputs = tf.gather(tf.nn.bias_add(states @ self.kernel, self.bias), by_time)
        recurrent = tf.convert_to_tensor(self.recurrent)
        start = (tf.zeros((batch, self.units), inputs.dtype),) * parts
        outputs = tf.scan(lambda state, x: step(state, x, recurrent), inputs, start)[0]
        # `order` is its own inverse, so it also says when each token was read.
        return collect(outputs, collect(order, places) * batch + places // length)
