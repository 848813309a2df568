from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Shape, Tensor, serializable
from tf_nli.layers.rows import Mixer, window


@serializable
class ChannelConvolution(Mixer):
    """s[t, j] = Σᵢ W[i, j // b] h[t + i - ⌈k / 2⌉, j], for a `size` of k and a `block` of b.

    With b = 1 it is depthwise, and has k d weights. Otherwise it is lightweight, with k d / b.
    If `dynamic`, W = softmaxᵢ(h[t] U) at each t, and U has k d² / b.
    """

    settings = ("size", "block", "dynamic")

    def __init__(self, size: int, block: int = 1, dynamic: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size, self.block, self.dynamic = size, block, dynamic

    def build(self, states_shape: Shape) -> None:
        width = states_shape[-1] or 0
        self.groups = width // self.block
        if self.dynamic:
            shape, start = (width, self.size * self.groups), keras.initializers.GlorotUniform()
        else:
            shape, start = (self.size, self.groups), keras.initializers.LecunUniform()
        self.kernel = self.add_weight(shape, start, name="kernel")

    def call(self, states: Tensor, places: Tensor, rows: Tensor) -> Tensor:
        near = window(states, places, rows, self.size)
        if not self.dynamic:
            return tf.reduce_sum(near * tf.repeat(self.kernel, self.block, axis=1), 1)
        weights = tf.nn.softmax(tf.reshape(states @ self.kernel, (-1, self.size, self.groups)), 1)
        weighted = tf.reshape(near, (-1, self.size, self.groups, self.block)) * weights[..., None]
        return tf.reshape(tf.reduce_sum(weighted, 1), (-1, states.shape[-1]))
