"""The support vector machines on [p, d], as `tf_nli.training.svm` leaves them once fitted."""

from dataclasses import dataclass
from typing import Literal

from tf_nli.errors import UserError
from tf_nli.layers import Merge
from tf_nli.layers.base import Tensor
from tf_nli.layers.rbf_expansion import RbfExpansion
from tf_nli.layers.verdict import Verdict
from tf_nli.settings import require


@dataclass(frozen=True)
class KernelOptions:
    gamma: float | Literal["scale"]
    C: float
    max_pairs: int | None
    sampling: Literal["random", "ball-tree"] = "random"
    fitted_centers: int = 0  # Written by the fit, so that a saved head can be rebuilt.

    def __post_init__(self) -> None:
        require(self.gamma == "scale" or self.gamma > 0, "gamma", "positive or scale", self.gamma)
        require(self.C > 0, "C", "positive", self.C)
        enough = self.max_pairs is None or self.max_pairs >= 3
        require(enough, "max_pairs", "3 or more, or none", self.max_pairs)


@dataclass(frozen=True)
class SvmOptions(KernelOptions):
    gamma: float | Literal["scale"] = 0.002
    C: float = 50.0
    max_pairs: int | None = 30_000
    kernel_gb: float = 8.0  # Enough for 30,000 pairs, however uneven their classes.

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.kernel_gb >= 0, "kernel_gb", "0 or more", self.kernel_gb)


@dataclass(frozen=True)
class NystroemOptions(KernelOptions):
    gamma: float | Literal["scale"] = 0.0003
    C: float = 1.0
    max_pairs: int | None = 170_000
    components: int = 3000

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.components > 0, "components", "positive", self.components)


@dataclass(frozen=True)
class SgdOptions(NystroemOptions):
    max_pairs: int | None = None
    passes: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.passes > 0, "passes", "positive", self.passes)


def machine(u: Tensor, v: Tensor, options: KernelOptions) -> Tensor:
    if options.fitted_centers < 1:
        raise UserError(
            "an SVM head is fitted by scikit-learn, not by Keras; make one with `tf-nli train "
            "DATA --head NAME -o DIR`, then open it with tf_nli.load(DIR)"
        )
    # float32 under any global policy: half precision would change the labels.
    x = Merge(name="merge", dtype="float32")([u, v])
    decisions = RbfExpansion(options.fitted_centers, name="rbf", dtype="float32")(x)
    return Verdict(isinstance(options, SvmOptions), name="verdict", dtype="float32")(decisions)
