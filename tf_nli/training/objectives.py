"""What a step minimises."""

from collections.abc import Callable

from tf_nli.backend import keras
from tf_nli.classes import SCORES
from tf_nli.layers.base import Tensor
from tf_nli.training.losses import RootLoss

# From u, v, the head's outputs and the targets, to each pair's loss and how right it was.
Objective = Callable[[Tensor, Tensor, dict[str, Tensor], Tensor], tuple[Tensor, Tensor]]
# The bare root is so steep near zero error that, under a cosine head, the entailed pairs pull every
# sentence to one point.
ROOT_EPSILON = 0.25


def supervised(loss: str) -> Objective:
    def objective(
        u: Tensor, v: Tensor, outputs: dict[str, Tensor], labels: Tensor
    ) -> tuple[Tensor, Tensor]:
        ops = keras.ops
        if loss == "root":
            losses = RootLoss(ROOT_EPSILON).call(
                ops.take(ops.array(SCORES, "float32"), labels), outputs["score"]
            )
        else:
            losses = ops.sparse_categorical_crossentropy(
                labels, outputs["logits"], from_logits=True
            )
        return losses, ops.cast(ops.argmax(outputs["logits"], -1) == labels, "float32")

    return objective
