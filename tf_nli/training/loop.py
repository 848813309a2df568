"""The training loop: schedule, time budget, validation, early stopping and checkpoints."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import tf
from tf_nli.errors import UserError
from tf_nli.progress import progress
from tf_nli.training.checkpoint import Checkpoint, Progress
from tf_nli.training.devices import Devices
from tf_nli.training.feed import Batches
from tf_nli.training.logs import Logs
from tf_nli.training.schedule import Warmup
from tf_nli.training.settings import Settings
from tf_nli.training.step import Step

logger = logging.getLogger(__name__)

LOG_EVERY = 20


class Loop:
    """`validate` gives the present weights' accuracy. Logs go beside the `checkpoint`."""

    def __init__(
        self,
        step: Step,
        feed: Batches,
        settings: Settings,
        devices: Devices,
        validate: Callable[[], float] | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        self.step, self.feed, self.settings, self.devices = step, feed, settings, devices
        self.validate, self.checkpoint = validate, checkpoint
        self.total = settings.epochs * feed.steps_an_epoch
        self.done = Progress()
        self.best: list[NDArray[Any]] = []

    def run(self) -> Progress:
        if self.checkpoint:
            self.done, self.best = self.checkpoint.restore(self.step.state)
            self.step.write_back()
        if self.done.step:
            logger.info("Resuming at step %d of %d", self.done.step, self.total)
        writes = self.checkpoint if self.devices.is_chief else None
        with closing(Logs(writes.path.parent / "logs" if writes else None)) as logs:
            self._train(logs)
            if self.validate and self.done.step not in (step for step, _ in self.done.validations):
                self._validate(logs)
        self._save()
        if self.best:
            for variable, value in zip(self.step.variables, self.best, strict=True):
                variable.assign(value)
            self.step.write_back()
        return self.done

    def _position(self) -> float:
        """How far the schedule is, in steps. A time budget hurries it so as to end on time."""
        spent = self.done.seconds / 60 / (self.settings.minutes or math.inf)
        return max(self.done.step, spent * self.total)

    def _train(self, logs: Logs) -> None:
        settings, done = self.settings, self.done
        warmup = Warmup(settings.rate, self.total, settings.warmup, settings.decay)
        rate_at = tf.function(warmup, input_signature=[tf.TensorSpec(())], autograph=False)
        fixed = settings.xla or self.devices.is_tpu
        batches = iter(self.feed.distributed(self.devices, range(done.step, self.total), fixed))
        patience, saved, recent = settings.patience or math.inf, time.monotonic(), []
        unit = None if settings.minutes else "steps"  # A hurried schedule skips steps.
        with progress(self.total, "Training", unit, int(self._position())) as bar:
            while self._position() < self.total and done.since_best < patience:
                started, rate = time.monotonic(), rate_at(float(self._position()))
                recent.append(self.step(batches, rate))
                if not math.isfinite(recent[-1][0]):
                    raise self._diverged()
                done.step += 1
                done.seconds += self.devices.agree(time.monotonic() - started)
                if done.step % LOG_EVERY == 0 or self._position() >= self.total:
                    means, recent = np.mean(recent, axis=0), []
                    figures = dict(zip(self.step.figures, means, strict=True))
                    logs.write(done.step, **figures, learning_rate=float(rate))
                    bar.set_postfix(step=done.step, loss=f"{means[0]:.3f}", refresh=False)
                if done.step % (settings.validate_every or self.feed.steps_an_epoch) == 0:
                    self._validate(logs)
                if time.monotonic() - saved >= settings.checkpoint_seconds:
                    self._save()
                    saved = time.monotonic()
                bar.update(min(int(self._position()), self.total) - bar.n)

    def _validate(self, logs: Logs) -> None:
        if not self.validate:
            return
        accuracy = self.devices.agree(self.validate())
        self.done.validations.append((self.done.step, accuracy))
        self._report(logs, accuracy)
        if self.settings.patience and not self.done.since_best:
            self.best = [np.array(variable.numpy()) for variable in self.step.variables]

    def _report(self, logs: Logs, score: float) -> None:
        logs.write(self.done.step, validation_accuracy=score)
        logger.info("Step %d: validation accuracy %.2f%%", self.done.step, 100 * score)

    def _save(self) -> None:
        if self.checkpoint and self.devices.is_chief:
            self.checkpoint.write(self.done, self.step.state, self.best)

    def _diverged(self) -> UserError:
        kept = self.checkpoint and self.checkpoint.path.exists() and self.checkpoint.path
        return UserError(
            f"the loss is not finite at step {self.done.step + 1}; lower the learning rate"
            + (f" and run again, to go on from the last good checkpoint, {kept}" if kept else "")
        )
