"""A Sentence-BERT encoder run by NumPy, for a few texts, when TensorFlow is not worth starting.

It runs the formulas that the Keras layers run, and reads only the words that it meets.
"""

from collections.abc import Callable, Mapping
from types import SimpleNamespace

import numpy as np

from tf_nli.encoders.checkpoint import Architecture
from tf_nli.encoders.tokenizers import Ids
from tf_nli.formulas import numpy_ops, transformer
from tf_nli.interfaces import Floats

Sublayer = Callable[[Floats], Floats]


class LightEncoder:
    """`weights` are named as the Keras encoder's are, and `words` gives rows of the word table."""

    def __init__(
        self,
        shape: Architecture,
        weights: Mapping[str, Floats],
        words: Callable[[list[int]], Floats],
    ) -> None:
        self._shape, self._weights, self._words = shape, weights, words
        self._blocks = [self._layer(f"block_{number}") for number in range(shape.depth)]
        self._embedding = self._layer("embedding")

    def __call__(self, ids: Ids) -> Floats:
        """One text's vector."""
        places = np.arange(len(ids))
        rows = places[None]
        # The table holds just this text's words, so a word's id is its place.
        embedding = SimpleNamespace(**vars(self._embedding), words=self._words(ids.tolist()))
        states = transformer.embed(numpy_ops, embedding, rows, places)
        for block in self._blocks:
            states = transformer.block(numpy_ops, block, states, places, rows)
        pooled = [transformer.pool(numpy_ops, mode, states, rows) for mode in self._shape.pooling]
        vector = np.concatenate(pooled, axis=1)[0]
        return numpy_ops.normalize(vector) if self._shape.normalize else vector

    def _layer(self, name: str) -> SimpleNamespace:
        layer = SimpleNamespace(heads=self._shape.heads, offset=self._shape.position_offset)
        for key, value in self._weights.items():
            match key.split("/"):
                case [owner, part] if owner == name and part != "words":
                    setattr(layer, part, value)
                case [owner, part, "kernel"] if owner == name:
                    setattr(layer, part, _dense(value, self._weights[f"{name}/{part}/bias"]))
                case [owner, part, "gamma"] if owner == name:
                    beta = self._weights[f"{name}/{part}/beta"]
                    setattr(layer, part, _norm(value, beta, self._shape.epsilon))
        return layer


def _dense(kernel: Floats, bias: Floats) -> Sublayer:
    return lambda x: x @ kernel + bias


def _norm(gamma: Floats, beta: Floats, epsilon: float) -> Sublayer:
    return lambda x: (x - x.mean(1)[:, None]) / np.sqrt(x.var(1) + epsilon)[:, None] * gamma + beta
