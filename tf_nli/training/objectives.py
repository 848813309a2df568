"""What a step minimises."""

from collections.abc import Callable

from tf_nli.backend import keras, tf
from tf_nli.classes import SCORES
from tf_nli.layers.base import Tensor
from tf_nli.training.losses import RootLoss

# From u, v, the head's outputs and the targets, to each pair's loss and how right it was.
Objective = Callable[[Tensor, Tensor, dict[str, Tensor], Tensor], tuple[Tensor, Tensor]]


def supervised(loss: str) -> Objective:
    def objective(
        u: Tensor, v: Tensor, outputs: dict[str, Tensor], labels: Tensor
    ) -> tuple[Tensor, Tensor]:
        if loss == "root":
            losses = RootLoss().call(tf.gather(SCORES, labels), outputs["score"])
        else:
            losses = keras.ops.sparse_categorical_crossentropy(
                labels, outputs["logits"], from_logits=True
            )
        return losses, tf.cast(tf.argmax(outputs["logits"], -1, tf.int32) == labels, tf.float32)

    return objective
