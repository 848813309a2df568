from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Shape, Tensor, serializable
from tf_nli.layers.rows import Mixer

State = tuple[Tensor, ...]


def _lstm(state: State, x: Tensor, recurrent: Tensor) -> State:
    h, c = state
    i, f, o, g = tf.split(x + h @ recurrent, 4, axis=1)
    c = tf.sigmoid(f) * c + tf.sigmoid(i) * tf.tanh(g)
    return tf.sigmoid(o) * tf.tanh(c), c


def _gru(state: State, x: Tensor, recurrent: Tensor) -> State:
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

    Unlike Keras's, it finds x W for all tokens in one product, and does no work on padding.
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
        batch, length = keras.ops.shape(rows)
        counts = tf.reduce_sum(tf.cast(rows >= 0, tf.int32), 1)
        by_time = tf.transpose(tf.reverse_sequence(rows, counts, 1) if self.reverse else rows)
        static = None not in tuple(rows.shape)  # As for `Unpad`, that is taken to mean XLA.
        if static:
            read = tf.reshape(by_time, (-1,))
        else:
            by_time = tf.gather(by_time, tf.argsort(-counts), axis=1)
            read = tf.boolean_mask(by_time, by_time >= 0)
        inputs = tf.nn.bias_add(tf.gather(states, tf.maximum(read, 0)) @ self.kernel, self.bias)
        cell, _, parts = _CELLS[self.cell]
        step = partial(cell, recurrent=tf.convert_to_tensor(self.recurrent))
        start = (tf.zeros((batch, self.units), inputs.dtype),) * parts
        if static:
            outputs = tf.scan(step, tf.reshape(inputs, (length, batch, -1)), start)[0]
        else:
            outputs = _shrinking_scan(step, inputs, start, by_time >= 0)
        outputs = tf.reshape(outputs, (-1, self.units))
        return tf.math.unsorted_segment_sum(outputs, read, keras.ops.shape(states)[0])


def _shrinking_scan(
    step: Callable[..., State], inputs: Tensor, start: State, live: Tensor
) -> Tensor:
    """Drops each text from the batch as it ends. `live` is (length, batch), longest text first."""
    sizes, length = tf.reduce_sum(tf.cast(live, tf.int32), 1), tf.shape(live)[0]

    def array(like: Tensor) -> tf.TensorArray:
        shape = (None, like.shape[1])
        return tf.TensorArray(like.dtype, length, infer_shape=False, element_shape=shape)

    steps = array(inputs).split(inputs, sizes)

    def turn(t: Tensor, state: State, outputs: tf.TensorArray) -> tuple[Any, ...]:
        state = step(tuple(part[: sizes[t]] for part in state), steps.read(t))
        return t + 1, state, outputs.write(t, state[0])

    first = 0, start, array(start[0])
    rows = tf.TensorShape((None, start[0].shape[1]))  # Even if the batch's size is known.
    shapes = tf.TensorShape(()), (rows,) * len(start), tf.TensorShape(None)
    return tf.while_loop(lambda t, *_: t < length, turn, first, shapes)[2].concat()
