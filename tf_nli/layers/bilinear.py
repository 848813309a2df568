from tf_nli.backend import keras
from tf_nli.formulas.heads import bilinear
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class BilinearDot(Layer):
    """x P xᵀ: the dot product with a learned matrix. Maps (batch, n) to (batch,).

    >>> BilinearDot()(keras.ops.ones((5, 4))).shape.as_list()
    [5]
    """

    def build(self, input_shape: Shape) -> None:
        # From zero: a random P starts at scores far outside the targets' range.
        self.kernel = self.add_weight((input_shape[-1],) * 2, "zeros", name="kernel")

    def call(self, inputs: Tensor) -> Tensor:
        return bilinear(keras.ops, inputs, self.kernel)
