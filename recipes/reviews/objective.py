"""The loss: weighted cross-entropy for pairs, and a pull that keeps translations in place."""

from dataclasses import dataclass

import numpy as np

from recipes.reviews.batches import Mixture
from tf_nli.backend import keras
from tf_nli.interfaces import Floats
from tf_nli.layers.base import Tensor

PULL = 3.0


def targets(mix: Mixture, step: int) -> tuple[list[str], list[str], Floats]:
    """Premises, hypotheses and a row of five numbers for each pair.

    The first three are weighted probabilities. A translation has instead a weight and its number.
    """
    rows, numbers = mix.rows(step), mix.translations(step)
    table = np.zeros((len(rows) + len(numbers), 5), np.float32)
    weights = np.array([row.weight for row in rows])
    table[: len(rows), :3] = [row.target for row in rows] * (weights / weights.sum())[:, None]
    table[len(rows) :, 3], table[len(rows) :, 4] = PULL / max(len(numbers), 1), numbers
    table[:, :4] *= len(table)  # The step takes the mean over all pairs.
    texts = [row[:2] for row in rows] + [mix.sources.translations[n] for n in numbers]
    return [pair[0] for pair in texts], [pair[1] for pair in texts], table


@dataclass(frozen=True)
class Objective:
    """`anchors` holds the pretrained encoder's unit vector of each translation's original."""

    anchors: Tensor

    def __call__(
        self, u: Tensor, v: Tensor, outputs: dict[str, Tensor], table: Tensor
    ) -> tuple[Tensor, Tensor]:
        ops, wanted = keras.ops, table[:, :3]
        losses = -ops.sum(wanted * ops.log_softmax(outputs["logits"]), axis=1)
        anchors = ops.take(self.anchors, ops.cast(table[:, 4], "int32"), axis=0)
        cosines = ops.sum((ops.normalize(u) + ops.normalize(v)) * anchors, axis=1) / 2
        right = ops.argmax(wanted, axis=1) == ops.argmax(outputs["logits"], axis=1)
        return losses + table[:, 3] * (1 - cosines), ops.cast(right, "float32")
