"""The loss: cross-entropy with graded targets, and a weight for each pair."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from recipes.reviews.batches import Row
from tf_nli.backend import keras
from tf_nli.layers.base import Tensor


def arrays(rows: list[Row]) -> tuple[NDArray[Any], NDArray[np.float32]]:
    """The premises and then the hypotheses, and each pair's target times its weight."""
    premises, hypotheses, targets, weights = zip(*rows, strict=True)
    weighted = np.array(targets) * (np.array(weights) / np.mean(weights))[:, None]
    return np.array([*premises, *hypotheses], object), weighted.astype(np.float32)


def objective(
    u: Tensor, v: Tensor, outputs: dict[str, Tensor], targets: Tensor
) -> tuple[Tensor, Tensor]:
    ops, logits = keras.ops, outputs["logits"]
    right = ops.argmax(targets, axis=1) == ops.argmax(logits, axis=1)
    return -ops.sum(targets * ops.log_softmax(logits), axis=1), ops.cast(right, "float32")
