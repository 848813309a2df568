"""Heads with the hypothesis folded into their first layer, in NumPy.

Once v is fixed, most features are affine in u: x = u A + c. A layer x W is then u (A W) + c W, so
those features are never built for a pair. A and c are read off the head's own formulas, from their
values at 0 and at each unit vector.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tf_nli.formulas import heads, numpy_ops
from tf_nli.formulas.transformer import gelu
from tf_nli.interfaces import Floats
from tf_nli.models.changes import Arrays

# From premises to their logits and, for a scalar head, its score.
Asked = Callable[[Floats], tuple[Floats, Floats | None]]
Fold = Callable[[Floats], Asked]

_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda x: np.maximum(x, 0, out=x),
    "gelu": lambda x: gelu(numpy_ops, x),
    "tanh": np.tanh,
}
_FEATURES = {"features", "normalize", "standardize"}
_OPTIONS = {
    "dense": _FEATURES | {"units", "activation", "dropout"},
    "bilinear": _FEATURES | {"low", "high"},
    "dot": {"low", "high"},
    "cosine": {"low", "high"},
}


def _features(
    v: Floats, options: Mapping[str, Any], weights: Arrays
) -> tuple[Floats, Floats, Floats]:
    """A, c and B in x = u A + c + y B, where y holds the features that are not affine."""
    probes = np.eye(len(v) + 1, len(v))  # The last row is 0.
    names, others = options["features"], np.broadcast_to(v, probes.shape)
    parts = [heads.merge(numpy_ops, [name], probes, others) for name in names]
    affine = np.repeat([name in heads.AFFINE for name in names], [p.shape[1] for p in parts])
    x, scale = np.hstack(parts) * affine, 1
    if options["standardize"]:
        scale = weights["standardize/scale"]
        x = heads.standardize(x, weights["standardize/mean"], scale)
    rest = (np.flatnonzero(~affine)[:, None] == np.arange(len(affine))) * scale
    linear, constant, rest = (part.astype(np.float32) for part in (x[:-1] - x[-1], x[-1], rest))
    return linear, constant, rest


def _dense(v: Floats, options: Mapping[str, Any], weights: Arrays) -> Asked:
    names = [*(f"dense_{number}" for number in range(len(options["units"]))), "classes"]
    (first, shift), *layers = ((weights[f"{n}/kernel"], weights[f"{n}/bias"]) for n in names)
    linear, constant, rest = (part @ first for part in _features(v, options, weights))
    unfolded = [name for name in options["features"] if name not in heads.AFFINE]

    def asked(u: Floats) -> tuple[Floats, None]:
        x = u @ linear
        x += constant + shift
        if unfolded:
            x += heads.merge(numpy_ops, unfolded, u, v) @ rest
        for kernel, bias in layers:
            x = _ACTIVATIONS[options["activation"]](x) @ kernel + bias
        return x, None

    return asked


def _bilinear(v: Floats, options: Mapping[str, Any], weights: Arrays) -> Callable[[Floats], Floats]:
    affine = np.vstack(_features(v, options, weights)[:2])  # x = [u, 1] @ affine
    kernel = affine @ weights["bilinear/kernel"] @ affine.T
    return lambda u: heads.bilinear(numpy_ops, np.c_[u, np.ones_like(u[:, 0])], kernel)


def _divided(scoring: Callable[[Floats], Floats], weights: Arrays) -> Asked:
    cuts, log_sharpness = weights["thresholds/cuts"], weights["thresholds/log_sharpness"]

    def asked(u: Floats) -> tuple[Floats, Floats]:
        score = scoring(u)
        return heads.threshold_logits(numpy_ops, score, cuts, log_sharpness), score

    return asked


def folding(kind: str, options: Mapping[str, Any], weights: Arrays) -> Fold | None:
    """From a hypothesis to the head that asks it. None for a head with no such form."""
    if (
        options.keys() != _OPTIONS.get(kind)
        or options.get("activation", "relu") not in _ACTIVATIONS
        or (kind == "bilinear" and not heads.AFFINE.issuperset(options["features"]))
    ):
        return None
    unit = kind == "cosine" or options.get("normalize")

    def fold(v: Floats) -> Asked:
        v = numpy_ops.normalize(v) if unit else v
        if kind == "dense":
            asked = _dense(v, options, weights)
        elif kind == "bilinear":
            asked = _divided(_bilinear(v, options, weights), weights)
        else:
            asked = _divided(lambda u: u @ v, weights)
        return (lambda u: asked(numpy_ops.normalize(u))) if unit else asked

    return fold
