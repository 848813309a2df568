"""How a model reads a review, beyond its encoder and head."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

NGRAMS = "ngrams.npz"


@dataclass(frozen=True, eq=False)
class NgramTable:
    """Fixed weights of character n-grams, so that no row's answer depends on the other rows.

    Attributes:
        letters: For each code point, the letter that it counts as, or 0 for a gap between words.
        idf: For each bucket of n-grams, its inverse document frequency in sixteenths.
    """

    letters: NDArray[np.uint16]
    idf: NDArray[np.uint8]


@dataclass(frozen=True)
class Reading:
    """The defaults suit a model that was trained on pairs of whole sentences.

    Attributes:
        clauses: Whether each clause gets a vector too, from its sentence's forward pass.
        overlap: What neutral's logit loses for each unit of the two texts' n-gram cosine.
        ngrams: The table for that cosine.
        length: For a model calibrated on rare matches: a review n times as long as an ordinary
            one has its odds divided by n ** length. Others' are divided by its near misses.
    """

    clauses: bool = False
    overlap: float = 0.0
    ngrams: NgramTable | None = None
    length: float | None = None

    def settings(self) -> dict[str, Any]:
        """A manifest's `reading`: what differs from the defaults, less the table."""
        named = {name: getattr(self, name) for name in ("clauses", "overlap", "length")}
        return {name: value for name, value in named.items() if value != getattr(Reading, name)}


def read_reading(settings: dict[str, Any], folder: Path) -> Reading:
    """From a manifest's `reading`, and the table beside it."""
    if not settings.get("overlap"):
        return Reading(**settings)
    with np.load(folder / NGRAMS, allow_pickle=False) as file:
        return Reading(**settings, ngrams=NgramTable(**file))
