from typing import Any

from tf_nli.backend import keras
from tf_nli.layers.base import Layer, Shape, Tensor, serializable

_LEAD = 1e-4  # Keeps the label first, even among equals, through a float32 softmax.


@serializable
class Verdict(Layer):
    """sharpness * min(m - m[label], 0): logits from an SVM's three decision values.

    Args:
        pairwise: If false, each value is a class's margin m, and the largest gives the label.
            If true, the values are the contests 0-1, 0-2 and 1-2, positive where the first class
            wins. Most wins give the label, a tie goes to class 0 as in libsvm, and a class's
            margin is that of its worse contest.
    """

    settings = ("pairwise",)

    def __init__(self, pairwise: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.pairwise = pairwise

    def build(self, input_shape: Shape) -> None:
        self.sharpness = self.add_weight((), "ones", trainable=False, name="sharpness")

    def call(self, decisions: Tensor) -> Tensor:
        ops = keras.ops
        a, b, c = ops.unstack(decisions, 3, axis=-1)
        # Comparisons, because TensorFlow's argmax does not promise the first of equals.
        if self.pairwise:
            margins = ops.stack([ops.minimum(a, b), ops.minimum(-a, c), ops.minimum(-b, -c)], -1)
            second, third = (a <= 0) & (c > 0), (b <= 0) & (c <= 0)
        else:
            margins = decisions
            second, third = (b > a) & (b >= c), (c > a) & (c > b)
        label = ops.cast(ops.stack([~(second | third), second, third], -1), margins.dtype)
        behind = ops.minimum(margins - ops.sum(margins * label, axis=-1, keepdims=True), 0)
        return self.sharpness * behind + _LEAD * label
