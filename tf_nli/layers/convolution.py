from typing import Any

from tf_nli.backend import tf
from tf_nli.layers.base import Shape, Tensor, serializable
from tf_nli.layers.rows import Mixer, window


@serializable
class Convolution(Mixer):
    """s[t] = ReLU(Σᵢ h[t + dilation (i - ⌈k / 2⌉)] W[i] + b), for a `size` of k: k d² weights."""

    settings = ("units", "size", "dilation")

    def __init__(self, units: int, size: int, dilation: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.size, self.dilation = units, size, dilation

    def build(self, states_shape: Shape) -> None:
        shape = (self.size * (states_shape[-1] or 0), self.units)
        self.kernel = self.add_weight(shape, "he_uniform", name="kernel")
        self.bias = self.add_weight((self.units,), "zeros", name="bias")

    def call(self, states: Tensor, places: Tensor, rows: Tensor) -> Tensor:
        near = window(states, places, rows, self.size, self.dilation)
        joined = tf.reshape(near, (-1, self.kernel.shape[0]))
        return tf.nn.relu(tf.nn.bias_add(joined @ self.kernel, self.bias))
