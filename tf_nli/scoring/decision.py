"""How the scores of passages and wordings become one answer a review.

Each function takes `ops`, which is `numpy_ops` or `graph_ops`, so that `query`, Beam and the export
run the same code. Scores are (vectors, 3) probabilities, review after review, and `reviews` is the
`Segments` that divides them.
"""

from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL
from tf_nli.errors import UserError

Array = Any
Combine = Literal["mean", "vote"]

FLOOR = 1e-7  # Added to probabilities, so that an answer can move even a certainty.
# A passage with probability p counts as min(1, (p / NEAR)²) of a near miss, so talk of other things
# costs little. The limit on the divisor keeps a clear passage visible in any company.
NEAR, LARGEST_DIVISOR = 0.2, 8.0
ORDINARY_LENGTH = 12  # Vectors: four or five sentences, with their clauses.
CERTAIN = np.eye(3, dtype=np.float32)


class Decision(NamedTuple):
    probabilities: Array  # (reviews, 3)
    position: Array  # Of the score that gave them.


def check_combine(combine: str) -> None:
    if combine not in get_args(Combine):
        raise UserError(f"combine is {combine!r}; use 'mean' or 'vote'")


def answer(
    ops: ModuleType,
    wordings: Iterable[Array],
    reviews: Any,
    combine: str = "mean",
    length: float | None = None,
    shifts: Array = None,
    verdicts: Array = None,
) -> Decision:
    """One query's answer for each review.

    Args:
        wordings: The scores under each of its wordings.
        length: The model's `Reading.length`.
        shifts: What sharpening adds to each score's log-odds of entailment.
        verdicts: For each review, 1 where the user answered yes, -1 for no, and otherwise 0.
    """
    ballots = []
    for scores in wordings if combine == "vote" else [weighted_mean(ops, wordings)]:
        if shifts is not None:
            floor = FLOOR * ops.floats(shifts != 0)[:, None]
            scores = rescaled(ops, scores + floor, ENTAILMENT, shifts)
        if verdicts is not None:
            scores = with_verdicts(ops, scores, reviews, verdicts)
        ballots.append(decide(ops, discounted(ops, scores, reviews, length), reviews))
    return vote(ops, ballots) if len(ballots) > 1 else ballots[0]


def weighted_mean(ops: ModuleType, wordings: Iterable[Array]) -> Array:
    """Each wording counts by its squared odds of entailment, so that the silence of the others
    does not erase what one of them finds. Where none comes near, all count alike.
    """
    total = weights = 0.0
    for number, scores in enumerate(wordings):  # noqa: B007
        odds = scores[:, ENTAILMENT] / (1.001 - scores[:, ENTAILMENT])
        weight = (odds * odds + 0.001)[:, None]
        total, weights = total + weight * scores, weights + weight
    return total / weights if number else scores


def rescaled(ops: ModuleType, scores: Array, label: int, shifts: Array) -> Array:
    """Adds `shifts` to one class's logit. The other two keep their ratio."""
    odds = scores * ops.exp(ops.minimum(shifts, 60.0)[:, None] * CERTAIN[label])
    return odds / (odds[:, 0] + odds[:, 1] + odds[:, 2])[:, None]


def with_verdicts(ops: ModuleType, scores: Array, reviews: Any, verdicts: Array) -> Array:
    """Scores that make `decide` give the user's own answers."""
    entails, verdicts = scores[:, ENTAILMENT], reviews.spread(verdicts)
    best = reviews.spread(reviews.argmax(entails)) == reviews.positions()
    scores = ops.where((verdicts < 0)[:, None], denied(scores), scores)
    return ops.where(((verdicts > 0) & best)[:, None], CERTAIN[ENTAILMENT], scores)


def denied(scores: Array) -> Array:
    """Neutral takes all of entailment's probability."""
    return scores + scores[:, ENTAILMENT][:, None] * (CERTAIN[NEUTRAL] - CERTAIN[ENTAILMENT])


def discounted(ops: ModuleType, scores: Array, reviews: Any, length: float | None) -> Array:
    """A long review has more chances of a false alarm, so its odds of taking a side are divided.

    Neutral gains what the two sides lose. A review of one vector is unchanged.
    """
    label, result = ops.argmax(scores, 1), scores
    for side in (ENTAILMENT, CONTRADICTION):
        p = scores[:, side]
        if length is None:
            miss = ops.minimum(1.0, (p / NEAR) ** 2) * ops.floats(label != side)
            divisor = ops.minimum(1 + (reviews.spread(reviews.sum(miss)) - miss), LARGEST_DIVISOR)
        else:
            excess = ops.maximum(1.0, ops.floats(reviews.sizes) / ORDINARY_LENGTH)
            divisor = reviews.spread(excess**length)
        lost = p - p / (1 + (divisor - 1) * (1 - p))
        result = result + lost[:, None] * (CERTAIN[NEUTRAL] - CERTAIN[side])
    return result


def decide(ops: ModuleType, scores: Array, reviews: Any) -> Decision:
    """The score that entails most surely decides; failing any, the one that contradicts most
    surely; failing any, the one nearest to entailing.

    Entailment comes first because a review that holds a complaint holds it however much praise
    surrounds it.
    """
    label = ops.argmax(scores, 1)
    tier = 2 * ops.floats(label == ENTAILMENT) + ops.floats(label == CONTRADICTION)
    sureness = ops.where(label == CONTRADICTION, scores[:, CONTRADICTION], scores[:, ENTAILMENT])
    position = reviews.argmax(ops.where(tier == reviews.spread(reviews.max(tier)), sureness, -1.0))
    return Decision(ops.take(scores, position), position)


def vote(ops: ModuleType, ballots: Sequence[Decision]) -> Decision:
    """The thesis's vote over each wording's decision.

    Any entailment wins, or else the majority of neutral and contradiction, with a tie neutral.
    The probabilities are the mean of the wordings that voted for the winner, so the winner is
    still the most probable class. The surest of those wordings gives the position.
    """
    labels = [ops.argmax(ballot.probabilities, 1) for ballot in ballots]
    entails = sum(ops.floats(label == ENTAILMENT) for label in labels) > 0
    contradicts = 2 * sum(ops.floats(label == CONTRADICTION) for label in labels) > len(labels)
    winner = ops.integers(
        ops.where(entails, ENTAILMENT, ops.where(contradicts, CONTRADICTION, NEUTRAL))
    )
    total = backers = surest = 0.0
    position = ballots[0].position
    for ballot, label in zip(ballots, labels, strict=True):
        backs = ops.floats(label == winner)
        sureness = backs * ops.einsum("ij,ij->i", ballot.probabilities, ops.take(CERTAIN, winner))
        position = ops.where(sureness > surest, ballot.position, position)
        total, backers = total + ballot.probabilities * backs[:, None], backers + backs[:, None]
        surest = ops.maximum(surest, sureness)
    return Decision(total / backers, position)
