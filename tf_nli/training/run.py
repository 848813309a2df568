"""A whole training run, from pairs and settings to a saved model."""

import hashlib
import logging
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.backend import keras
from tf_nli.datasets import Pairs
from tf_nli.encoders import COMPOSED, Source, find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.errors import UserError
from tf_nli.heads import Head, head_kind
from tf_nli.models.manifest import check_free, read_manifest
from tf_nli.models.runtime import Runtime
from tf_nli.models.storage import load_model, save_model
from tf_nli.presets import model_folder
from tf_nli.settings import configure
from tf_nli.training import fit
from tf_nli.training.checkpoint import CHECKPOINT, Checkpoint
from tf_nli.training.devices import connect
from tf_nli.training.settings import Settings, resolved, starts_untrained
from tf_nli.training.vectors import encode_pairs

logger = logging.getLogger(__name__)

HELD_OUT_SHARE, HELD_OUT_MOST = 0.1, 5000
# An SVM has no gradients, so an untrained encoder first learns under this head.
STAND_IN = "dense", {"units": (512,)}
# A resumed run may change these. After a loss that was not finite, it must lower the rate.
_FREE = (
    *("minutes", "checkpoint_seconds", "devices", "xla", "compress"),
    *("learning_rate", "head_learning_rate"),
)


def hold_out(pairs: Pairs, seed: int) -> tuple[Pairs, Pairs]:
    """Training and validation pairs that share no premise."""
    premises = list(dict.fromkeys(pairs.premises))
    if len(premises) < 2:
        raise UserError("there are too few premises to hold some out; give validation pairs")
    count = max(1, round(len(premises) * min(HELD_OUT_SHARE, HELD_OUT_MOST / len(pairs))))
    chosen = {premises[i] for i in np.random.default_rng(seed).permutation(len(premises))[:count]}
    held = np.array([premise in chosen for premise in pairs.premises])
    logger.info("Holding out %d of %d pairs for validation", held.sum(), len(pairs))
    return pairs.take(~held), pairs.take(held)


def check_pairs(pairs: Pairs) -> None:
    if pairs.two_way:
        raise UserError(f"{pairs.name} has two-way labels; training needs all three classes named")
    if len(set(pairs.labels.tolist())) < 2:
        raise UserError(f"{pairs.name} has fewer than two classes; training needs at least two")


def head_name(settings: Settings) -> str:
    """The head that the settings ask for, its options checked before any slow work."""
    saved = settings.model and read_manifest(model_folder(settings.model)).head["kind"]
    name = settings.head or saved or "dense"
    configure(head_kind(name).options, settings.head_options, f"the {name} head")
    return str(name)


def start(settings: Settings) -> tuple[Runner, Head | None]:
    """The encoder to begin from, and the saved head if the run goes on with it.

    The settings must be `resolved`, and the runner then has to `adapt` to the training texts.
    """
    dtype = settings.precision if settings.fine_tune else None
    if settings.model:
        runner, head = load_model(model_folder(settings.model), dtype)
        return runner, head if settings.head in (
            None,
            head.kind,
        ) and not settings.head_options else None
    source = find_source(settings.encoder or "minilm", settings.encoder_options)
    if source.kind == COMPOSED:
        keras.utils.set_random_seed(settings.seed)
    return Runner(load_encoder(source, dtype)), None


def train(
    pairs: Pairs,
    folder: Path,
    settings: Settings,
    validation: Pairs | None = None,
    index: Path | None = None,
    observe: Callable[[str, Runtime], None] | None = None,
) -> None:
    """Saves a model in `folder`, resuming from the checkpoint there if there is one.

    `observe` is shown the model "before" and "after" its training.
    """
    check_pairs(pairs)
    settings = resolved(settings)
    kind = head_name(settings)
    gradients = fit.uses_gradients(kind, settings)
    if settings.fine_tune and (settings.xla or settings.devices == "tpu"):
        _refuse_strings(settings)
    devices = connect(settings.devices)
    prepare(folder)
    if settings.sample:
        pairs = pairs.sample(settings.sample, settings.seed)
    if settings.patience and validation is None:
        pairs, validation = hold_out(pairs, settings.seed)
    logger.info("Training the %s head on %d pairs of %s", kind, len(pairs), pairs.name)
    if starts_untrained(settings) and settings.learning_rate == Settings.learning_rate:
        logger.info("The encoder starts untrained, and may learn faster with --learning-rate 1e-3")
    about: dict[str, Any] = {"data": pairs.name, "pairs": len(pairs), "settings": asdict(settings)}
    with devices.strategy.scope():
        runner, head = start(settings)
    runner.adapt([*pairs.premises, *pairs.hypotheses])
    checkpoint = Checkpoint(folder / CHECKPOINT, identity(pairs, settings, runner))
    keras.utils.set_random_seed(settings.seed)
    if head_kind(kind).fit == "svm":
        from tf_nli.training.svm import fit_svm

        if settings.fine_tune:
            logger.info("First training the encoder under a %s head", STAND_IN[0])
            with devices.strategy.scope():
                first = Runtime(runner, Head(STAND_IN[0], runner.dimension, STAND_IN[1]))
            about |= asdict(fit.descend(first, pairs, validation, settings, devices, checkpoint))
            runner = Runner(runner.encoder)  # Its fingerprint has changed.
        vectors = encode_pairs(runner, pairs, index)
        head = fit_svm(kind, settings.head_options, vectors, settings.seed)
    elif head is None:
        with devices.strategy.scope():
            head = Head(kind, runner.dimension, settings.head_options)
        fit.adapt(runner, head, pairs, settings.seed, index)
    model = Runtime(runner, head)
    if observe and devices.is_chief:
        observe("before", model)
    if gradients:
        about |= asdict(fit.descend(model, pairs, validation, settings, devices, checkpoint, index))
    elif head.thresholds is not None:
        fit.fit_thresholds(model, encode_pairs(runner, pairs, index))
    if validation is not None and not gradients:
        right = fit.accuracy(model, encode_pairs(runner, validation, index), validation.two_way)
        logger.info("Validation accuracy %.2f%%", 100 * right)
    if devices.is_chief:
        save_model(runner.encoder, head, folder, about, settings.compress)
        checkpoint.path.unlink(missing_ok=True)
        logger.info("Saved the model in %s", folder)
        if observe:
            observe("after", model)


def _refuse_strings(settings: Settings) -> None:
    if settings.model:
        source = Source(**read_manifest(model_folder(settings.model)).encoder)
    else:
        source = find_source(settings.encoder or "minilm")
    if source.kind == "hub":
        raise fit.strings_refused(source.name)


def prepare(folder: Path) -> None:
    """Finds out now, not after hours of training, whether the model can be saved."""
    check_free(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(f"cannot write in {folder} ({error.strerror}); choose another") from error


def identity(pairs: Pairs, settings: Settings, runner: Runner) -> dict[str, Any]:
    data = hashlib.sha256(pairs.labels.tobytes())
    for text in (*pairs.premises, *pairs.hypotheses):
        data.update(text.encode(errors="replace") + b"\0")
    fixed = {key: value for key, value in asdict(settings).items() if key not in _FREE}
    return fixed | {"data": data.hexdigest(), "encoder weights": runner.fingerprint}
