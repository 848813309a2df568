"""Sentence-BERT encoders: a Hugging Face checkpoint in our own Keras layers."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from tf_nli.backend import keras
from tf_nli.encoders.base import Source, TextEncoder
from tf_nli.encoders.checkpoint import Checkpoint
from tf_nli.encoders.download import FILES, WEIGHTS, checksum, fetch
from tf_nli.encoders.tokenizers import Tokenizer, tokenizer_from_config
from tf_nli.encoders.transformer import Architecture, transformer
from tf_nli.layers.base import Tensor, serializable
from tf_nli.layers.naming import named_weights
from tf_nli.settings import configure


@dataclass(frozen=True)
class Options:
    max_length: int | None = None  # In tokens. The checkpoint's own limit if not given.


def _checkpoint(source: Source) -> Checkpoint:
    folder = Path(source.name) if source.local else fetch(source.name, source.revision)
    return Checkpoint(source.name, folder)


@serializable
class SentenceBert(TextEncoder):
    tokenizer: Tokenizer

    def __init__(
        self, source: Source, architecture: Architecture, tokenizer: Tokenizer, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.source, self.architecture, self.tokenizer = source, architecture, tokenizer
        self.dimension = architecture.width * len(architecture.pooling)
        self.network = transformer(architecture, self.dtype_policy.name)
        self.network.trainable = self.trainable

    @classmethod
    def load(cls, source: Source, dtype: str | None = None) -> "SentenceBert":
        options = configure(Options, source.options, "the encoder")
        checkpoint = _checkpoint(source)
        architecture = checkpoint.architecture()
        path = checkpoint.folder / WEIGHTS
        digest = checksum(path)
        if source.sha256 not in (None, digest):
            checkpoint.refuse(
                f"{path.resolve()} is not the file that the model was trained with (its checksum "
                f"differs); {'restore it' if source.local else 'delete it to download it again'}"
            )
        revision = None if source.local else source.revision or checkpoint.folder.name
        encoder = cls(
            replace(source, revision=revision, sha256=digest),
            architecture,
            checkpoint.tokenizer(architecture, options.max_length),
            dtype=dtype,
            name="encoder",
        )
        weights = encoder.named_weights()
        for name, value in checkpoint.weights(architecture):
            if value.shape != tuple(weights[name].shape):
                checkpoint.refuse(f"{name} has shape {value.shape}, which config.json contradicts")
            weights[name].assign(value)
        return encoder

    def embed(self, inputs: Tensor, training: bool = False) -> Tensor:
        return self.network(inputs, training=training)

    def named_weights(self) -> dict[str, keras.Variable]:
        return named_weights(self.network)

    def pretrained_weights(self) -> Iterator[tuple[str, NDArray[Any]]]:
        return _checkpoint(self.source).weights(self.architecture)

    def blocks(self) -> list[list[str]]:
        names = list(self.named_weights())
        return [
            [name for name in names if name.startswith(f"block_{number}/")]
            for number in range(self.architecture.depth)
        ]

    def copy_source(self, folder: Path) -> None:
        origin = _checkpoint(self.source).folder
        for path in (path for pattern in FILES for path in origin.glob(pattern)):
            target = folder / path.relative_to(origin)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)

    def identity(self) -> Any:
        return [self.source.sha256, asdict(self.architecture), self.tokenizer.get_config()]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "source": asdict(self.source),
            "architecture": asdict(self.architecture),
            "tokenizer": self.tokenizer.get_config(),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "SentenceBert":
        config = dict(config)
        return cls(
            Source(**config.pop("source")),
            Architecture(**config.pop("architecture")),
            tokenizer_from_config(config.pop("tokenizer")),
            **config,
        )
