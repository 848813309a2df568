"""Sentence-BERT encoders: a Hugging Face checkpoint in our own Keras layers."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from tf_nli.backend import keras, tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.encoders.checkpoint import Architecture
from tf_nli.encoders.download import FILES
from tf_nli.encoders.pretrained import WORDS, Pretrained, identity
from tf_nli.encoders.source import Source, no_clauses
from tf_nli.encoders.tokenizers import Tokenizer, tokenizer_from_config
from tf_nli.encoders.transformer import top_states, transformer
from tf_nli.layers.base import Tensor, serializable
from tf_nli.layers.naming import named_weights


@serializable
class SentenceBert(TextEncoder):
    tokenizer: Tokenizer

    def __init__(
        self, source: Source, architecture: Architecture, tokenizer: Tokenizer, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.source, self.architecture, self.tokenizer = source, architecture, tokenizer
        self.dimension = architecture.width * len(architecture.pooling)
        self.vocabulary_size, self.token_width = architecture.vocabulary, architecture.width
        self.network = transformer(architecture, self.dtype_policy.name)
        self.network.trainable = self.trainable

    @classmethod
    def load(cls, source: Source, dtype: str | None = None) -> "SentenceBert":
        return cls.of(Pretrained(source), dtype)

    @classmethod
    def of(cls, found: Pretrained, dtype: str | None = None) -> "SentenceBert":
        encoder = cls(
            found.source, found.architecture, found.tokenizer, dtype=dtype, name="encoder"
        )
        weights = encoder.named_weights()
        for name, value in found.weights():
            if value.shape != tuple(weights[name].shape):
                found.checkpoint.refuse(
                    f"{name} has shape {value.shape}, which config.json contradicts"
                )
            weights[name].assign(value)
        return encoder

    def embed(self, inputs: Tensor, training: bool = False) -> Tensor:
        return self.network(inputs, training=training)

    def token_states(self, inputs: Tensor, training: bool = False) -> Tensor:
        return top_states(self.network, inputs)

    def embed_spans(self, ids: Tensor, spans: Tensor, training: bool = False) -> Tensor:
        if self.architecture.pooling != ("mean",):
            raise no_clauses(self.source)
        states = tf.reshape(self.token_states(ids, training), (-1, self.dimension))
        first = spans[:, 0] * tf.shape(ids)[1]
        places = tf.ragged.range(first + spans[:, 1], first + spans[:, 2])
        means = tf.math.unsorted_segment_mean(
            tf.gather(states, places.values), places.value_rowids(), places.nrows()
        )
        return tf.math.l2_normalize(means, -1) if self.architecture.normalize else means

    @property
    def word_table(self) -> keras.Variable:
        return self.named_weights()[WORDS]

    def named_weights(self) -> dict[str, keras.Variable]:
        return named_weights(self.network)

    def pretrained_weights(self) -> Iterator[tuple[str, NDArray[Any]]]:
        return Pretrained(self.source).weights()

    def blocks(self) -> list[list[str]]:
        names = list(self.named_weights())
        return [
            [name for name in names if name.startswith(f"block_{number}/")]
            for number in range(self.architecture.depth)
        ]

    def copy_source(self, folder: Path) -> None:
        origin = Pretrained(self.source).checkpoint.folder
        for path in (path for pattern in FILES for path in origin.glob(pattern)):
            target = folder / path.relative_to(origin)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)

    def identity(self) -> Any:
        return identity(self.source, self.architecture, self.tokenizer)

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
