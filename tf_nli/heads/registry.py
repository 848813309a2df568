"""Every head by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from tf_nli.errors import UserError
from tf_nli.heads import deep, kernel, scalar


@dataclass(frozen=True)
class Kind:
    """`wire(u, v, options)` gives the logits, or the logits and the scalar behind them.

    `fit` is how the head is fitted to a frozen encoder. All but "svm" also train end to end.
    """

    options: type
    wire: Callable[..., Any]
    fit: Literal["gradient", "thresholds", "svm"] = "gradient"


HEADS = {
    "dot": Kind(scalar.ScalarOptions, scalar.dot, "thresholds"),
    "cosine": Kind(scalar.ScalarOptions, scalar.cosine, "thresholds"),
    "svm": Kind(kernel.SvmOptions, kernel.machine, "svm"),
    "nystroem": Kind(kernel.NystroemOptions, kernel.machine, "svm"),
    "nystroem-sgd": Kind(kernel.SgdOptions, kernel.machine, "svm"),
    "dense": Kind(deep.DenseOptions, deep.dense),
    "conv": Kind(deep.ConvolutionOptions, deep.convolution),
    "generalized-conv": Kind(deep.GeneralizedOptions, deep.generalized_convolution),
    "bilinear": Kind(scalar.BilinearOptions, scalar.bilinear),
}


def head_kind(name: str) -> Kind:
    if name not in HEADS:
        raise UserError(f"there is no head {name!r}; choose from {', '.join(HEADS)}")
    return HEADS[name]
