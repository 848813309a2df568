"""Heads with the hypothesis folded into their first layer, in NumPy.

Once v is fixed, the features are affine in u: x = u A + |u - v| B + c. A layer x W is then
u (A W) + |u - v| (B W) + c W, so no pair's features are ever built.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tf_nli.formulas import numpy_ops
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


@dataclass(frozen=True)
class _Affine:
    """x = u `linear` + |u - v| `absolute` + `constant`."""

    v: Floats
    linear: Floats
    absolute: Floats | None
    constant: Floats

    def then(self, kernel: Floats, bias: Floats | float = 0) -> "_Affine":
        absolute = None if self.absolute is None else self.absolute @ kernel
        return _Affine(self.v, self.linear @ kernel, absolute, self.constant @ kernel + bias)

    def __call__(self, u: Floats) -> Floats:
        x = u @ self.linear
        x += self.constant
        if self.absolute is not None:
            x += np.abs(u - self.v) @ self.absolute
        return x


def _features(v: Floats, options: Mapping[str, Any], weights: Arrays) -> _Affine:
    one, zero = np.eye(len(v), dtype=np.float32), np.zeros_like(v)
    none = np.zeros_like(one)
    terms = {
        "u": (one, none, zero),
        "v": (none, none, v),
        "p": (one * v, none, zero),
        "d": (one, none, -v),
        "abs_d": (none, one, zero),
        "dot": (v[:, None], none[:, :1], zero[:1]),
    }
    chosen = zip(*(terms[name] for name in options["features"]), strict=True)
    linear, absolute, constant = (np.concatenate(parts, axis=-1) for parts in chosen)
    if options["standardize"]:
        mean, scale = weights["standardize/mean"], weights["standardize/scale"]
        linear, absolute, constant = linear * scale, absolute * scale, (constant - mean) * scale
    return _Affine(v, linear, absolute if "abs_d" in options["features"] else None, constant)


def _dense(v: Floats, options: Mapping[str, Any], weights: Arrays) -> Asked:
    names = [*(f"dense_{number}" for number in range(len(options["units"]))), "classes"]
    layers = [(weights[f"{name}/kernel"], weights[f"{name}/bias"]) for name in names]
    first, activate = _features(v, options, weights).then(*layers[0]), options["activation"]

    def asked(u: Floats) -> tuple[Floats, None]:
        x = first(u)
        for kernel, bias in layers[1:]:
            x = _ACTIVATIONS[activate](x) @ kernel + bias
        return x, None

    return asked


def _bilinear(v: Floats, options: Mapping[str, Any], weights: Arrays) -> Callable[[Floats], Floats]:
    x, kernel = _features(v, options, weights), weights["bilinear/kernel"]
    square = x.linear @ kernel @ x.linear.T
    cross, constant = x.linear @ (kernel + kernel.T) @ x.constant, x.constant @ kernel @ x.constant
    return lambda u: np.einsum("nd,nd->n", u @ square + cross, u) + constant


def _divided(scoring: Callable[[Floats], Floats], weights: Arrays) -> Asked:
    low, high = np.sort(weights["thresholds/cuts"])
    sharpness = np.exp(weights["thresholds/log_sharpness"])

    def asked(u: Floats) -> tuple[Floats, Floats]:
        score = scoring(u)
        return np.stack([score - high, np.zeros_like(score), low - score], 1) * sharpness, score

    return asked


def folding(kind: str, options: Mapping[str, Any], weights: Arrays) -> Fold | None:
    """From a hypothesis to the head that asks it. None for a head with no such form."""
    if (
        options.keys() != _OPTIONS.get(kind)
        or options.get("activation", "relu") not in _ACTIVATIONS
        or (kind == "bilinear" and "abs_d" in options["features"])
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
