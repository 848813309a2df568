from collections.abc import Sequence
from typing import Any

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.layers.base import Layer, Tensor, serializable

_FEATURES = {
    "u": lambda u, v: u,
    "v": lambda u, v: v,
    "p": lambda u, v: u * v,
    "d": lambda u, v: u - v,
    "abs_d": lambda u, v: keras.ops.abs(u - v),
    "dot": lambda u, v: keras.ops.sum(u * v, axis=-1, keepdims=True),
}


@serializable
class Merge(Layer):
    """[p, d], where p = u * v and d = u - v. Call it on the list [u, v].

    Args:
        features: Which of u, v, p, d, abs_d (|u - v|) and dot (Σp) to give, in order.
        stack: Give (batch, dimension, features), in place of the features end to end.
    """

    settings = ("features", "stack")

    def __init__(
        self, features: Sequence[str] = ("p", "d"), stack: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        known = [name for name in _FEATURES if not (stack and name == "dot")]
        if not features or not set(features) <= set(known):
            raise UserError(f"`features` must be some of {', '.join(known)}, not {features!r}")
        self.features, self.stack = tuple(features), stack

    def call(self, inputs: Sequence[Tensor]) -> Tensor:
        parts = [_FEATURES[name](*inputs) for name in self.features]
        return (keras.ops.stack if self.stack else keras.ops.concatenate)(parts, axis=-1)
