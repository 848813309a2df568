"""How passages and wordings become one answer a review.

Only element-wise maths and sums and maxima over segments, which `rules_graph` repeats.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL
from tf_nli.errors import UserError
from tf_nli.interfaces import Floats

Integers = NDArray[np.int32]
Combine = Literal["mean", "vote"]


def check_combine(combine: str) -> None:
    if combine not in get_args(Combine):
        raise UserError(f"combine is {combine!r}; use 'mean' or 'vote'")


@dataclass(frozen=True)
class Doubt:
    """The more passages of a review come near a class, the likelier one gets there by chance.

    So a passage's odds of that class are divided by min(1 + m, limit), where m counts
    the review's other near misses. A passage with another label and probability p counts as
    min(1, (p / near) ** 2) of one, so talk of other things costs little however long it runs.
    The limit keeps a clear passage visible in any company.

    In `python -m benchmarks.length --sweep` the defaults keep false alarms under a tenth up to 32
    sentences. They suit the `reviews` preset's probabilities, so sweep again after retraining it.
    """

    near: float = 0.2
    limit: float = 8.0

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


def obey(probabilities: Floats, counts: Integers, verdicts: NDArray[np.int8]) -> Floats:
    """Passages' probabilities that make `decide` give a user's own answer: 1 is yes, -1 no."""
    if not verdicts.any():
        return probabilities
    result, denied = probabilities.copy(), np.repeat(verdicts < 0, counts)
    result[denied, NEUTRAL] += result[denied, ENTAILMENT]
    result[denied, ENTAILMENT] = 0
    result[_first_best(probabilities[:, ENTAILMENT], counts)[verdicts > 0]] = np.eye(3)[ENTAILMENT]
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
    probabilities = doubt.discount(probabilities, counts)
    label = probabilities.argmax(1)
    entails, _, contradicts = probabilities.astype(np.float64).T
    rank = np.where(label == CONTRADICTION, 2 + contradicts, entails + 4 * (label == ENTAILMENT))
    first = _first_best(rank, counts)
    return probabilities[first], first


def _first_best(rank: NDArray[np.floating], counts: Integers) -> Integers:
    starts = np.cumsum(counts) - counts
    best = np.flatnonzero(rank == np.repeat(np.maximum.reduceat(rank, starts), counts))
    return best[np.searchsorted(best, starts)].astype(np.int32)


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
