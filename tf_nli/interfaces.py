"""What corpora and benchmarks need of a model, stated without importing TensorFlow."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from tf_nli.models.reading import Reading

Floats = NDArray[np.float32]


class VectorEncoder(Protocol):
    """An encoder, seen as a function to NumPy arrays."""

    @property
    def dimension(self) -> int:
        """The length of a vector."""

    @property
    def fingerprint(self) -> str:
        """A hex digest of all that shapes a vector: weights, tokenizer, length limit, precision."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """(n, dimension) vectors, in the order of `texts`. Shows no progress bar."""

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Which texts `encode` would cut at the encoder's length limit."""


class VectorModel(VectorEncoder, Protocol):
    """An encoder and a head. One that reads clauses also has `encode_clauses`."""

    @property
    def reading(self) -> "Reading": ...

    def compare(self, premises: Floats, hypotheses: Floats) -> Floats:
        """(n, 3) probabilities. `hypotheses` is (n, dimension), or one (dimension,) for all."""

    def score(self, premises: Floats, hypotheses: Floats) -> Floats:
        """(n,) scalars: a scalar head's own value, else P(entailment) - P(contradiction)."""
