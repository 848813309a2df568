from tf_nli.backend import keras
from tf_nli.formulas.heads import standardize
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class Standardize(Layer):
    """(x - mean) * scale for each feature: the identity until `adapt` has seen data.

    Unlike Keras's Normalization it reads its weights at every call, so loading them is enough.

    >>> data, layer = keras.ops.array([[1.0], [5.0]]), Standardize()
    >>> layer.build(data.shape)
    >>> layer.adapt(data)
    >>> layer(data).numpy().tolist()
    [[-1.0], [1.0]]
    """

    def build(self, input_shape: Shape) -> None:
        shape = input_shape[1:]
        self.mean = self.add_weight(shape, "zeros", trainable=False, name="mean")
        self.scale = self.add_weight(shape, "ones", trainable=False, name="scale")

    def adapt(self, data: Tensor) -> None:
        self.mean.assign(keras.ops.mean(data, axis=0))
        deviation = keras.ops.std(data, axis=0)
        self.scale.assign(1 / keras.ops.where(deviation > 1e-6, deviation, 1.0))

    def call(self, inputs: Tensor) -> Tensor:
        return standardize(inputs, self.mean, self.scale)
