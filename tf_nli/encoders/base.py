"""What every kind of encoder offers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import keras
from tf_nli.encoders.source import Source
from tf_nli.encoders.tokenizers import Tokenizer
from tf_nli.layers.base import Shape, Tensor


class TextEncoder(keras.layers.Layer):
    """A layer from (batch,) strings to (batch, dimension) float32 vectors.

    With a `tokenizer`, `embed` is numeric and takes padded ids, so XLA and TPUs can run it.
    Without one, `embed` takes the strings.
    """

    source: Source
    dimension: int
    tokenizer: Tokenizer | None = None

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_jit = False  # XLA takes no strings.

    @classmethod
    def load(cls, source: Source, dtype: str | None = None) -> "TextEncoder":
        """The pretrained encoder. `dtype` is a Keras policy, such as mixed_bfloat16."""
        raise NotImplementedError

    def embed(self, inputs: Tensor, training: bool = False) -> Tensor:
        raise NotImplementedError

    def named_weights(self) -> dict[str, keras.Variable]:
        """Every weight, under a name that stays the same from release to release."""
        raise NotImplementedError

    def pretrained_weights(self) -> Iterator[tuple[str, NDArray[Any]]]:
        """What `named_weights` held before any training."""
        raise NotImplementedError

    def blocks(self) -> list[list[str]]:
        """The names of the weights in each repeated layer, from the input up. May be empty."""
        raise NotImplementedError

    def copy_source(self, folder: Path) -> None:
        """Copies a local source's files into a new folder, from which `load` can read them."""
        raise NotImplementedError

    def resources(self) -> Any:
        """What a SavedModel must track, beside the weights, for its graph to call the encoder."""
        return self.tokenizer and self.tokenizer.graph_tokenizer

    def identity(self) -> Any:
        """JSON for all that shapes a vector but training: equal wherever the files are kept."""
        raise NotImplementedError

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        return self.tokenizer.too_long(texts) if self.tokenizer else np.zeros(len(texts), bool)

    def call(self, texts: Tensor, training: bool = False) -> Tensor:
        return self.embed(self.tokenizer.in_graph(texts) if self.tokenizer else texts, training)

    def compute_output_spec(self, texts: Tensor, training: bool = False) -> Tensor:
        return keras.KerasTensor((texts.shape[0], self.dimension), "float32")

    def build(self, input_shape: Shape) -> None:
        """The weights exist from the start."""
