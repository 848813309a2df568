from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Layer, Shape, Tensor, serializable
from tf_nli.layers.rows import collect

BYTE_WIDTH = 16
SIZES = (1, 2, 3, 4, 5)


@serializable
class CharacterConvolution(Layer):
    """ELMo's word vector: x = ReLU(max over each filter's convolution of the word's bytes), then
    the highway x + σ(x G + g) (ReLU(x H + h) - x), then a projection to `units`.

    Takes (batch, length, n) numbers of three bytes each, lowest first, and `Unpad`'s places.
    """

    settings = ("units", "filters")

    def __init__(self, units: int, filters: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.filters = units, filters

    def build(self, spellings_shape: Shape) -> None:
        def kernel(name: str, *shape: int) -> Tensor:
            return self.add_weight(shape, "glorot_uniform", name=name)

        width, start = self.filters * len(SIZES), keras.initializers.RandomUniform(-1, 1)
        self.bytes = self.add_weight((256, BYTE_WIDTH), start, name="bytes")
        self.kernels = [kernel(f"kernel_{n}", n, BYTE_WIDTH, self.filters) for n in SIZES]
        self.bias = self.add_weight((width,), "zeros", name="bias")
        self.highway = kernel("highway", width, 2 * width)
        self.highway_bias = self.add_weight((2 * width,), "zeros", name="highway_bias")
        self.projection = kernel("projection", width, self.units)

    def call(self, spellings: Tensor, places: Tensor) -> Tensor:
        words = tf.maximum(collect(spellings, places), 0)
        if words.shape[0] is not None:  # As for `Unpad`, a static shape is taken to mean XLA.
            return self._vectors(words)
        distinct, which = tf.raw_ops.UniqueV2(x=words, axis=[0])
        return tf.gather(self._vectors(tf.ensure_shape(distinct, words.shape)), which)

    def _vectors(self, words: Tensor) -> Tensor:
        ops = keras.ops
        letters = tf.reshape(words[..., None] // [1, 256, 65_536] % 256, (-1, 3 * words.shape[1]))
        embedded = ops.take(self.bytes, letters, axis=0)
        found = [ops.max(ops.conv(embedded, kernel), 1) for kernel in self.kernels]
        x = ops.relu(ops.concatenate(found, 1) + self.bias)
        gate, new = tf.split(x @ self.highway + self.highway_bias, 2, axis=1)
        return (x + ops.sigmoid(gate) * (ops.relu(new) - x)) @ self.projection

    def compute_output_shape(self, spellings_shape: Shape) -> Shape:
        return None, self.units
