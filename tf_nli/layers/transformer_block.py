from typing import Any

from tf_nli.backend import keras
from tf_nli.formulas import transformer
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class TransformerBlock(Layer):
    """h = LayerNorm(x + Attention(x)); LayerNorm(h + W₂ GELU(W₁ h)), with the exact GELU.

    Takes states with a row a token, and the places and rows from `Unpad`.
    """

    settings = ("heads", "inner_width", "epsilon")

    def __init__(self, heads: int, inner_width: int, epsilon: float = 1e-12, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads, self.inner_width, self.epsilon = heads, inner_width, epsilon

    def build(self, states_shape: Shape) -> None:
        width = states_shape[-1]

        def dense(name: str, inputs: int | None, units: int | None) -> keras.layers.Dense:
            layer = keras.layers.Dense(units, dtype=self.dtype_policy, name=name)
            layer.build((None, inputs))
            return layer

        def norm(name: str) -> keras.layers.LayerNormalization:
            layer = keras.layers.LayerNormalization(
                epsilon=self.epsilon, dtype=self.dtype_policy, name=name
            )
            layer.build((None, width))
            return layer

        self.query = dense("query", width, width)
        self.key = dense("key", width, width)
        self.value = dense("value", width, width)
        self.mix = dense("mix", width, width)
        self.mix_norm = norm("mix_norm")
        self.expand = dense("expand", width, self.inner_width)
        self.contract = dense("contract", self.inner_width, width)
        self.contract_norm = norm("contract_norm")

    def call(self, states: Tensor, places: Tensor, rows: Tensor) -> Tensor:
        return transformer.block(keras.ops, self, states, places, rows)

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return states_shape
