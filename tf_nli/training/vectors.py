"""Labelled pairs as a frozen encoder's vectors, each distinct sentence encoded once and cached."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tf_nli.datasets import Pairs
from tf_nli.index.sources import Vectors, VectorSource
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats, VectorEncoder

Rows = NDArray[np.integer]
IndexLike = Path | VectorSource | None  # A folder, or the same encoder's vectors from elsewhere.


@dataclass(frozen=True)
class VectorPairs:
    """`vectors` holds the n premises and then the n hypotheses, on disk until they are taken."""

    vectors: Vectors | Floats
    labels: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Rows) -> tuple[Floats, Floats]:
        return self.vectors[rows], self.vectors[rows + len(self)]

    def chunks(self, size: int = 8192) -> Iterator[tuple[Floats, Floats]]:
        for start in range(0, len(self), size):
            yield self.take(np.arange(start, min(start + size, len(self))))


def encode_pairs(encoder: VectorEncoder, pairs: Pairs, index: IndexLike = None) -> VectorPairs:
    source = index if isinstance(index, VectorSource) else Index(encoder, index)
    return VectorPairs(source.add([*pairs.premises, *pairs.hypotheses]), pairs.labels)
