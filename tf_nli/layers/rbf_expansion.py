from typing import Any

from tf_nli.backend import keras
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class RbfExpansion(Layer):
    """Σᵢ kernelᵢ (exp(-γ |x - centersᵢ|²) - 1) + bias: an SVM's three decision values.

    With a small γ every exponential is nearly 1 and the large coefficients nearly cancel, which
    float32 cannot follow. So the 1 is taken out of the sum, and `assign` puts it in the bias.
    """

    settings = ("count",)

    def __init__(self, count: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.count = count

    def build(self, input_shape: Shape) -> None:
        shape = (self.count, input_shape[-1])
        self.centers = self.add_weight(shape, "zeros", trainable=False, name="centers")
        self.gamma = self.add_weight((), "ones", trainable=False, name="gamma")
        self.kernel = self.add_weight((self.count, 3), "zeros", trainable=False, name="kernel")
        self.bias = self.add_weight((3,), "zeros", trainable=False, name="bias")

    def assign(self, centers: Any, gamma: float, coefficients: Any, intercepts: Any) -> None:
        """Become Σᵢ coefficientsᵢ exp(-γ |x - centersᵢ|²) + intercepts. Pass float64 arrays."""
        self.centers.assign(centers)
        self.gamma.assign(gamma)
        self.kernel.assign(coefficients)
        self.bias.assign(intercepts + coefficients.sum(axis=0))

    def call(self, inputs: Tensor) -> Tensor:
        ops = keras.ops
        distances = (
            ops.einsum("bd,cd->bc", -2 * inputs, self.centers)
            + ops.sum(ops.square(inputs), axis=-1, keepdims=True)
            + ops.sum(ops.square(self.centers), axis=-1)
        )
        return ops.matmul(ops.expm1(-self.gamma * ops.relu(distances)), self.kernel) + self.bias
