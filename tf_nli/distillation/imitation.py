"""The loss of a student, and the teacher's answers as that loss takes them."""

from dataclasses import dataclass

import numpy as np

from tf_nli.backend import keras
from tf_nli.classes import CLASSES
from tf_nli.index.sources import Vectors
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
        ops, probabilities, vectors = keras.ops, targets[:, :_CLASSES], targets[:, _CLASSES:]
        theirs = ops.log_softmax(ops.log(probabilities + FLOOR) / self.temperature)
        ours = ops.log_softmax(outputs["logits"] / self.temperature)
        divergence = self.temperature**2 * ops.sum(ops.exp(theirs) * (theirs - ours), 1)
        agrees = ops.cast(ops.argmax(ours, 1) == ops.argmax(theirs, 1), "float32")
        if not vectors.shape[1]:
            return divergence, agrees
        error = ops.mean(ops.square(u - vectors) + ops.square(v - vectors), 1) / 2
        cosine = ops.sum(ops.normalize(v) * ops.normalize(vectors), 1)
        scored = ops.sum(probabilities, 1) > 0
        return ops.where(scored, divergence, self.weight * error), ops.where(scored, agrees, cosine)
