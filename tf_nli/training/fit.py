"""Fitting any head, with its encoder frozen or not."""

from collections.abc import Callable

import numpy as np

from tf_nli.datasets import Pairs
from tf_nli.encoders.runner import Runner
from tf_nli.errors import UserError
from tf_nli.heads import Head, head_kind
from tf_nli.models.runtime import Runtime
from tf_nli.training.checkpoint import Checkpoint, Progress
from tf_nli.training.devices import Devices
from tf_nli.training.feed import Targets, text_feed, vector_feed
from tf_nli.training.loop import Loop
from tf_nli.training.objectives import Objective
from tf_nli.training.settings import Settings, starts_untrained
from tf_nli.training.step import Step
from tf_nli.training.thresholds import best_sharpness, best_thresholds
from tf_nli.training.vectors import IndexLike, VectorPairs, encode_pairs

ADAPT_PAIRS = 2000


def uses_gradients(kind: str, settings: Settings) -> bool:
    method = head_kind(kind).fit
    if method == "svm" and settings.fine_tune and not starts_untrained(settings):
        raise UserError(f"the {kind} head has no gradients; keep the encoder frozen for it")
    return method == "gradient" or (method != "svm" and bool(settings.fine_tune))


def accuracy(model: Runtime, pairs: VectorPairs, two_way: bool = False) -> float:
    guesses = np.concatenate([model.compare(u, v).argmax(1) for u, v in pairs.chunks()])
    return float(
        np.mean((guesses == 0) == (pairs.labels == 0) if two_way else guesses == pairs.labels)
    )


def fresh_vectors(runner: Runner, pairs: Pairs) -> VectorPairs:
    """Not cached, for an encoder whose weights are changing."""
    texts = np.array([*pairs.premises, *pairs.hypotheses], object)
    distinct, places = np.unique(texts, return_inverse=True)
    return VectorPairs(runner.encode(distinct.tolist())[places], pairs.labels)


def adapt(runner: Runner, head: Head, pairs: Pairs, seed: int, index: IndexLike = None) -> None:
    """Prepares a new head that standardises its features."""
    if getattr(head.options, "standardize", False):
        sample = encode_pairs(runner, pairs.sample(ADAPT_PAIRS, seed), index)
        head.adapt(*sample.take(np.arange(len(sample))))


def fit_thresholds(model: Runtime, pairs: VectorPairs) -> None:
    assert model.head.thresholds is not None
    scores = np.concatenate([model.score(u, v) for u, v in pairs.chunks()])
    low, high, _ = best_thresholds(scores, pairs.labels)
    model.head.thresholds.assign(low, high, best_sharpness(scores, pairs.labels, low, high))


def fit_by_gradient(
    model: Runtime,
    pairs: Pairs,
    validation: Pairs | None,
    settings: Settings,
    devices: Devices,
    checkpoint: Checkpoint | None = None,
    index: IndexLike = None,
    targets: Targets | None = None,
    objective: Objective | None = None,
) -> Progress:
    """Trains `model` in place by gradient descent. An `objective` may take other `targets`."""
    runner = model.runner
    if settings.fine_tune and (settings.xla or devices.is_tpu) and not runner.encoder.tokenizer:
        raise strings_refused(runner.encoder.source.name)
    step = Step(runner.encoder, model.head, settings, devices, objective)
    if settings.fine_tune:
        feed = text_feed(runner.encoder, pairs, settings, targets)
    else:
        feed = vector_feed(encode_pairs(runner, pairs, index), settings, targets)
    validate: Callable[[], float] | None = None
    if (held_out := validation) is not None:
        cached = None if settings.fine_tune else encode_pairs(runner, held_out, index)

        def validate() -> float:
            return accuracy(model, cached or fresh_vectors(runner, held_out), held_out.two_way)

    return Loop(step, feed, settings, devices, validate, checkpoint).run()


def strings_refused(name: str) -> UserError:
    return UserError(
        f"the Hub encoder {name} takes strings, which XLA and TPUs cannot run; fine-tune it on a "
        "CPU or GPU without XLA, or use a Sentence-BERT encoder"
    )
