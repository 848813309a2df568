from collections.abc import Sequence

from tf_nli.backend import keras
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class ScalarMix(Layer):
    """γ Σⱼ softmax(s)ⱼ hⱼ: ELMo's learned mix of a list of layers."""

    def build(self, input_shape: Sequence[Shape]) -> None:
        self.shares = self.add_weight((len(input_shape),), "zeros", name="shares")
        self.gamma = self.add_weight((), "ones", name="gamma")

    def call(self, inputs: Sequence[Tensor]) -> Tensor:
        weights = self.gamma * keras.ops.softmax(self.shares)
        return sum(weights[j] * states for j, states in enumerate(inputs))
