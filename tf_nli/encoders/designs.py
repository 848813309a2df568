"""The encoders that we compose from layers: their names and options, without TensorFlow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tf_nli.settings import configure, require

SCRATCH = "scratch"
HIGHEST_POWER = 9  # Higher ones leave float32's range.
Pooling = tuple[int | Literal["mean", "max", "min", "last", "attention"], ...]


@dataclass(frozen=True)
class Options:
    max_length: int = 128  # In tokens, with the two that open and close a text.
    lower_case: bool | None = None  # If not given, words are lowered and subwords left alone.
    vocabulary: int | None = None
    project: int | None = None  # The width of a last, linear layer.

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least = {"max_length": 3, "vocabulary": 8}.get(name, 1)
            require(type(value) is not int or value >= least, name, f"{least} or more", value)


@dataclass(frozen=True)
class Pooled(Options):
    pooling: Pooling = ("mean",)
    dropout: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.dropout < 1, "dropout", "from 0 to below 1", self.dropout)
        known = ["mean", "max", "min", "last", *["attention"] * hasattr(self, "heads")]
        valid = {*known, *range(1, HIGHEST_POWER + 1)}
        rule = f"some of {', '.join(known)} and the powers 1 to {HIGHEST_POWER}, each once"
        fits = 0 < len(self.pooling) == len(valid.intersection(self.pooling))
        require(fits, "pooling", rule, self.pooling)


@dataclass(frozen=True)
class Vectors(Pooled):
    vectors: str = SCRATCH
    width: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        free = self.width is None or self.vectors == SCRATCH
        require(free, "width", f"left out, since {self.vectors} has its own", self.width)


@dataclass(frozen=True)
class Sif(Vectors):
    smoothing: float = 1e-3

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.smoothing > 0, "smoothing", "above 0", self.smoothing)


@dataclass(frozen=True)
class Layers(Vectors):
    units: int = 256
    layers: int = 1


@dataclass(frozen=True)
class Heads(Layers):
    heads: int = 4


@dataclass(frozen=True)
class Attention(Heads):
    window: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.units % self.heads == 0, "heads", f"a divisor of {self.units}", self.heads)


@dataclass(frozen=True)
class Filters(Layers):
    kernel: int = 3


@dataclass(frozen=True)
class Blocks(Filters):
    block: int = 16

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.units % self.block == 0, "block", f"a divisor of {self.units}", self.block)


@dataclass(frozen=True)
class Characters(Pooled):
    units: int = 128
    layers: int = 2
    filters: int = 32


@dataclass(frozen=True)
class Design:
    """`wiring.py` builds each part. The pooling is an option, so it is among the `defaults`."""

    options: type[Options]
    mixer: str | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict)
    embedding: Literal["words", "weighted", "counts", "characters"] = "words"
    deep: bool = False  # Dense layers follow the pooling.


_STACK = {"units": 128, "layers": 2}
_CHANNELS = _STACK | {"kernel": 5, "pooling": "max"}
DESIGNS = {
    "bow": Design(Vectors),
    "sif": Design(Sif, embedding="weighted"),
    "power-means": Design(Vectors, defaults={"pooling": "mean max min 3"}),
    "tfidf": Design(Options, defaults={"vocabulary": 4096}, embedding="counts"),
    "dan": Design(Layers, defaults={"layers": 2}, deep=True),
    "lstm": Design(Layers, "lstm", {"pooling": "last"}),
    "gru": Design(Layers, "gru", {"pooling": "last"}),
    "bigru-last": Design(Layers, "bigru", {"pooling": "last"}),
    "bilstm-mean": Design(Layers, "bilstm"),
    "bilstm-max": Design(Layers, "bilstm", {"pooling": "max"}),
    "inner-attention": Design(Heads, "bilstm", {"units": 128, "pooling": "attention"}),
    "hconvnet": Design(Filters, "hierarchy", {"units": 128, "layers": 4, "pooling": "max"}),
    "dilated-conv": Design(Filters, "dilated", {"units": 128, "layers": 3, "pooling": "max"}),
    "depthwise-conv": Design(Filters, "depthwise", _CHANNELS),
    "lightweight-conv": Design(Blocks, "lightweight", _CHANNELS),
    "dynamic-conv": Design(Blocks, "dynamic", _CHANNELS),
    "transformer": Design(Attention, "attention", _STACK),
    "restricted-transformer": Design(Attention, "attention", _STACK | {"window": 3}),
    "elmo": Design(Characters, "bilm", embedding="characters"),
}


def design_options(name: str, options: Mapping[str, Any]) -> Any:
    """The checked options of the encoder `name`, with its defaults."""
    given = {k: str(v) if k == "vectors" else v for k, v in options.items()}  # It may be a Path.
    return configure(
        DESIGNS[name].options, {**DESIGNS[name].defaults, **given}, f"the {name} encoder"
    )


def starts_random(name: str, options: Mapping[str, Any]) -> bool:
    """Whether a new encoder has weights that mean nothing until they are trained."""
    design, chosen = DESIGNS[name], design_options(name, options)
    scratch = isinstance(chosen, Vectors) and chosen.vectors == SCRATCH
    return bool(design.mixer or design.deep or chosen.project or scratch)
