from typing import Any

from tf_nli.backend import tf
from tf_nli.layers.base import Layer, Shape, Tensor, serializable
from tf_nli.layers.rows import spread

_FAR = 1e30
_TINY = 1e-20  # A root is infinitely steep at zero.


@serializable
class Summary(Layer):
    """One vector from the states at `rows`, or zeros for a text that has none.

    The `mode` is mean, max, min, last, or a whole number p for (Σ hᵖ / n)^(1 / p). If the states
    are `two_way`, their second half was read backwards, and so its last state is at the start.
    """

    settings = ("mode", "two_way")

    def __init__(self, mode: str | int, two_way: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.mode, self.two_way = mode, two_way

    def call(self, states: Tensor, rows: Tensor) -> Tensor:
        present, latest = rows >= 0, tf.reduce_max(rows, 1)
        if self.mode == "last":
            last, half = spread(states, latest), states.shape[-1] // 2
            if not self.two_way:
                return last
            return tf.concat([last[:, :half], spread(states, rows[:, 0])[:, half:]], 1)
        weights = tf.cast(present, states.dtype)[:, :, None]
        values = tf.gather(states, tf.maximum(rows, 0))
        if self.mode in ("max", "min"):
            reduce, far = (tf.reduce_max, -_FAR) if self.mode == "max" else (tf.reduce_min, _FAR)
            return tf.where(latest[:, None] >= 0, reduce(values + (1 - weights) * far, 1), 0.0)
        power = 1 if self.mode == "mean" else int(self.mode)
        weights /= tf.maximum(tf.reduce_sum(weights, 1, keepdims=True), 1)
        powered = values
        for _ in range(power - 1):  # Far faster than pow.
            powered *= values
        mean = tf.matmul(weights, powered, transpose_a=True)[:, 0]
        return mean if power == 1 else tf.sign(mean) * (tf.abs(mean) + _TINY) ** (1 / power)

    def compute_output_shape(self, states_shape: Shape, rows_shape: Shape) -> Shape:
        return rows_shape[0], states_shape[-1]
