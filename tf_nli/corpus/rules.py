"""How passages and wordings become one answer a review.

Only element-wise maths and maxima over segments, so that an exported graph can do the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL
from tf_nli.interfaces import Floats

Integers = NDArray[np.int32]


@dataclass(frozen=True)
class Doubt:
    """A review of k passages has k chances of a false alarm, so each must be more convincing.

    The odds of entailment and of contradiction are divided by min(k ** power, limit). The limit
    keeps one clear complaint visible in a review of any length.
    """

    power: float = 0.5
    limit: float = 4.0

    def divisor(self, passages: Integers) -> Floats:
        return np.minimum(passages**self.power, self.limit).astype(np.float32)


DOUBT = Doubt()


def discount(probabilities: Floats, divisor: Floats) -> Floats:
    """p / (p + divisor (1 - p)) for entailment and contradiction. Neutral takes what they lose."""
    result = probabilities / (1 + (divisor[:, None] - 1) * (1 - probabilities))
    lost = probabilities - result
    result[:, NEUTRAL] = probabilities[:, NEUTRAL] + lost[:, ENTAILMENT] + lost[:, CONTRADICTION]
    return result


def decide(
    probabilities: Floats, counts: Integers, doubt: Doubt = DOUBT
) -> tuple[Floats, Integers]:
    """Each review's probabilities, and the position of the passage that gave them.

    The passage that entails most surely decides; failing any, the one that contradicts most
    surely; failing any, the one nearest to entailing. Entailment comes first because a review
    that holds a complaint holds it however much praise surrounds it.

    Args:
        probabilities: (passages, 3), review after review.
        counts: How many passages each review has, at least 1.
    """
    probabilities = discount(probabilities, np.repeat(doubt.divisor(counts), counts))
    label = probabilities.argmax(1)
    entails, _, contradicts = probabilities.astype(np.float64).T
    rank = np.where(label == CONTRADICTION, 2 + contradicts, entails + 4 * (label == ENTAILMENT))
    starts = np.cumsum(counts) - counts
    best = np.flatnonzero(rank == np.repeat(np.maximum.reduceat(rank, starts), counts))
    first = best[np.searchsorted(best, starts)]
    return probabilities[first], first.astype(np.int32)


def vote(ballots: Sequence[tuple[Floats, Integers]]) -> tuple[Floats, Integers]:
    """The thesis's vote over what `decide` gave for each wording.

    Any entailment wins, or else the majority of neutral and contradiction, with a tie neutral.
    The probabilities are the mean of the wordings that voted for the winner, so the winner is
    still the most probable class. The surest of those wordings gives the passage.
    """
    probabilities = np.stack([ballot[0] for ballot in ballots])
    passages = np.stack([ballot[1] for ballot in ballots])
    labels = probabilities.argmax(2)
    otherwise = np.where((labels == CONTRADICTION).mean(0) > 0.5, CONTRADICTION, NEUTRAL)
    winner = np.where((labels == ENTAILMENT).any(0), ENTAILMENT, otherwise)
    backers = labels == winner
    mean = (probabilities * backers[..., None]).sum(0) / backers.sum(0, np.float32)[:, None]
    rows = np.arange(len(winner))
    surest = (probabilities[:, rows, winner] * backers).argmax(0)
    return mean, passages[surest, rows]
