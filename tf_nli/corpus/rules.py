"""How passages and wordings become one answer a review.

Only element-wise maths and sums and maxima over segments, which an exported graph can repeat.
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
    """The more passages of a review come near a class, the likelier one gets there by chance.

    So a passage's odds of that class are divided by min(1 + m, limit), where m counts
    the review's other near misses. A passage with another label and probability p counts as
    min(1, (p / near) ** 2) of one, so talk of other things costs little however long it runs.
    The limit keeps a clear passage visible in any company.

    The defaults keep false alarms under a tenth in `python -m benchmarks.length --sweep`.
    They suit the `reviews` preset's probabilities, so sweep again after retraining it.
    """

    near: float = 0.02
    limit: float = 32.0

    def discount(self, probabilities: Floats, counts: Integers) -> Floats:
        """Lowers entailment and contradiction, and gives neutral what they lose."""
        label, starts = probabilities.argmax(1), np.cumsum(counts) - counts
        result = probabilities.copy()
        for side in (ENTAILMENT, CONTRADICTION):
            p = probabilities[:, side]
            miss = np.minimum(1, (p / self.near) ** 2) * (label != side)
            others = np.repeat(np.add.reduceat(miss, starts), counts) - miss
            divisor = np.minimum(1 + others, self.limit)
            result[:, side] = p / (1 + (divisor - 1) * (1 - p))
            result[:, NEUTRAL] += p - result[:, side]
        return result


DOUBT = Doubt()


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
    probabilities = doubt.discount(probabilities, counts)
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
