"""The heads that give one number, which two thresholds divide into the classes."""

from dataclasses import dataclass

from tf_nli.backend import keras
from tf_nli.heads.deep import Features
from tf_nli.layers import BilinearDot, Thresholds
from tf_nli.layers.base import Tensor


@dataclass(frozen=True)
class ScalarOptions:
    low: float = -0.25
    high: float = 0.25


@dataclass(frozen=True)
class BilinearOptions(ScalarOptions, Features):
    pass


def _divide(score: Tensor, options: ScalarOptions) -> tuple[Tensor, Tensor]:
    return Thresholds(options.low, options.high, name="thresholds")(score), score


def dot(u: Tensor, v: Tensor, options: ScalarOptions) -> tuple[Tensor, Tensor]:
    return _divide(keras.ops.sum(u * v, axis=-1), options)


def cosine(u: Tensor, v: Tensor, options: ScalarOptions) -> tuple[Tensor, Tensor]:
    unit = keras.layers.UnitNormalization(name="unit")
    return dot(unit(u), unit(v), options)


def bilinear(u: Tensor, v: Tensor, options: BilinearOptions) -> tuple[Tensor, Tensor]:
    return _divide(BilinearDot(name="bilinear")(options.of(u, v)), options)
