"""The steps of `rules` and `correction.shifted` in TensorFlow ops, for an exported model.

Probabilities are (passages, columns, 3), with a column for each query or wording. `rows` gives
each passage's review, and `count` is the number of reviews.
"""

from tf_nli.backend import tf
from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL
from tf_nli.layers.base import Tensor
from tf_nli.scoring.rules import DOUBT
from tf_nli.scoring.sharpening import FLOOR


def _only(label: int) -> Tensor:
    return tf.one_hot(label, 3)


def shifted(probabilities: Tensor, shifts: Tensor) -> Tensor:
    return tf.nn.softmax(tf.math.log(probabilities + FLOOR) + shifts[..., None] * _only(ENTAILMENT))


def obey(probabilities: Tensor, rows: Tensor, count: Tensor, verdicts: Tensor) -> Tensor:
    """`verdicts` is (reviews, columns)."""
    entails, verdicts = probabilities[..., ENTAILMENT], tf.gather(verdicts, rows)
    best = tf.gather(_first_best(entails, rows, count), rows) == tf.range(tf.size(rows))[:, None]
    denied = probabilities + entails[..., None] * (_only(NEUTRAL) - _only(ENTAILMENT))
    probabilities = tf.where((verdicts < 0)[..., None], denied, probabilities)
    return tf.where(((verdicts > 0) & best)[..., None], _only(ENTAILMENT), probabilities)


def decide(probabilities: Tensor, rows: Tensor, count: Tensor) -> tuple[Tensor, Tensor]:
    """A review with no passage is neutral, and its position is one past the last passage."""
    probabilities = _discount(probabilities, rows, count)
    label = tf.argmax(probabilities, 2)
    entails, _, contradicts = tf.unstack(tf.cast(probabilities, tf.float64), 3, 2)
    rank = tf.where(label == ENTAILMENT, entails + 4, entails)
    first = _first_best(tf.where(label == CONTRADICTION, 2 + contradicts, rank), rows, count)
    silent = tf.broadcast_to(_only(NEUTRAL), (1, tf.shape(probabilities)[1], 3))
    by_column = tf.transpose(tf.concat([probabilities, silent], 0), (1, 0, 2))
    chosen = tf.gather(by_column, tf.transpose(first), batch_dims=1)
    return tf.transpose(chosen, (1, 0, 2)), first


def vote(
    probabilities: Tensor, passages: Tensor, owners: Tensor, queries: int
) -> tuple[Tensor, Tensor]:
    """From what `decide` gave for each wording. `owners` gives each wording's query."""
    probabilities, passages = tf.transpose(probabilities, (1, 0, 2)), tf.transpose(passages)
    ballots = tf.one_hot(tf.argmax(probabilities, 2), 3)
    shares = tf.math.unsorted_segment_mean(ballots, owners, queries)
    otherwise = tf.where(shares[..., CONTRADICTION] > 0.5, CONTRADICTION, NEUTRAL)
    winner = tf.where(shares[..., ENTAILMENT] > 0, ENTAILMENT, otherwise)
    backing = ballots * tf.one_hot(tf.gather(winner, owners), 3)
    backers = tf.reduce_sum(backing, 2, keepdims=True)
    total = tf.math.unsorted_segment_sum(probabilities * backers, owners, queries)
    mean = total / tf.math.unsorted_segment_sum(backers, owners, queries)
    surest = _first_best(tf.reduce_sum(probabilities * backing, 2), owners, queries)
    chosen = tf.gather(tf.transpose(passages), tf.transpose(surest), batch_dims=1)
    return tf.transpose(mean, (1, 0, 2)), chosen


def _discount(probabilities: Tensor, rows: Tensor, count: Tensor) -> Tensor:
    others_label = 1 - tf.one_hot(tf.argmax(probabilities, 2), 3)
    miss = tf.minimum(1.0, tf.square(probabilities / DOUBT.near)) * others_label
    others = tf.gather(tf.math.unsorted_segment_sum(miss, rows, count), rows) - miss
    divisor = tf.minimum(1 + others, DOUBT.limit)
    lost = probabilities - probabilities / (1 + (divisor - 1) * (1 - probabilities))
    lost *= 1 - _only(NEUTRAL)
    return probabilities - lost + tf.reduce_sum(lost, 2, keepdims=True) * _only(NEUTRAL)


def _first_best(rank: Tensor, rows: Tensor, count: Tensor) -> Tensor:
    size = tf.size(rows)
    best = rank == tf.gather(tf.math.unsorted_segment_max(rank, rows, count), rows)
    positions = tf.where(best, tf.range(size)[:, None], size)
    return tf.minimum(tf.math.unsorted_segment_min(positions, rows, count), size)
