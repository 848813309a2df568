"""The layers of SIF and TF-IDF. Their weights are counted from texts, not trained."""

from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Layer, Shape, Tensor, serializable
from tf_nli.layers.rows import collect


class _Weighing(Layer):
    settings = ("vocabulary",)

    def __init__(self, vocabulary: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.vocabulary = vocabulary
        self.importance = self.add_weight((vocabulary,), "ones", trainable=False, name="importance")

    def weigh(self, ids: Tensor) -> Tensor:
        return tf.where(ids >= 0, keras.ops.take(self.importance, tf.maximum(ids, 0), axis=0), 0.0)


@serializable
class WordWeights(_Weighing):
    """importance[id] * h, with a row a token."""

    def call(self, states: Tensor, ids: Tensor, places: Tensor) -> Tensor:
        return states * self.weigh(collect(ids, places))[:, None]

    def compute_output_shape(self, states_shape: Shape) -> Shape:
        return states_shape


@serializable
class TermFrequencies(_Weighing):
    """How often a text has each id, times importance[id], scaled to length 1."""

    def call(self, ids: Tensor) -> Tensor:
        batch = keras.ops.shape(ids)[0]
        cells = tf.range(batch)[:, None] * self.vocabulary + tf.maximum(ids, 0)
        sums = tf.math.unsorted_segment_sum(self.weigh(ids), cells, batch * self.vocabulary)
        return tf.math.l2_normalize(tf.reshape(sums, (batch, self.vocabulary)), 1)

    def compute_output_shape(self, ids_shape: Shape) -> Shape:
        return ids_shape[0], self.vocabulary


@serializable
class CommonComponent(Layer):
    """v - ⟨v, u⟩ u: a vector without its part along the unit `direction` u."""

    def build(self, input_shape: Shape) -> None:
        shape = input_shape[1:]
        self.direction = self.add_weight(shape, "zeros", trainable=False, name="direction")

    def call(self, inputs: Tensor) -> Tensor:
        return inputs - tf.reduce_sum(inputs * self.direction, 1, keepdims=True) * self.direction
