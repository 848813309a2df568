from typing import Any

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class GeneralizedConvolution(Layer):
    """y[i] = activation(x[i] W[i] + b[i]): a width-1 convolution with weights for each column i.

    Maps (batch, columns, input channels) to (batch, columns, `channels`).

    >>> GeneralizedConvolution(2)(keras.ops.ones((5, 384, 4))).shape.as_list()
    [5, 384, 2]
    """

    settings = ("channels", "activation")

    def __init__(self, channels: int, activation: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if channels < 1:
            raise UserError(f"`channels` must be 1 or more, not {channels!r}")
        self.channels, self.activation = channels, activation
        self._activate = keras.activations.get(activation)

    def build(self, input_shape: Shape) -> None:
        _, columns, inputs = input_shape
        # He's scale for one column. Keras's own would count all columns as inputs, and the signal
        # would vanish within a few layers.
        initializer = keras.initializers.RandomNormal(stddev=(2 / (inputs or 1)) ** 0.5)
        self.kernel = self.add_weight((columns, inputs, self.channels), initializer, name="kernel")
        self.bias = self.add_weight((columns, self.channels), "zeros", name="bias")

    def call(self, inputs: Tensor) -> Tensor:
        return self._activate(keras.ops.einsum("bci,cio->bco", inputs, self.kernel) + self.bias)
