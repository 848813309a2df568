"""The search space and the training code, as a model for keras-tuner's own tuners."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tf_nli.backend import keras

# isort: split
import keras_tuner  # After the backend, which imports TensorFlow quietly.

from tf_nli.datasets import Pairs
from tf_nli.errors import UserError
from tf_nli.models.network import join
from tf_nli.training.candidate import Candidates, split
from tf_nli.training.space import Space

OBJECTIVE = "val_accuracy"


class HyperModel(keras_tuner.HyperModel):
    """Searches over encoder, head, sizes and optimizer. Use it with `objective="val_accuracy"`.

    Args:
        space: Changes to the default space: for each name a list of choices, or "LOW..HIGH".
        index: Where a frozen encoder's vectors are kept; the cache if not given.
        **settings: Those of `tf-nli train`, such as `epochs=3`. One given here is not searched.

    >>> hypermodel = HyperModel({"warmup": "0..0.3"}, encoder="dan", head="dot")
    >>> hp = keras_tuner.HyperParameters()
    >>> network = hypermodel.build(hp)
    >>> 0 <= hp["warmup"] <= 0.3
    True
    """

    def __init__(
        self,
        space: Mapping[str, Any] | None = None,
        *,
        index: str | Path | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        self._space, self._candidates = Space(space or {}, settings), Candidates(index)

    def build(self, hp: keras_tuner.HyperParameters) -> keras.Model:
        """A compiled model like `tf_nli.build_model`'s, which `tf_nli.save` takes."""
        values = self._space.declare(hp)
        try:
            candidate = self._candidates.make(self._space.settings(values))
        except UserError as error:
            return _Refused(str(error))
        network, s = join(candidate.model.runner.encoder, candidate.model.head), candidate.settings
        adam = keras.optimizers.Adam(s.rate, s.beta_1, s.beta_2, s.epsilon)
        network.compile(adam, "sparse_categorical_crossentropy", metrics=["accuracy"])
        # A tuner stores every trial through these, and Keras's own would write the whole encoder.
        network.save_weights, network.load_weights = candidate.save_weights, candidate.load_weights
        network._candidate = candidate
        return network

    def fit(
        self,
        hp: keras_tuner.HyperParameters,
        model: keras.Model,
        pairs: Pairs,
        validation_data: Pairs | None = None,
        *,
        epochs: int | None = None,
        initial_epoch: int = 0,
        batch_size: int | None = None,
        callbacks: Sequence[keras.callbacks.Callback] = (),
        verbose: Any = None,
    ) -> dict[str, float]:
        """Trains `model` as `tf-nli train` would. `tuner.search` passes its arguments on to this.

        Without `validation_data`, some of `pairs` are held out. Callbacks see the whole trial as
        one epoch. `verbose` is the tuner's.
        """
        if not isinstance(pairs, Pairs) or not isinstance(validation_data, Pairs | None):
            raise keras_tuner.errors.FatalTypeError(
                "the data must be tf_nli.datasets.Pairs; read them with datasets.load_pairs"
            )
        try:
            pairs, validation = split(pairs, validation_data, self._space.base)
        except UserError as error:
            raise keras_tuner.errors.FatalValueError(str(error)) from None
        if isinstance(model, _Refused):
            raise keras_tuner.errors.FailedTrialError(model.reason)
        candidate = model._candidate
        last = epochs or candidate.settings.epochs
        # Hyperband has loaded the weights that the first `initial_epoch` epochs gave.
        settings = replace(
            candidate.settings,
            epochs=max(1, last - initial_epoch),
            batch_size=batch_size or candidate.settings.batch_size,
        )
        # EarlyStopping and its kin ask the model's metric which way is better, so it must be built.
        model.compute_metrics(None, keras.ops.zeros((1,)), keras.ops.ones((1, 3)))
        model.reset_metrics()
        listeners = keras.callbacks.CallbackList(list(callbacks), model=model)
        listeners.on_train_begin()
        listeners.on_epoch_begin(last - 1)
        try:
            logs = {OBJECTIVE: replace(candidate, settings=settings).train(pairs, validation)}
        except UserError as error:
            raise keras_tuner.errors.FailedTrialError(str(error)) from None
        candidate.new_head = False
        listeners.on_epoch_end(last - 1, dict(logs))  # The tuner's own callback saves the weights.
        listeners.on_train_end(dict(logs))
        return logs


class _Refused(keras.Model):
    """A combination that cannot be built, and that fails when it is used.

    A tuner builds models in its constructor too, where an error would end the whole search.
    """

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason

    def call(self, inputs: Any) -> Any:
        raise UserError(self.reason)

    def load_weights(self, filepath: str | Path) -> None:
        raise UserError(self.reason)
