"""Fitting an SVM head with scikit-learn, and converting it to Keras weights."""

import logging
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from tf_nli.classes import CLASSES
from tf_nli.errors import UserError
from tf_nli.heads import Head, head_kind
from tf_nli.heads.kernel import KernelOptions, SgdOptions, SvmOptions
from tf_nli.settings import configure, require
from tf_nli.training.sampling import CHUNK, choose_rows, features
from tf_nli.training.svm_exact import fit_exact
from tf_nli.training.svm_nystroem import fit_linear, fit_streaming
from tf_nli.training.vectors import Rows, VectorPairs

logger = logging.getLogger(__name__)


def fit_svm(kind: str, options: Mapping[str, Any], pairs: VectorPairs, seed: int = 0) -> Head:
    """A fitted `svm`, `nystroem` or `nystroem-sgd` head."""
    entry = head_kind(kind)
    require(entry.fit == "svm", "the head", "an SVM", kind)
    require(0 <= seed < 2**32, "the seed", "from 0 to 4294967295", seed)
    settings: Any = configure(entry.options, options, f"the {kind} head")
    if absent := [name for label, name in enumerate(CLASSES) if label not in pairs.labels]:
        raise UserError(
            f"the {kind} head needs all three classes, and the training data has no "
            f"{' or '.join(absent)} pairs; add some, or choose another head"
        )
    rng = np.random.default_rng(seed)
    rows, held_out = choose_rows(pairs, settings.max_pairs, settings.sampling, rng)
    if settings.sampling == "ball-tree" and len(rows) + len(held_out) == len(pairs):
        logger.warning("Ball-tree sampling has no pairs to leave out; set a lower max_pairs")
    gamma = _gamma(settings, pairs, rows)
    logger.info(
        "Fitting %s on %s of %s pairs with gamma %.3g; %s others calibrate its probabilities",
        *(kind, f"{len(rows):,}", f"{len(pairs):,}", gamma, f"{len(held_out):,}"),
    )
    if isinstance(settings, SvmOptions):
        fitted = fit_exact(features(pairs, rows), pairs.labels[rows], gamma, settings)
    else:
        fit = fit_streaming if isinstance(settings, SgdOptions) else fit_linear
        fitted = fit(pairs, rows, gamma, settings, seed)
    count, width = fitted.centers.shape
    head = Head(kind, width // 2, asdict(settings) | {"fitted_centers": count})
    head.get_layer("rbf").assign(fitted.centers, gamma, fitted.coefficients, fitted.intercepts)
    if len(held_out):
        _calibrate(head, pairs, held_out)
    return head


def _gamma(options: KernelOptions, pairs: VectorPairs, rows: Rows) -> float:
    sample = features(pairs, rows[:CHUNK])
    if (sample == sample[0]).all():
        raise UserError("the training pairs all have the same vectors; check their text columns")
    if options.gamma == "scale":  # scikit-learn's rule.
        return float(1 / (sample.shape[1] * sample.var(dtype=np.float64)))
    return options.gamma


def _calibrate(head: Head, pairs: VectorPairs, rows: Rows) -> None:
    """Sets the temperature that gives these pairs the least cross-entropy."""
    batches = np.array_split(rows, -(-len(rows) // 512))
    logits = np.concatenate([head(list(pairs.take(batch)))["logits"] for batch in batches])
    # One imagined pair of each class, so that a few lucky answers cannot claim certainty.
    targets = (len(rows) * np.eye(3)[pairs.labels[rows]] + 1) / (len(rows) + 3)

    def loss(log_sharpness: float) -> float:
        return -np.sum(targets * log_softmax(np.exp(log_sharpness) * logits, axis=1))

    best = minimize_scalar(loss, bounds=(-5, 7), method="bounded")
    head.get_layer("verdict").sharpness.assign(np.exp(best.x))
