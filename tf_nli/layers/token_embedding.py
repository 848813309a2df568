from typing import Any

from tf_nli.backend import keras
from tf_nli.layers.base import Layer, Shape, Tensor, serializable


@serializable
class TokenEmbedding(Layer):
    """LayerNorm(words[id] + positions[offset + t] + segment): BERT's input layer.

    Takes (batch, length) ids and `Unpad`'s places, and gives a row a token. The tables start at
    zero, since a checkpoint always fills them and drawing 100 million random numbers is slow.
    """

    settings = ("vocabulary", "width", "max_positions", "offset", "epsilon")

    def __init__(
        self,
        vocabulary: int,
        width: int,
        max_positions: int,
        offset: int = 0,
        epsilon: float = 1e-12,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary, self.width, self.max_positions = vocabulary, width, max_positions
        self.offset, self.epsilon = offset, epsilon
        self.norm = keras.layers.LayerNormalization(epsilon=epsilon, dtype="float32", name="norm")

    def build(self, ids_shape: Shape) -> None:
        # Without autocast, mixed precision casts the rows that are read, not the whole table.
        def table(name: str, *shape: int) -> Tensor:
            return self.add_weight(shape=shape, initializer="zeros", autocast=False, name=name)

        self.words = table("words", self.vocabulary, self.width)
        self.positions = table("positions", self.max_positions, self.width)
        self.segment = table("segment", self.width)
        self.norm.build((None, self.width))

    def call(self, ids: Tensor, places: Tensor) -> Tensor:
        ops = keras.ops
        present = ops.maximum(ops.take(ops.reshape(ids, (-1,)), places, axis=0), 0)
        positions = ops.take(self.positions, self.offset + places % ops.shape(ids)[1], axis=0)
        return self._combine(ops.take(self.words, present, axis=0), positions)

    def unpadded(self, words: Tensor) -> Tensor:
        """The same from the (batch, length, width) word vectors of texts of one length."""
        positions = self.positions[self.offset : self.offset + keras.ops.shape(words)[1]]
        return self._combine(words, positions)

    def _combine(self, words: Tensor, positions: Tensor) -> Tensor:
        summed = keras.ops.reshape(words + positions + self.segment, (-1, self.width))
        return keras.ops.cast(self.norm(summed), self.compute_dtype)

    def compute_output_shape(self, ids_shape: Shape) -> Shape:
        return None, self.width
