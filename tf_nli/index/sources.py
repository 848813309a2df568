"""Where a corpus gets its vectors from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from tf_nli.interfaces import Floats
from tf_nli.passages.clauses import vector_counts, vector_positions


class Vectors:
    """The vectors of some texts, read on demand from a larger store such as a mapped file."""

    def __init__(self, stored: Floats, slots: NDArray[np.int64], encoded: int) -> None:
        self._stored = stored
        self._slots = slots
        self.encoded = encoded
        """How many texts had to be encoded."""

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, rows: slice | Sequence[int] | NDArray[np.integer]) -> Floats:
        """A copy of these rows."""
        return self._stored.take(self._slots[rows], axis=0)


@runtime_checkable
class VectorSource(Protocol):
    def add(self, texts: Sequence[str], clauses: bool = False) -> Vectors:
        """A vector for each text. With `clauses`, a text's lines are its clauses, and where there
        are several, a vector for each follows the text's own.
        """

    def spans_folder(self) -> Path | None:
        """Where the places of passages may be kept between runs."""


def encode_passages(model: Any, texts: Sequence[str], clauses: bool) -> Floats:
    """The vectors that `VectorSource.add` describes. Each distinct text is encoded once."""
    if not texts:
        return np.zeros((0, model.dimension), np.float32)
    number: dict[str, int] = {}
    places = np.array([number.setdefault(text, len(number)) for text in texts], np.int64)
    if not clauses:
        vectors = model.encode(list(number))
        return vectors[places] if len(number) < len(texts) else vectors
    vectors = model.encode_clauses([text.split("\n") for text in number])
    return vectors[vector_positions(vector_counts(list(number)), places)]


class Uncached:
    """Encodes whatever it is given, and keeps nothing."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def add(self, texts: Sequence[str], clauses: bool = False) -> Vectors:
        vectors = encode_passages(self._model, texts, clauses)
        return Vectors(vectors, np.arange(len(vectors)), len(texts))

    def spans_folder(self) -> None:
        return None
