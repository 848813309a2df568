"""A softmax over tokens that a CPU can afford, whatever the size of the encoder's vocabulary.

Its classes are only the tokens that the text has. A step then scores a sample of those, in which
each class w stands for 1 / p(w) of them, so that the estimate of the denominator is unbiased.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import keras, tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.encoders.tokenizers import Ids
from tf_nli.layers.base import Tensor
from tf_nli.layers.rows import MASKED
from tf_nli.pretraining.text import Text

SAMPLE = 1024
OWN_WIDTH = 128
FLATTENING = 0.75  # word2vec's: rare words are drawn more often than they occur.


class Sample(NamedTuple):
    classes: Tensor
    log_chances: Tensor


SAMPLE_SPEC = Sample(tf.TensorSpec((None,), tf.int32), tf.TensorSpec((None,)))


def chances(counts: NDArray[np.integer], size: int) -> NDArray[np.float64]:
    """Each class's chance of being among `size`: the commonest always are."""
    if len(counts) <= size:
        return np.ones(len(counts))
    weights = counts**FLATTENING
    ranked = np.sort(weights)[::-1]
    scales = (size - np.arange(size)) / np.cumsum(ranked[::-1])[::-1][:size]
    return np.minimum(1, weights * scales[np.argmax(ranked[:size] * scales <= 1)])


class Vocabulary:
    """The tokens of both texts, with their `counts` in the first, and a vector for each.

    The vectors are the encoder's own word table if it has one, trained only if the encoder's is.
    """

    def __init__(self, encoder: TextEncoder, training: Text, held: Text) -> None:
        def count(rows: Iterable[Ids]) -> NDArray[np.integer]:
            ids = np.concatenate([encoder.token_ids(row[None])[0] for row in rows])
            return np.bincount(ids, minlength=encoder.vocabulary_size or 0)

        seen = count(training.rows)
        self.ids = np.flatnonzero(seen + count(held.rows)).astype(np.int32)
        self.counts = seen[self.ids] + 1
        self._chances = chances(self.counts, SAMPLE)
        self._table, self._rows, self.variables = encoder.word_table, self.ids, []
        if self._table is None:
            start = keras.random.normal((len(self.ids), OWN_WIDTH), stddev=0.1)
            self._table, self._rows = (
                keras.Variable(start),
                np.arange(len(self.ids), dtype=np.int32),
            )
            self.variables = [self._table]
        self.width = self._table.shape[1]
        # Tables differ a hundredfold in scale, and one learning rate must suit them all.
        norms = np.linalg.norm(self._read(self._rows), axis=1)
        self._scale = 1 / float(norms.mean() or 1)

    def classes(self, ids: Tensor) -> Tensor:
        return tf.searchsorted(self.ids, ids)

    def vectors(self, classes: Tensor) -> Tensor:
        return self._read(tf.gather(self._rows, classes)) * self._scale

    def _read(self, rows: Tensor) -> Tensor:
        # After one gather from the variable itself, TensorFlow would copy it whole at every read.
        return tf.gather(tf.convert_to_tensor(self._table), rows)

    def sample(self, rng: np.random.Generator, exact: bool = False) -> Sample:
        if exact:
            return Sample(np.arange(len(self.ids), dtype=np.int32), np.zeros(len(self.ids), "f4"))
        drawn = np.flatnonzero(rng.random(len(self.ids)) < self._chances)
        return Sample(drawn.astype(np.int32), np.log(self._chances[drawn], dtype=np.float32))


class Softmax:
    """The logit of w is (h W) · vector(w) + b(w).

    W starts at zero and b at the log frequencies. So the first loss is that of guessing by
    frequency alone, and a pretrained encoder is sent no noise from a random W.
    """

    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        self._vocabulary, counts = vocabulary, vocabulary.counts
        self._kernel = keras.Variable(np.zeros((width, vocabulary.width), np.float32))
        self._bias = keras.Variable(np.log(counts / counts.sum(), dtype=np.float32))
        self.variables = [self._kernel, self._bias]

    def losses(self, states: Tensor, targets: Tensor, sample: Sample) -> Tensor:
        """The cross-entropy of each of the (batch, length) `targets` that is not -1."""
        words, places, bias = self._vocabulary, tf.where(targets >= 0), self._bias.value
        guesses = tf.matmul(tf.gather_nd(states, places), self._kernel)
        true = words.classes(tf.gather_nd(targets, places))
        right = tf.reduce_sum(guesses * words.vectors(true), 1) + tf.gather(bias, true)
        others = tf.matmul(guesses, words.vectors(sample.classes), transpose_b=True)
        others += tf.gather(bias, sample.classes) - sample.log_chances
        others = tf.where(true[:, None] == sample.classes, MASKED, others)
        logits = tf.concat([right[:, None], others], 1)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.zeros_like(true), logits)
