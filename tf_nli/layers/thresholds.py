import math
from typing import Any

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.formulas.heads import threshold_logits
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class Thresholds(Layer):
    """sharpness * [s - high, 0, low - s]: three logits from a scalar s.

    The largest is entailment above `high`, contradiction below `low`, and neutral between. All
    three numbers are weights, and the arguments are where they start.

    >>> Thresholds()(keras.ops.array([0.9, 0.0, -0.9])).numpy().argmax(1).tolist()
    [0, 1, 2]
    """

    settings = ("low", "high", "sharpness")

    def __init__(
        self, low: float = -0.25, high: float = 0.25, sharpness: float = 4.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if low > high or sharpness <= 0:
            raise UserError(
                f"thresholds need low <= high and sharpness > 0, not {low}, {high} and {sharpness}"
            )
        self.low, self.high, self.sharpness = low, high, sharpness

    def build(self, input_shape: Shape) -> None:
        self.cuts = self.add_weight((2,), "zeros", name="cuts")
        self.log_sharpness = self.add_weight((), "zeros", name="log_sharpness")
        self.assign(self.low, self.high, self.sharpness)

    def assign(self, low: float, high: float, sharpness: float) -> None:
        self.cuts.assign([low, high])
        self.log_sharpness.assign(math.log(sharpness))

    def call(self, score: Tensor) -> Tensor:
        return threshold_logits(keras.ops, score, self.cuts, self.log_sharpness)
