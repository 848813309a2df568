"""What every kind of encoder offers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import keras
from tf_nli.encoders import load_encoder
from tf_nli.encoders.source import Source, no_clauses
from tf_nli.encoders.tokenizers import Tokenizer
from tf_nli.errors import UserError
from tf_nli.layers.base import Shape, Tensor


class TextEncoder(keras.layers.Layer):
    """A layer from (batch,) strings to (batch, dimension) float32 vectors.

    With a `tokenizer`, `embed` is numeric and takes padded ids, so XLA and TPUs can run it.
    Without one, `embed` takes the strings.

    Objectives on tokens use `token_ids`, `token_states` and `directional_states`, which take the
    same inputs as `embed`, with `word_table`, `vocabulary_size` and `mask_id`.
    """

    source: Source
    dimension: int
    tokenizer: Tokenizer | None = None
    batch_scale: int = 1  # How many times a Transformer's number of ids make a good batch.
    vocabulary_size: int | None = None  # All of `token_ids` are below it.
    token_width: int | None = None  # That of `token_states`, or None if it has none.
    direction_width: int | None = None  # The same for `directional_states`.

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_jit = False  # XLA takes no strings.

    @classmethod
    def load(cls, source: Source, dtype: str | None = None) -> "TextEncoder":
        """The pretrained encoder. `dtype` is a Keras policy, such as mixed_bfloat16."""
        raise NotImplementedError

    def embed(self, inputs: Tensor, training: bool = False) -> Tensor:
        raise NotImplementedError

    def adapt(self, texts: Iterable[str]) -> None:
        """Lets a new encoder take its words and statistics from the training texts, once."""

    def token_ids(self, inputs: Tensor) -> Tensor:
        """(batch, length) ids, padded with -1: the inputs, unless these also spell each word."""
        return inputs

    def token_states(self, inputs: Tensor, training: bool = False) -> Tensor:
        """(batch, length, token_width) float32 states before the pooling, and zeros for padding."""
        raise UserError(f"the encoder {self.source.name} has no state for each token; use another")

    def encode_clauses(self, passages: Tensor) -> Tensor:
        """Vectors from ragged (passages, clauses) strings, in one batch. Needs tensorflow-text.

        Each passage runs once. It gives its own vector and then, if it has several clauses, the
        mean state of each.
        """
        if not self.tokenizer:
            raise no_clauses(self.source)
        return self.embed_spans(*self.tokenizer.join_clauses_in_graph(passages))

    def embed_spans(self, ids: Tensor, spans: Tensor, training: bool = False) -> Tensor:
        """A vector for each of `spans`, which are as `Tokenizer.join_clauses` gives them."""
        raise no_clauses(self.source)

    def directional_states(self, inputs: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        """A language model's top states, each (batch, length, direction_width).

        Both predict `token_ids` at their own position t: the first has read only the tokens before
        t, and the second only those after it. With nothing to read, a state is zero.
        """
        raise UserError(f"the encoder {self.source.name} is not a two-way language model; use elmo")

    @property
    def word_table(self) -> keras.Variable | None:
        """(vocabulary_size, width) input vectors, if it has them. The width may be any."""
        return None

    @property
    def mask_id(self) -> int | None:
        """The id that can replace one of the inputs to hide it, if there is one."""
        mask = self.tokenizer.mask if self.tokenizer and self.token_width else None
        return mask if mask is not None and mask < (self.vocabulary_size or 0) else None

    def named_weights(self) -> dict[str, keras.Variable]:
        """Every weight, under a name that stays the same from release to release."""
        raise NotImplementedError

    def pretrained_weights(self) -> Iterator[tuple[str, NDArray[Any]]]:
        """What `named_weights` held before any training. A saved model stores all the rest."""
        raise NotImplementedError

    def blocks(self) -> list[list[str]]:
        """The names of the weights in each repeated layer, from the input up. May be empty."""
        raise NotImplementedError

    def copy_source(self, folder: Path) -> None:
        """Copies a local source's files into a new folder, from which `load` can read them."""
        raise NotImplementedError

    def store(self, folder: Path) -> Source:
        """The source for a saved model to name. Any files that it needs go into a new folder."""
        if not self.source.local:
            return self.source
        self.copy_source(folder)  # The original may be moved or deleted.
        return replace(self.source, name=folder.name)

    def twin(self) -> "TextEncoder":
        """An encoder of the same shape, to which this one's weights can be assigned."""
        return load_encoder(self.source)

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
