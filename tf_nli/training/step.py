"""One step of gradient descent, on any devices."""

from collections.abc import Sequence
from typing import Any

from tf_nli.backend import keras, tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.heads import Head
from tf_nli.layers.base import Tensor
from tf_nli.training.devices import Devices
from tf_nli.training.feed import Batch
from tf_nli.training.objectives import Objective, supervised
from tf_nli.training.optimizer import FusedAdam
from tf_nli.training.settings import Settings
from tf_nli.training.trainable import trainable_part


class Step:
    """Call it with an iterator of distributed batches and a rate; it gives the `figures`.

    The encoder and the head must have been made in the scope of the same devices. A subclass that
    measures another loss may have `others` trained too, at the head's rate.
    """

    figures: tuple[str, ...] = ("loss", "accuracy")

    def __init__(
        self,
        encoder: TextEncoder,
        head: Head,
        settings: Settings,
        devices: Devices,
        objective: Objective | None = None,
        others: Sequence[keras.Variable] = (),
    ) -> None:
        self._objective = objective or supervised(settings.loss)
        self._encoder, self._head, self._settings = encoder, head, settings
        self._strategy, self._above = devices.strategy, [*head.trainable_variables, *others]
        with self._strategy.scope():
            self._part = trainable_part(encoder, settings)
            self.variables = [*self._part.variables, *self._above]
            ratio = (settings.head_learning_rate or settings.rate) / settings.rate
            self._adam = self._optimizer = FusedAdam(
                [1.0] * len(self._part.variables) + [ratio] * len(self._above),
                beta_1=settings.beta_1,
                beta_2=settings.beta_2,
                epsilon=settings.epsilon,
            )
            if settings.precision == "mixed_float16":
                self._optimizer = keras.optimizers.LossScaleOptimizer(self._adam)
            self._optimizer.build(self.variables)
        self._gradients = self._find_gradients
        if settings.xla:  # Only this part: XLA cannot hold the exchange between devices.
            self._gradients = tf.function(self._gradients, jit_compile=True, autograph=False)
        self._run = tf.function(self._run_everywhere, autograph=False)

    @property
    def state(self) -> list[keras.Variable]:
        """All that a step changes, dropout's random state included."""
        return [*self.variables, *self._head.non_trainable_variables, *self._optimizer.variables]

    def write_back(self) -> None:
        """Call after assigning to `variables`."""
        self._part.write_back()

    def __call__(self, batches: Any, rate: Tensor) -> tuple[float, ...]:
        return tuple(self._run(batches, rate).numpy().tolist())

    def _run_everywhere(self, batches: Any, rate: Tensor) -> Tensor:
        self._adam.learning_rate = rate
        figures = self._strategy.run(self._apply_gradients, (next(batches),))
        self.write_back()
        return self._strategy.reduce("SUM", figures, axis=None)

    def _apply_gradients(self, batch: Batch) -> Tensor:
        gradients, figures = self._gradients(batch)
        self._optimizer.apply(gradients, self.variables)
        return figures

    def _measure(self, batch: Any) -> list[Tensor]:
        """This device's share of each of the `figures`. The first is minimised."""
        vectors = batch.sentences
        if self._settings.fine_tune:
            vectors = self._encoder.embed(vectors, training=True)
        pair = [tf.gather(vectors, places) for places in (batch.premises, batch.hypotheses)]
        outputs = self._head(pair, training=True)
        found = self._objective(pair[0], pair[1], outputs, batch.labels)
        return [tf.reduce_sum(figure * batch.weights) for figure in found]

    def _find_gradients(self, batch: Batch) -> tuple[list[Tensor], Tensor]:
        weights = [w.value for w in (*self._part.weights, *self._above)]
        with tf.GradientTape(watch_accessed_variables=False) as tape:
            tape.watch(weights)
            figures = self._measure(batch)
            scaled = self._optimizer.scale_loss(figures[0])
        # Dense, because Keras cannot sum a table's sparse gradients over devices.
        gradients = [
            tf.zeros_like(weight) if gradient is None else tf.convert_to_tensor(gradient)
            for weight, gradient in zip(weights, tape.gradient(scaled, weights), strict=True)
        ]
        split = len(self._part.weights)
        return self._part.chain(gradients[:split]) + gradients[split:], tf.stack(figures)
