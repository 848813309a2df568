"""The loss of a student, and the teacher's answers as that loss takes them."""

from dataclasses import dataclass

import numpy as np

from tf_nli.backend import tf
from tf_nli.classes import CLASSES
from tf_nli.corpus.index import Vectors
from tf_nli.interfaces import Floats
from tf_nli.layers.base import Tensor
from tf_nli.training.vectors import Rows

FLOOR = 1e-6  # A file's scores are rounded, and a zero has no logarithm.
_CLASSES = len(CLASSES)


@dataclass(frozen=True)
class Targets:
    """A row for each scored pair and then for each translation: 3 probabilities and a vector.

    The part that a row does not use is zero. The vectors stay on disk until they are taken.
    """

    probabilities: Floats
    vectors: Vectors | Floats

    def __len__(self) -> int:
        return len(self.probabilities) + len(self.vectors)

    def __getitem__(self, rows: Rows) -> Floats:
        scored = rows < len(self.probabilities)
        vectors = self.vectors[rows[~scored] - len(self.probabilities)]
        targets = np.zeros((len(rows), _CLASSES + vectors.shape[1]), np.float32)
        targets[scored, :_CLASSES] = self.probabilities[rows[scored]]
        targets[~scored, _CLASSES:] = vectors
        return targets


@dataclass(frozen=True)
class Imitation:
    """T² KL(teacher ‖ student), both softened by T, for a scored pair.

    For a translation, `weight` times the mean squared error of both texts' vectors from the
    teacher's vector of the original. The second figure is agreement with the teacher's label, or
    the translation's cosine to that vector.
    """

    temperature: float
    weight: float

    def __call__(
        self, u: Tensor, v: Tensor, outputs: dict[str, Tensor], targets: Tensor
    ) -> tuple[Tensor, Tensor]:
        probabilities, vectors = targets[:, :_CLASSES], targets[:, _CLASSES:]
        theirs = tf.nn.log_softmax(tf.math.log(probabilities + FLOOR) / self.temperature)
        ours = tf.nn.log_softmax(outputs["logits"] / self.temperature)
        divergence = self.temperature**2 * tf.reduce_sum(tf.exp(theirs) * (theirs - ours), 1)
        agrees = tf.cast(tf.argmax(ours, 1) == tf.argmax(theirs, 1), tf.float32)
        if not vectors.shape[1]:
            return divergence, agrees
        error = tf.reduce_mean(tf.square(u - vectors) + tf.square(v - vectors), 1) / 2
        cosine = tf.reduce_sum(tf.nn.l2_normalize(v, 1) * tf.nn.l2_normalize(vectors, 1), 1)
        scored = tf.reduce_sum(probabilities, 1) > 0
        return tf.where(scored, divergence, self.weight * error), tf.where(scored, agrees, cosine)
