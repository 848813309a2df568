"""Layers that only rearrange a tokenizer's ids."""

from collections.abc import Sequence
from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Layer, Tensor, serializable


@serializable
class Ignore(Layer):
    """`values`, with -1 wherever `ids` has one of the `ignored`."""

    settings = ("ignored",)

    def __init__(self, ignored: Sequence[int], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ignored = tuple(ignored)

    def call(self, values: Tensor, ids: Tensor) -> Tensor:
        return tf.where(tf.reduce_any(ids[..., None] == list(self.ignored), -1), -1, values)

    def compute_output_spec(self, values: Tensor, ids: Tensor) -> Tensor:
        return keras.KerasTensor(values.shape, "int32")


@serializable
class Unpack(Layer):
    """From `stride` numbers a word to (batch, length) ids and (batch, length, stride - 1) more."""

    settings = ("stride",)

    def __init__(self, stride: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stride = stride

    def call(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        batch, count = keras.ops.shape(inputs)
        whole = tf.pad(inputs, [(0, 0), (0, -count % self.stride)], constant_values=-1)
        words = tf.reshape(whole, (batch, -(-count // self.stride), self.stride))
        return words[:, :, 0], words[:, :, 1:]

    def compute_output_spec(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        shape = (inputs.shape[0], None)
        ids, rest = (keras.KerasTensor(s, "int32") for s in (shape, (*shape, self.stride - 1)))
        return ids, rest
