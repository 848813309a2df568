from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Layer, Shape, Tensor, serializable
from tf_nli.layers.rows import collect


@serializable
class WordEmbedding(Layer):
    """scale * words[id], with a row a token.

    A table that is not `learned` starts at zero, to be filled, and no optimizer is offered it.
    """

    settings = ("vocabulary", "width", "learned")

    def __init__(self, vocabulary: int, width: int, learned: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.vocabulary, self.width, self.learned = vocabulary, width, learned

    def build(self, ids_shape: Shape) -> None:
        start = keras.initializers.RandomNormal(stddev=0.1) if self.learned else "zeros"
        # Without autocast, mixed precision casts the rows that are read, not the whole table.
        self.words = self.add_weight(
            (self.vocabulary, self.width),
            start,
            trainable=self.learned,
            autocast=False,
            name="words",
        )
        self.scale = self.add_weight((), "ones", trainable=False, name="scale")

    def call(self, ids: Tensor, places: Tensor) -> Tensor:
        found = keras.ops.take(self.words, tf.maximum(collect(ids, places), 0), axis=0)
        return tf.cast(found, self.compute_dtype) * self.scale

    def compute_output_shape(self, ids_shape: Shape) -> Shape:
        return None, self.width
