"""One trial's model: made, trained, and stored without its pretrained encoder."""

from dataclasses import dataclass, replace
from pathlib import Path

import h5py
import numpy as np

from tf_nli.backend import keras
from tf_nli.datasets import Pairs
from tf_nli.encoders.composed import Composed
from tf_nli.encoders.runner import Runner
from tf_nli.encoders.words import Words
from tf_nli.errors import UserError
from tf_nli.files import atomic_file
from tf_nli.heads import Head
from tf_nli.layers.naming import named_weights
from tf_nli.models.changes import apply_changes, changes
from tf_nli.models.runtime import Runtime
from tf_nli.training import fit
from tf_nli.training.devices import connect
from tf_nli.training.settings import Settings, resolved
from tf_nli.training.setup import keeps_head, split_pairs, starting_model
from tf_nli.training.vectors import encode_pairs

FORMAT_VERSION = 1


def split(pairs: Pairs, validation: Pairs | None, settings: Settings) -> tuple[Pairs, Pairs]:
    """The training and validation pairs, the same for every trial."""
    training, held_out = split_pairs(pairs, validation, settings, validated=True)
    assert held_out is not None
    return training, held_out


@dataclass
class Candidate:
    model: Runtime
    settings: Settings
    index: Path | None
    new_head: bool
    origin: str  # The fingerprint of the encoder that it began with.

    def train(self, pairs: Pairs, validation: Pairs) -> float:
        """Returns the validation accuracy of the weights that the model is left with."""
        model, settings, index = self.model, self.settings, self.index
        if isinstance(encoder := model.runner.encoder, Composed) and encoder.new:
            model.runner.adapt([*pairs.premises, *pairs.hypotheses])
        if self.new_head:
            fit.adapt(model.runner, model.head, pairs, settings.seed, index)
            self.new_head = False
        if not fit.uses_gradients(model.head.kind, settings):
            fit.fit_thresholds(model, encode_pairs(model.runner, pairs, index))
            held_out = encode_pairs(model.runner, validation, index)
            return fit.accuracy(model, held_out, validation.two_way)
        devices = connect(settings.devices)
        done = fit.fit_by_gradient(model, pairs, validation, settings, devices, None, index)
        # The loop sees each loss before its update, so it misses a last update that overflows.
        trained = [*model.head.weights, *model.runner.encoder.trainable_weights]
        if not all(np.isfinite(weight.numpy()).all() for weight in trained):
            raise UserError("the weights are not finite; lower the learning rate")
        accuracies = [accuracy for _, accuracy in done.validations]
        return max(accuracies) if settings.patience else accuracies[-1]

    def save_weights(self, filepath: str | Path) -> None:
        """Writes the head, and only those of the encoder's weights that training changed."""
        encoder = self.model.runner.encoder
        composed = isinstance(encoder, Composed)  # Even a frozen one has counted words.
        groups = {
            "head": {name: w.numpy() for name, w in named_weights(self.model.head).items()},
            "encoder": changes(encoder) if self.settings.fine_tune or composed else {},
        }
        with atomic_file(Path(filepath)) as temporary, h5py.File(temporary, "w") as file:
            file.attrs.update(format_version=FORMAT_VERSION, encoder=self.origin)
            if isinstance(encoder.tokenizer, Words):
                file["words"] = encoder.tokenizer.vocabulary
            for title, arrays in groups.items():
                group = file.create_group(title)
                for number, (name, array) in enumerate(arrays.items()):
                    group.create_dataset(str(number), data=array).attrs["name"] = name

    def load_weights(self, filepath: str | Path) -> None:
        with h5py.File(filepath) as file:
            if file.attrs["format_version"] > FORMAT_VERSION:
                raise UserError(f"{filepath} was written by a later release; upgrade tf-nli")
            if file.attrs["encoder"] != self.origin:
                raise UserError(
                    f"{filepath} was trained on other encoder weights; restore that encoder (for a "
                    "preset, give as `model` its folder from the release that searched), or search "
                    "again in another folder"
                )
            head, encoder = (
                {array.attrs["name"]: array[()] for array in file[title].values()}
                for title in ("head", "encoder")
            )
            words = file["words"].asstr()[()] if "words" in file else ""
        for name, weight in named_weights(self.model.head).items():
            weight.assign(head[name])
        runner = self.model.runner
        apply_changes(runner.encoder, encoder)
        if isinstance(runner.encoder, Composed):
            runner.encoder.adopt(words)
            self.model.runner = Runner(runner.encoder, runner.changes)  # For its fingerprint.
        self.new_head = False


class Candidates:
    """Makes a search's models. Frozen ones share a pretrained encoder; any other loads its own."""

    def __init__(self, index: str | Path | None) -> None:
        self._index = Path(index) if index else None
        self._frozen: dict[str, tuple[Runner, Head | None]] = {}

    def make(self, settings: Settings) -> Candidate:
        settings = resolved(settings)
        with connect(settings.devices).strategy.scope():
            runner, saved = self._start(replace(settings, head=None, head_options={}))
            # After the encoder, whose loading draws random numbers only the first time.
            keras.utils.set_random_seed(settings.seed)
            if saved and keeps_head(settings, saved.kind):
                head, new = saved.copy(), False
            else:
                kind = settings.head or (saved.kind if saved else "dense")
                head, new = Head(kind, runner.dimension, settings.head_options), True
        return Candidate(Runtime(runner, head), settings, self._index, new, runner.fingerprint)

    def _start(self, settings: Settings) -> tuple[Runner, Head | None]:
        if settings.fine_tune:
            return starting_model(settings)
        key = repr((settings.encoder, settings.encoder_options))
        runner, head = self._frozen.get(key) or starting_model(settings)
        runner.encoder.trainable = False
        if not isinstance(runner.encoder, Composed):  # Which a trial adapts to its texts.
            self._frozen[key] = runner, head
        return runner, head
