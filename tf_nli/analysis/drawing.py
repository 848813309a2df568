"""Drawing reviews to check: at random within strata of the score.

The draw is densest near the top, where rare matches are, and where the model is in doubt, which
sharpens most. It goes by the unsharpened scores, so every round continues one sample.
"""

import hashlib
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tf_nli.classes import ENTAILMENT
from tf_nli.errors import UserError
from tf_nli.interfaces import Floats

MOST = 1000
STRATA = 16
# Half the chances go as (rank + TOP) ** -STEEPNESS, and half as (p * (1 - p)) ** DOUBT.
STEEPNESS, TOP, DOUBT = 0.6, 5, 3

Doubles = NDArray[np.float64]


def check_count(count: int) -> None:
    if not isinstance(count, int | np.integer) or not 0 <= count <= MOST:
        raise UserError(f"cannot ask about {count!r} reviews a query; ask for 0 to {MOST:,}")


@dataclass(frozen=True)
class Draw:
    """How one review came to be offered. As a cell, it is text that no spreadsheet alters.

    >>> Draw.read(str(Draw(file=255, text=16, density=1.5, answered=0)))
    Draw(file=255, text=16, density=1.5, answered=0)
    """

    file: int  # The fingerprint of all the texts that it was drawn from.
    text: int  # The fingerprint of its own.
    density: float  # Its chance of being drawn, over the average review's.
    answered: int  # How many texts were out of the draw, since the user had chosen them herself.

    def __str__(self) -> str:
        return f"d1-{self.file:x}-{self.text:x}-{round(1000 * self.density)}-{self.answered}"

    @staticmethod
    def read(cell: str) -> "Draw | None":
        form = r"d1-([0-9a-f]{1,8})-([0-9a-f]{1,8})-([1-9]\d{0,8})-(\d{1,9})"
        if match := re.fullmatch(form, cell.strip().lower()):
            return Draw(int(match[1], 16), int(match[2], 16), int(match[3]) / 1000, int(match[4]))
        return None


def fingerprint(keys: NDArray[np.uint64]) -> int:
    """Of some texts, in any order."""
    return int(keys.sum() >> np.uint64(32))


class Population:
    """The distinct texts that can agree with a query. One answer settles all copies of a text.

    Args:
        keys: For each review, a number that is equal for equal texts.
        worded: Which reviews are not non-answers.
        probabilities: Each review's, before sharpening.

    Attributes:
        places: The reviews that are worded.
        text_of: Each review's text, or -1 for a non-answer.
        first, copies, keys, logits, ranks, densities: For each text. Ranks are fractions of the
            reviews, from the top.
    """

    def __init__(
        self, keys: NDArray[np.uint64], worded: NDArray[np.bool_], probabilities: Floats
    ) -> None:
        self.places, self.text_of = np.flatnonzero(worded), np.full(len(keys), -1)
        self.keys, first, self.text_of[worded], self.copies = np.unique(
            keys[worded], return_index=True, return_inverse=True, return_counts=True
        )
        self.first, size = self.places[first], max(len(self.places), 1)
        self.logits = log_odds(probabilities[self.first])
        _, tie = np.unique(-self.logits, return_inverse=True)
        tied = np.bincount(tie, self.copies)
        self.ranks = ((np.cumsum(tied) - tied / 2) / size)[tie]
        chances = (self.ranks + TOP / size) ** -STEEPNESS
        doubts = np.cosh(self.logits / 2) ** (-2 * DOUBT) + 1e-9
        # A lone review in doubt can be drawn only once, so it must not take half the draw.
        doubts = np.minimum(
            doubts * size / max(float(doubts @ self.copies), 1e-9), size / (4 * STRATA)
        )
        chances = chances * size / max(float(chances @ self.copies), 1e-9) + doubts
        self.densities = chances * size / max(float(chances @ self.copies), 1e-9)

    def order(self, seed: str) -> NDArray[np.intp]:
        """All texts, so that any first few are a stratified random sample."""
        if not len(self.keys):
            return np.zeros(0, np.intp)
        salt = np.frombuffer(hashlib.blake2b(seed.encode(errors="replace")).digest(), "<u8")[0]

        def uniform(keys: NDArray[np.uint64]) -> Doubles:
            return (pd.util.hash_array(keys ^ salt) + 1.0) / 2.0**64

        mass, waits = self.densities * self.copies, -np.log(uniform(self.keys))
        by_rank = np.lexsort((uniform(~self.keys), self.ranks))
        stratum = np.empty(len(mass), np.intp)
        stratum[by_rank] = (np.cumsum(mass[by_rank]) - mass[by_rank] / 2) * STRATA / mass.sum()
        order = np.lexsort((waits / mass, stratum))
        stratum = stratum[order]
        turn = np.arange(len(order)) - np.searchsorted(stratum, stratum)
        start = uniform(np.arange(STRATA, dtype=np.uint64))
        return order[
            np.argsort((turn + start[stratum]) / np.bincount(stratum, mass[order])[stratum])
        ]


def log_odds(probabilities: Floats) -> Doubles:
    """Of entailment."""
    floored = probabilities.astype(np.float64) + 1e-12
    return np.log(floored[:, ENTAILMENT] / np.delete(floored, ENTAILMENT, 1).sum(1))
