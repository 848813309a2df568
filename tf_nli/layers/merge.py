from collections.abc import Sequence
from typing import Any

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.formulas.heads import FEATURES, merge
from tf_nli.layers.base import Layer, Tensor, serializable


@serializable
class Merge(Layer):
    """[p, d], where p = u * v and d = u - v. Call it on the list [u, v].

    Args:
        features: Which of u, v, p, d, abs_d (|u - v|) and dot (Σp) to give, in order.
        stack: Give (batch, dimension, features), in place of the features end to end.

    >>> import numpy as np
    >>> u, v = np.float32([[1, 2]]), np.float32([[3, 1]])
    >>> Merge()([u, v]).numpy().tolist()
    [[3.0, 2.0, -2.0, 1.0]]
    """

    settings = ("features", "stack")

    def __init__(
        self, features: Sequence[str] = ("p", "d"), stack: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        known = [name for name in FEATURES if not (stack and name == "dot")]
        if not features or not set(features) <= set(known):
            raise UserError(f"`features` must be some of {', '.join(known)}, not {features!r}")
        self.features, self.stack = tuple(features), stack

    def call(self, inputs: Sequence[Tensor]) -> Tensor:
        u, v = inputs
        return merge(keras.ops, self.features, u, v, self.stack)
