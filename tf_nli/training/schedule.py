"""BERT's learning-rate schedule."""

from typing import Any

from tf_nli.backend import keras
from tf_nli.layers.base import Tensor, serializable
from tf_nli.settings import require


@serializable
class Warmup(keras.optimizers.schedules.LearningRateSchedule):
    """A rate that rises in a line to `peak` over the first `fraction` of `steps`.

    It then falls in a line towards zero, as BERT's does, or stays level if `decay` is false.

    >>> schedule = Warmup(peak=1.0, steps=100)
    >>> [round(float(schedule(step)), 2) for step in (0, 9, 55)]
    [0.1, 1.0, 0.5]
    """

    def __init__(self, peak: float, steps: int, fraction: float = 0.1, decay: bool = True) -> None:
        require(steps >= 1, "steps", "1 or more", steps)
        require(0 <= fraction <= 1, "fraction", "from 0 to 1", fraction)
        self.peak, self.steps, self.fraction, self.decay = peak, steps, fraction, decay

    def __call__(self, step: Tensor) -> Tensor:
        ops = keras.ops
        step, rising = ops.cast(step, "float32"), max(self.fraction * self.steps, 1.0)
        after = (self.steps - step) / max(self.steps - rising, 1.0) if self.decay else 1.0
        return self.peak * ops.clip(ops.minimum((step + 1) / rising, after), 0.0, 1.0)

    def get_config(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("peak", "steps", "fraction", "decay")}
