"""A whole training run, from pairs and settings to a saved model."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tf_nli.datasets import Pairs
from tf_nli.encoders import Source, find_source
from tf_nli.encoders.runner import Runner
from tf_nli.heads import Head, head_kind
from tf_nli.models.manifest import read_manifest
from tf_nli.models.runtime import Runtime
from tf_nli.presets import model_folder
from tf_nli.training import fit
from tf_nli.training.defaults import head_options
from tf_nli.training.settings import Settings, resolved
from tf_nli.training.setup import Run, head_name, split_pairs
from tf_nli.training.vectors import IndexLike, encode_pairs

logger = logging.getLogger(__name__)

# An SVM has no gradients, so an untrained encoder first learns under this head.
STAND_IN = "dense", {"units": (512,)}


def train(
    pairs: Pairs,
    folder: Path,
    settings: Settings,
    validation: Pairs | None = None,
    index: IndexLike = None,
    observe: Callable[[str, Runtime], None] | None = None,
) -> None:
    """Saves a model in `folder`, resuming from the checkpoint there if there is one.

    `observe` is shown the model "before" and "after" its training.
    """
    pairs, validation = split_pairs(pairs, validation, settings)
    settings = resolved(settings)
    kind = head_name(settings)
    gradients = fit.uses_gradients(kind, settings)
    if settings.fine_tune and (settings.xla or settings.devices == "tpu"):
        _refuse_strings(settings)
    run = Run(settings, folder, index)
    settings = run.settings
    logger.info("Training the %s head on %d pairs of %s", kind, len(pairs), pairs.name)
    about: dict[str, Any] = {"data": pairs.name, "pairs": len(pairs)}
    runner, devices, checkpoint = run.runner, run.devices, run.begin(pairs)
    course = pairs, validation, settings, devices, checkpoint
    if head_kind(kind).fit == "svm":
        from tf_nli.training.svm import fit_svm

        if settings.fine_tune:
            logger.info("First training the encoder under a %s head", STAND_IN[0])
            with devices.strategy.scope():
                first = Runtime(runner, Head(STAND_IN[0], runner.dimension, STAND_IN[1]))
            about |= asdict(fit.fit_by_gradient(first, *course))
            runner = Runner(runner.encoder)  # Its fingerprint has changed.
        vectors = encode_pairs(runner, pairs, index)
        model = Runtime(runner, fit_svm(kind, head_options(settings, kind), vectors, settings.seed))
    else:
        model = run.with_head(kind, pairs)
    if observe and devices.is_chief:
        observe("before", model)
    if gradients:
        about |= asdict(fit.fit_by_gradient(model, *course, index))
    elif model.head.thresholds is not None:
        fit.fit_thresholds(model, encode_pairs(runner, pairs, index))
    if validation is not None and not gradients:
        right = fit.accuracy(model, encode_pairs(runner, validation, index), validation.two_way)
        logger.info("Validation accuracy %.2f%%", 100 * right)
    run.save(model, about)
    if observe and devices.is_chief:
        observe("after", model)


def _refuse_strings(settings: Settings) -> None:
    if settings.model:
        source = Source(**read_manifest(model_folder(settings.model)).encoder)
    else:
        source = find_source(settings.encoder or "minilm")
    if source.kind == "hub":
        raise fit.strings_refused(source.name)
