"""The heads that end in fully connected layers."""

from dataclasses import dataclass

from tf_nli.backend import keras
from tf_nli.layers import GeneralizedConvolution, Merge, Standardize
from tf_nli.layers.base import Tensor
from tf_nli.settings import require


@dataclass(frozen=True)
class Features:
    """What a head sees of u and v."""

    features: tuple[str, ...] = ("p", "d")
    normalize: bool = False  # Scale u and v to length 1 first.
    standardize: bool = False  # Give each feature mean 0 and variance 1 on the training pairs.

    def of(self, u: Tensor, v: Tensor, stack: bool = False) -> Tensor:
        if self.normalize:
            unit = keras.layers.UnitNormalization(name="unit")
            u, v = unit(u), unit(v)
        merged = Merge(self.features, stack, name="merge")([u, v])
        return Standardize(name="standardize")(merged) if self.standardize else merged


@dataclass(frozen=True)
class DenseOptions(Features):
    units: tuple[int, ...] = (1024, 512, 256, 128, 64)
    activation: str = "gelu"
    dropout: float = 0.0

    def __post_init__(self) -> None:
        require(all(n > 0 for n in self.units), "units", "positive", self.units)
        require(0 <= self.dropout < 1, "dropout", "from 0 to below 1", self.dropout)
        known = self.activation.islower() and hasattr(keras.activations, self.activation)
        require(known, "activation", "a Keras activation, such as gelu or relu", self.activation)


@dataclass(frozen=True)
class ConvolutionOptions(DenseOptions):
    features: tuple[str, ...] = ("u", "v", "p", "d")
    units: tuple[int, ...] = (512, 128, 64)
    channels: tuple[int, ...] = (256, 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(all(n > 0 for n in self.channels), "channels", "positive", self.channels)


@dataclass(frozen=True)
class GeneralizedOptions(ConvolutionOptions):
    channels: tuple[int, ...] = (16, 16, 8, 4, 2, 1)


def _classify(x: Tensor, options: DenseOptions) -> Tensor:
    for number, units in enumerate(options.units):
        x = keras.layers.Dense(units, options.activation, name=f"dense_{number}")(x)
        if options.dropout:
            x = keras.layers.Dropout(options.dropout, name=f"dropout_{number}")(x)
    return keras.layers.Dense(3, name="classes")(x)


def dense(u: Tensor, v: Tensor, options: DenseOptions) -> Tensor:
    return _classify(options.of(u, v), options)


def convolution(u: Tensor, v: Tensor, options: ConvolutionOptions) -> Tensor:
    # A convolution of width 1 is a dense layer on each column, and far faster as one on a CPU.
    stacked = options.of(u, v, stack=True)
    x = keras.ops.reshape(stacked, (-1, stacked.shape[2]))
    for number, channels in enumerate(options.channels):
        x = keras.layers.Dense(
            channels, options.activation, kernel_initializer="he_normal", name=f"filters_{number}"
        )(x)
    return _classify(keras.ops.reshape(x, (-1, stacked.shape[1] * x.shape[1])), options)


def generalized_convolution(u: Tensor, v: Tensor, options: GeneralizedOptions) -> Tensor:
    x = options.of(u, v, stack=True)
    for number, channels in enumerate(options.channels):
        x = GeneralizedConvolution(channels, options.activation, name=f"columns_{number}")(x)
    return _classify(keras.layers.Flatten(name="flatten")(x), options)
