"""Keras's Adam, in one pass over each weight."""

from collections.abc import Sequence
from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.layers.base import Tensor


class FusedAdam(keras.optimizers.Adam):
    """The same arithmetic in a single op, where Keras takes a dozen.

    `rate_scales` multiplies the learning rate for each variable, in the order given to `build`.
    """

    def __init__(self, rate_scales: Sequence[float], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._rate_scales = tuple(rate_scales)

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Tensor) -> None:
        index = self._get_variable_index(variable)
        step = tf.cast(self.iterations + 1, tf.float32)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].value.handle,
            v=self._velocities[index].value.handle,
            beta1_power=self.beta_1**step,
            beta2_power=self.beta_2**step,
            lr=learning_rate * self._rate_scales[index],
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=gradient,
        )
