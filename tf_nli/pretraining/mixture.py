"""Several objectives in one step: each gets a batch, and their weighted losses are added."""

import logging
from typing import Any

import numpy as np

from tf_nli.backend import tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.heads import Head
from tf_nli.layers.base import Tensor
from tf_nli.pretraining.plan import NLI, QUICK, Weights
from tf_nli.pretraining.softmax import Vocabulary
from tf_nli.pretraining.tasks import TASKS, Task
from tf_nli.pretraining.text import Text
from tf_nli.training.devices import Devices
from tf_nli.training.feed import Batches, Feed
from tf_nli.training.logs import Logs
from tf_nli.training.loop import Loop
from tf_nli.training.settings import Settings
from tf_nli.training.step import Step

logger = logging.getLogger(__name__)


class Mixture(Batches):
    """An epoch is a pass over the largest source, and the smaller ones go round again.

    Make it in the devices' scope.
    """

    def __init__(
        self,
        encoder: TextEncoder,
        weights: Weights,
        training: Text,
        held: Text,
        settings: Settings,
        pairs: Feed | None,
    ) -> None:
        self.weights, self.pairs, self._training, self._held = weights, pairs, training, held
        self._size, self._seed = settings.batch_size, settings.seed
        words = Vocabulary(encoder, training, held) if set(weights) - {NLI, QUICK} else None
        self.tasks: dict[str, Task] = {
            name: kind(encoder, words) for name, kind in TASKS.items() if name in weights
        }
        own = (variable for task in self.tasks.values() for variable in task.variables)
        self.variables = [*(words.variables if words else ()), *own]
        self._orders = {n: t.order(training, self._size, self._seed) for n, t in self.tasks.items()}
        steps = [order.steps_an_epoch for order in self._orders.values()]
        self.steps_an_epoch = max([*steps, pairs.steps_an_epoch if pairs else 0])

    def batch(self, step: int, device: int, devices: int, fixed: bool = False) -> dict[str, Any]:
        batch: dict[str, Any] = {NLI: self.pairs.batch(step, device, devices)} if self.pairs else {}
        rng = np.random.default_rng([self._seed, step, device])
        for name, task in self.tasks.items():
            rows = self._orders[name](step)
            share = np.array_split(rows, devices)[device % len(rows)]  # No device may be idle.
            batch[name] = task.batch(self._training, share, rng, exact=False)
        return batch

    def signature(self, devices: int, fixed: bool = False) -> dict[str, Any]:
        specs: dict[str, Any] = {name: task.signature for name, task in self.tasks.items()}
        return specs | ({NLI: self.pairs.signature(devices)} if self.pairs else {})

    def held_out_losses(self) -> dict[str, float]:
        how = self._held, self._size, self._seed
        return {name: task.mean_loss(*how) for name, task in self.tasks.items()}


class MixedStep(Step):
    def __init__(
        self,
        encoder: TextEncoder,
        head: Head,
        settings: Settings,
        devices: Devices,
        mixture: Mixture,
    ) -> None:
        super().__init__(encoder, head, settings, devices, others=mixture.variables)
        self._mixture, self._devices = mixture, devices.count
        labelled = (f"loss/{NLI}", "accuracy") if mixture.pairs else ()
        self.figures = ("loss", *(f"loss/{name}" for name in mixture.tasks), *labelled)

    def _measure(self, batch: dict[str, Any]) -> list[Tensor]:
        figures, weights = {}, self._mixture.weights
        for name, task in self._mixture.tasks.items():
            losses = task.losses(batch[name], training=True)
            count = tf.cast(tf.maximum(tf.size(losses), 1) * self._devices, tf.float32)
            figures[name] = tf.reduce_sum(losses) / count
        accuracy: list[Tensor] = []
        if self._mixture.pairs:
            figures[NLI], *accuracy = super()._measure(batch[NLI])
        total = tf.add_n([weights.get(name, 1.0) * loss for name, loss in figures.items()])
        return [total, *figures.values(), *accuracy]


class HeldOutLoop(Loop):
    """For a run without pairs, whose `validate` gives minus the held-out loss."""

    def _report(self, logs: Logs, score: float) -> None:
        logs.write(self.done.step, held_out_loss=-score)
        logger.info("Step %d: held-out loss %.3f", self.done.step, -score)
