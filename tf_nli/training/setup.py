"""What every kind of training run begins and ends with."""

import hashlib
import logging
import tempfile
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.backend import keras
from tf_nli.datasets import Pairs
from tf_nli.encoders import COMPOSED, find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.errors import UserError
from tf_nli.heads import Head, head_kind
from tf_nli.models.manifest import check_free, read_manifest
from tf_nli.models.runtime import Runtime
from tf_nli.models.storage import load_model, save_model
from tf_nli.presets import model_folder
from tf_nli.settings import configure
from tf_nli.training import fit
from tf_nli.training.checkpoint import CHECKPOINT, Checkpoint, follows_thesis
from tf_nli.training.defaults import head_options, with_rates
from tf_nli.training.devices import connect
from tf_nli.training.kept_presets import KeptPresets
from tf_nli.training.settings import Settings
from tf_nli.training.vectors import IndexLike

logger = logging.getLogger(__name__)

HELD_OUT_SHARE, HELD_OUT_MOST = 0.1, 5000
# A resumed run may change these. After a loss that was not finite, it must lower the rate.
_FREE = (
    *("minutes", "checkpoint_seconds", "devices", "xla", "compress"),
    *("learning_rate", "head_learning_rate"),
)


class Run:
    """A run into `folder`: its devices, its starting model, its checkpoint and its result.

    Call `begin`, then `with_head`, train that model, and `save` it. The settings must be
    `resolved`, and the run's own `settings` also have their rates. `teachers` names any other
    models that the run depends on.
    """

    def __init__(
        self,
        settings: Settings,
        folder: Path,
        index: IndexLike = None,
        teachers: Iterable[str | None] = (),
    ) -> None:
        if follows_thesis(folder / CHECKPOINT):
            settings = replace(settings, defaults="thesis")
        kept = keeps_head(settings, _saved_kind(settings))
        self.settings = with_rates(settings, head_name(settings), kept)
        self.folder, self.index = folder, index
        self.devices = connect(settings.devices)
        check_writable(folder)
        self.presets = KeptPresets(folder / CHECKPOINT, [settings.model, *teachers])
        with self.devices.strategy.scope():
            self.runner, self.saved_head = starting_model(self.presets.located(settings))

    def begin(
        self, pairs: Pairs, texts: Iterable[str] = (), digest: str = "", /, **facts: Any
    ) -> Checkpoint:
        """Shows the encoder its data, seeds the run, and gives the checkpoint.

        `texts` are the data beside the pairs, and `digest` theirs. `facts` must also be the same
        for a run to go on.
        """
        self.runner.adapt([*texts, *pairs.premises, *pairs.hypotheses])
        fixed = {key: value for key, value in asdict(self.settings).items() if key not in _FREE}
        fixed |= {"data": pairs_digest(pairs) + digest, "encoder weights": self.runner.fingerprint}
        keras.utils.set_random_seed(self.settings.seed)
        return Checkpoint(self.folder / CHECKPOINT, fixed | facts, self.presets)

    def with_head(self, kind: str, pairs: Pairs | None, imitates: bool = False) -> Runtime:
        """The encoder under the saved head, or else under a new one that has seen the pairs."""
        head = self.saved_head
        if head is None:
            with self.devices.strategy.scope():
                head = Head(
                    kind, self.runner.dimension, head_options(self.settings, kind, imitates)
                )
            if pairs is not None:
                fit.adapt(self.runner, head, pairs, self.settings.seed, self.index)
        return Runtime(self.runner, head)

    def save(self, model: Runtime, about: dict[str, Any]) -> None:
        """Writes the model, and removes what the run would have resumed from."""
        if self.devices.is_chief:
            about = about | {"settings": asdict(self.settings)}
            encoder, step = model.runner.encoder, self.settings.compress
            save_model(encoder, model.head, self.folder, about, step, model.reading)
            (self.folder / CHECKPOINT).unlink(missing_ok=True)
            self.presets.discard()
            logger.info("Saved the model in %s", self.folder)


def starting_model(settings: Settings) -> tuple[Runner, Head | None]:
    """The encoder to begin from, and the saved head if the run goes on with it."""
    dtype = settings.precision if settings.fine_tune else None
    if settings.model:
        runner, head = load_model(model_folder(settings.model), dtype)
        return runner, head if keeps_head(settings, head.kind) else None
    source = find_source(settings.encoder or "minilm", settings.encoder_options)
    if source.kind == COMPOSED:
        keras.utils.set_random_seed(settings.seed)
    return Runner(load_encoder(source, dtype)), None


def keeps_head(settings: Settings, saved: str | None) -> bool:
    """`saved` is the kind of the starting model's head, if the run starts from a model."""
    return bool(saved) and settings.head in (None, saved) and not settings.head_options


def _saved_kind(settings: Settings) -> str | None:
    return read_manifest(model_folder(settings.model)).head["kind"] if settings.model else None


def head_name(settings: Settings) -> str:
    """The head that the settings ask for, its options checked before any slow work."""
    name = settings.head or _saved_kind(settings) or "dense"
    configure(head_kind(name).options, settings.head_options, f"the {name} head")
    return str(name)


def check_writable(folder: Path) -> None:
    """Finds out now, not after hours of training, whether the model can be saved."""
    check_free(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(f"cannot write in {folder} ({error.strerror}); choose another") from error


def split_pairs(
    pairs: Pairs, validation: Pairs | None, settings: Settings, validated: bool = False
) -> tuple[Pairs, Pairs | None]:
    """The training pairs, checked and sampled, and the validation pairs.

    Where the run is `validated` or stops early and has none, it holds out whole premises.
    """
    if pairs.two_way:
        raise UserError(f"{pairs.name} has two-way labels; training needs all three classes named")
    if len(set(pairs.labels.tolist())) < 2:
        raise UserError(f"{pairs.name} has fewer than two classes; training needs at least two")
    if settings.sample:
        pairs = pairs.sample(settings.sample, settings.seed)
    if validation is not None or not (validated or settings.patience):
        return pairs, validation
    premises = list(dict.fromkeys(pairs.premises))
    if len(premises) < 2:
        raise UserError("there are too few premises to hold some out; give validation pairs")
    count = max(1, round(len(premises) * min(HELD_OUT_SHARE, HELD_OUT_MOST / len(pairs))))
    order = np.random.default_rng(settings.seed).permutation(len(premises))
    chosen = {premises[i] for i in order[:count]}
    held = np.array([premise in chosen for premise in pairs.premises])
    logger.info("Holding out %d of %d pairs for validation", held.sum(), len(pairs))
    return pairs.take(~held), pairs.take(held)


def pairs_digest(*parts: Pairs) -> str:
    digest = hashlib.sha256()
    for pairs in parts:
        digest.update(pairs.labels.tobytes())
        for text in (*pairs.premises, *pairs.hypotheses):
            digest.update(text.encode(errors="replace") + b"\0")
    return digest.hexdigest()
