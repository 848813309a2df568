"""A whole run on text without labels, and perhaps on pairs too, to a saved model."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.datasets import Pairs
from tf_nli.errors import UserError
from tf_nli.heads import head_kind
from tf_nli.models.manifest import STALE, UNFITTED, head_warning
from tf_nli.models.runtime import Runtime
from tf_nli.pretraining import plan
from tf_nli.pretraining.documents import Document
from tf_nli.pretraining.mixture import HeldOutLoop, MixedStep, Mixture
from tf_nli.pretraining.text import Text
from tf_nli.training import fit
from tf_nli.training.feed import text_feed
from tf_nli.training.loop import Loop
from tf_nli.training.settings import Settings
from tf_nli.training.setup import Run, head_name, split_pairs

logger = logging.getLogger(__name__)

NO_PAIRS = Pairs([], [], np.zeros(0, np.int32), "text")


def pretrain(
    documents: Sequence[Document],
    weights: plan.Weights,
    folder: Path,
    settings: Settings,
    pairs: Pairs | None = None,
    validation: Pairs | None = None,
    index: Path | None = None,
    observe: Callable[[str, Runtime], None] | None = None,
) -> None:
    """Saves a model in `folder`, resuming from the checkpoint there if there is one.

    `weights` names the objectives. `observe` is shown the model "before" and "after" its training.
    """
    settings = plan.checked(weights, settings, pairs is not None, validation is not None)
    training, held = plan.split_text(documents, weights, settings)
    kind = "cosine"
    if pairs is not None:
        pairs, validation = split_pairs(pairs, validation, settings)
        kind, weights = _head_name(settings), {plan.NLI: 1.0, **weights}
    run, labelled = Run(settings, folder, index), pairs or NO_PAIRS
    settings = run.settings
    logger.info("Training on %d documents, and holding out %d", len(training), len(held))
    encoder, devices = run.runner.encoder, run.devices
    if plan.MASKED in weights and encoder.mask_id is None:
        raise plan.cannot_serve(settings, plan.MASKED, f"has no mask token; use {plan.QUICK}")
    sentences = [sentence for document in training for sentence in document]
    digest = hashlib.sha256(json.dumps(documents).encode()).hexdigest()
    checkpoint = run.begin(labelled, sentences, digest, objectives=dict(weights))
    texts = Text(training, encoder.tokenizer), Text(held, encoder.tokenizer)
    feed = text_feed(encoder, pairs, settings) if pairs else None
    model = run.with_head(kind, pairs)
    with devices.strategy.scope():
        mixture = Mixture(encoder, weights, *texts, settings, feed)
    if pairs is None:
        model.head.trainable = False
    step = MixedStep(encoder, model.head, settings, devices, mixture)
    if observe and devices.is_chief:
        observe("before", model)
    before = mixture.held_out_losses()  # The loop has not yet restored any checkpoint.
    for name, loss in before.items():
        logger.info("%s: held-out loss %.3f before training", name, loss)
    loop = Loop if pairs else HeldOutLoop
    validate = _validator(model, mixture, validation, settings)
    done = loop(step, mixture, settings, devices, validate, checkpoint).run()
    about: dict[str, Any] = {
        "data": labelled.name,
        "pairs": len(labelled),
        "documents": len(training),
        "objectives": dict(weights),
        "held_out_loss": _compare(before, mixture.held_out_losses()),
        "head": "trained on the pairs" if pairs else STALE if run.saved_head else UNFITTED,
    }
    run.save(model, about | asdict(done))
    if devices.is_chief:
        if warning := head_warning(about, folder):
            logger.warning("%s", warning)
        if observe:
            observe("after", model)


def _head_name(settings: Settings) -> str:
    if head_kind(kind := head_name(settings)).fit == "svm":
        raise UserError(
            f"the {kind} head has no gradients, so it cannot be trained beside an objective; use "
            "another --head, and fit this one afterwards with --model"
        )
    return kind


def _validator(
    model: Runtime, mixture: Mixture, validation: Pairs | None, settings: Settings
) -> Callable[[], float] | None:
    """Higher is better: the accuracy on pairs, or with none, minus the weighted held-out loss."""
    if (held := validation) is not None:
        return lambda: fit.accuracy(model, fit.fresh_vectors(model.runner, held), held.two_way)
    if mixture.pairs or not (settings.patience or settings.validate_every):
        return None
    weights = mixture.weights
    return lambda: -sum(weights[name] * loss for name, loss in mixture.held_out_losses().items())


def _compare(before: dict[str, float], after: dict[str, float]) -> dict[str, dict[str, float]]:
    for name, loss in after.items():
        logger.info("%s: held-out loss %.3f before, %.3f after", name, before[name], loss)
        if loss >= before[name]:
            logger.warning("%s did not improve; try more text, another rate or --patience", name)
    return {name: {"before": before[name], "after": after[name]} for name in before}
