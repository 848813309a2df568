"""The common heads in NumPy, from the formulas that their Keras layers call.

One hypothesis for many premises is folded into the first layer. Once v is fixed, most features are
affine in u: x = u A + c. A layer x W is then u (A W) + c W, so those features are never built. A
and c are read off the formulas, from their values at 0 and 1: all but `dot` work element-wise.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from tf_nli.formulas import heads, numpy_ops
from tf_nli.interfaces import Floats
from tf_nli.models.changes import Arrays

_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda x: np.maximum(x, 0, out=x),
    "gelu": numpy_ops.gelu,
    "tanh": np.tanh,
}
_FEATURES = {"features", "normalize", "standardize"}
_OPTIONS = {
    "dense": _FEATURES | {"units", "activation", "dropout"},
    "bilinear": _FEATURES | {"low", "high"},
    "dot": {"low", "high"},
    "cosine": {"low", "high"},
}


def numpy_head(kind: str, options: Mapping[str, Any], weights: Arrays) -> "NumpyHead | None":
    """None for a head that only Keras can run."""
    known = options.keys() == _OPTIONS.get(kind)
    if known and options.get("activation", "relu") in _ACTIVATIONS:
        return NumpyHead(kind, options, weights)
    return None


class NumpyHead:
    def __init__(self, kind: str, options: Mapping[str, Any], weights: Arrays) -> None:
        self._kind, self._options, self._weights = kind, options, weights
        self._unfolded = [name for name in options.get("features", ()) if name not in heads.AFFINE]
        # A corpus asks the same hypothesis of one chunk after another.
        self._folded = lru_cache(1)(lambda v: self._fold(np.frombuffer(v, np.float32)))

    def __call__(self, u: Floats, v: Floats) -> tuple[Floats, Floats | None]:
        """Logits and, for a scalar head, its score. `v` is one vector, or one for each of `u`."""
        if self._kind == "cosine" or self._options.get("normalize"):
            v = numpy_ops.normalize(v)
            if self._kind == "dense" and v.ndim == 1 and not self._unfolded:
                return self._dense(u, v, numpy_ops.lengths(u)), None
            u = numpy_ops.normalize(u)
        if self._kind == "dense":
            return self._dense(u, v), None
        score = self._bilinear(u, v) if self._kind == "bilinear" else np.einsum("...i,...i", u, v)
        cuts, sharpness = (self._weights[f"thresholds/{n}"] for n in ("cuts", "log_sharpness"))
        return heads.threshold_logits(numpy_ops, score, cuts, sharpness), score

    def _layers(self) -> list[tuple[Floats, Floats]]:
        names = [*(f"dense_{number}" for number in range(len(self._options["units"]))), "classes"]
        return [(self._weights[f"{n}/kernel"], self._weights[f"{n}/bias"]) for n in names]

    def _dense(self, u: Floats, v: Floats, lengths: Floats | None = None) -> Floats:
        """Dividing by u's `lengths` costs less after the first layer, which is narrower."""
        (first, shift), *layers = self._layers()
        if v.ndim == 1:
            linear, constant, rest = self._folded(v.tobytes())
            x = u @ linear
            if lengths is not None:
                x /= lengths
            x += constant + shift
            if self._unfolded:
                x += heads.merge(numpy_ops, self._unfolded, u, v) @ rest
        else:
            x = self._features(u, v) @ first + shift
        for kernel, bias in layers:
            x = _ACTIVATIONS[self._options["activation"]](x) @ kernel + bias
        return x

    def _bilinear(self, u: Floats, v: Floats) -> Floats:
        if v.ndim == 1 and not self._unfolded:
            with_one = np.c_[u, np.ones_like(u[:, 0])]
            return heads.bilinear(numpy_ops, with_one, *self._folded(v.tobytes()))
        x = self._features(u, np.broadcast_to(v, u.shape))
        return heads.bilinear(numpy_ops, x, self._weights["bilinear/kernel"])

    def _features(self, u: Floats, v: Floats) -> Floats:
        return self._standardized(heads.merge(numpy_ops, self._options["features"], u, v))

    def _standardized(self, x: Floats) -> Floats:
        if not self._options["standardize"]:
            return x
        return heads.standardize(x, *(self._weights[f"standardize/{n}"] for n in ("mean", "scale")))

    def _fold(self, v: Floats) -> list[Floats]:
        """x = u A + c + y B, where y holds the features that are not affine, through layer one."""
        probes = np.stack([np.zeros(len(v)), np.ones(len(v))])  # In float64.
        names, others = self._options["features"], np.broadcast_to(v, probes.shape)
        parts = [heads.merge(numpy_ops, [name], probes, others) for name in names]
        affine = np.repeat([name in heads.AFFINE for name in names], [p.shape[1] for p in parts])
        constant = self._standardized(np.hstack(parts)[0] * affine).astype(np.float32)
        ones: Any = np.ones(len(affine))
        scale = np.subtract(self._standardized(ones), self._standardized(0 * ones))
        slopes = [
            v[:, None] if name == "dot" else np.diag((part[1] - part[0]).astype(np.float32))
            for name, part in zip(names, parts, strict=True)
        ]
        linear = np.hstack(slopes) * (scale * affine).astype(np.float32)
        if self._kind == "bilinear":
            both = np.vstack([linear, constant])
            return [both @ self._weights["bilinear/kernel"] @ both.T]
        units = np.flatnonzero(~affine)[:, None] == np.arange(len(affine))
        rest = units * scale
        return [part @ self._layers()[0][0] for part in (linear, constant, rest.astype(np.float32))]
