"""The thesis's loss for heads that give one number."""

from typing import Any

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.layers.base import Tensor, serializable
from tf_nli.settings import require


@serializable
class RootLoss(keras.losses.Loss):
    """sqrt(|prediction - target| + ε) - sqrt(ε), on the targets +1, 0 and -1.

    Missing by two classes costs 1.41 times a miss by one, not twice. ε keeps the gradient finite
    at zero error, where the bare root is vertical.

    >>> round(float(RootLoss()(keras.ops.array([1.0]), keras.ops.array([-1.0]))), 2)
    1.41
    """

    def __init__(self, epsilon: float = 1e-6, name: str = "root_loss", **kwargs: Any) -> None:
        super().__init__(name=name, **kwargs)
        require(epsilon > 0, "epsilon", "above 0", epsilon)
        self.epsilon = epsilon

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        ops = keras.ops
        if tuple(y_pred.shape[1:]) not in ((), (1,)):
            raise UserError(
                f"RootLoss takes one score a pair, not shape {tuple(y_pred.shape)}; "
                'build the model with output="score"'
            )
        error = ops.abs(ops.reshape(y_pred, (-1,)) - ops.reshape(y_true, (-1,)))
        return ops.sqrt(error + self.epsilon) - self.epsilon**0.5

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"epsilon": self.epsilon}
