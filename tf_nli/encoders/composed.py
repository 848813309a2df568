"""The encoders of `designs.py`. Their weights are our own, but for a downloaded word table."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import keras, tf
from tf_nli.encoders import COMPOSED
from tf_nli.encoders.base import TextEncoder
from tf_nli.encoders.designs import DESIGNS, design_options
from tf_nli.encoders.lexicon import Lexicon, new_lexicon, word_table
from tf_nli.encoders.pretrained import WORDS, Pretrained
from tf_nli.encoders.source import Source
from tf_nli.encoders.tokenizers import Tokenizer, pad
from tf_nli.encoders.wiring import network
from tf_nli.encoders.words import STRIDE, Words
from tf_nli.errors import UserError
from tf_nli.layers.base import Tensor, serializable
from tf_nli.layers.naming import named_weights
from tf_nli.layers.rows import spread

DESCRIPTION = "encoder.json"
# A checkpoint's rows are tiny, since a LayerNorm follows them there. This is about GloVe's size.
SUBWORD_SIZE = 0.5
COMPONENT_TEXTS, TEXTS_AT_ONCE = 20_000, 512


@serializable
class Composed(TextEncoder):
    """`new` is true until it has seen training texts, from which it takes words and statistics."""

    tokenizer: Tokenizer

    def __init__(self, source: Source, lexicon: Lexicon, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.source, self.lexicon, self.tokenizer = source, lexicon, lexicon.tokenizer
        self.design = DESIGNS[source.name]
        self.options, self.new = design_options(source.name, source.options), False
        self.network = network(self.design, self.options, lexicon, self.dtype_policy.name)
        self.network.trainable = self.trainable
        shapes = {name: tensor.shape for name, tensor in self.network.output.items()}
        self.dimension, self.vocabulary_size = shapes["vector"][1], lexicon.size
        self.token_width = shapes["states"][1] if "states" in shapes else None
        self.direction_width = shapes["forward"][1] if "forward" in shapes else None
        self.batch_scale = 4 * (STRIDE if self.design.embedding == "characters" else 1)

    @classmethod
    def load(cls, source: Source, dtype: str | None = None) -> "Composed":
        """A new encoder by name, or a saved one, whose weights its model's changes then supply."""
        if source.local:
            encoder = cls.from_config(_read(source) | {"dtype": dtype, "name": "encoder"})
            for name, value in encoder.pretrained_weights():
                encoder.named_weights()[name].assign(value)
            return encoder
        lexicon, table = new_lexicon(design_options(source.name, source.options))
        encoder = cls(source, lexicon, dtype=dtype, name="encoder")
        encoder.new = True
        if table is not None:
            embedding = encoder.network.get_layer("embedding")
            embedding.words.assign(table)
            if not isinstance(lexicon.tokenizer, Words):
                sample = table[:: max(1, len(table) // 2000)].astype(np.float64)
                embedding.scale.assign(SUBWORD_SIZE / np.sqrt(np.mean(sample**2)))
        return encoder

    def adapt(self, texts: Iterable[str]) -> None:
        if not self.new:
            return
        distinct, words = list(dict.fromkeys(texts)), self.tokenizer
        learned = self.lexicon.learned
        self.adopt(words.commonest(distinct) if learned and isinstance(words, Words) else "")
        if self.counts_words and distinct:
            self._count(distinct)

    def adopt(self, vocabulary: str) -> None:
        """Takes the words that were found in training texts, unless its vectors came with words."""
        self.new = False
        if self.lexicon.learned and isinstance(self.tokenizer, Words):
            self.tokenizer = replace(self.tokenizer, vocabulary=vocabulary)
            self.lexicon = replace(self.lexicon, tokenizer=self.tokenizer)

    @property
    def counts_words(self) -> bool:
        return self.design.embedding in ("counts", "weighted")

    def _count(self, texts: list[str]) -> None:
        rows, sif = self.tokenizer(texts), self.design.embedding == "weighted"
        ids = np.concatenate(rows if sif else [np.unique(row) for row in rows])
        counts = np.bincount(ids, minlength=self.lexicon.size)
        counts[list(self.lexicon.ignored)] = 0
        importance = self.network.get_layer("weighing").importance
        if not sif:  # scikit-learn's smoothed IDF, which also drops the words that it never saw.
            importance.assign((np.log((1 + len(rows)) / (1 + counts)) + 1) * (counts > 0))
            return
        a = self.options.smoothing
        importance.assign(a / (a + counts / max(1, counts.sum())))
        rows = sorted(rows[:: -(-len(rows) // COMPONENT_TEXTS)], key=len)
        parts = (pad(rows[i : i + TEXTS_AT_ONCE]) for i in range(0, len(rows), TEXTS_AT_ONCE))
        vectors = np.concatenate([self.network(part)["pooled"] for part in parts], dtype=float)
        first = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -1]
        self.network.get_layer("common").direction.assign(first * vectors.any())

    def embed(self, inputs: Tensor, training: bool = False) -> Tensor:
        return self.network(inputs, training=training)["vector"]

    def _spread(self, inputs: Tensor, training: bool, *names: str) -> list[Tensor]:
        found = self.network(inputs, training=training)
        return [tf.cast(spread(found[name], found["rows"]), tf.float32) for name in names]

    def token_ids(self, inputs: Tensor) -> Tensor:
        return inputs[:, ::STRIDE] if self.design.embedding == "characters" else inputs

    def token_states(self, inputs: Tensor, training: bool = False) -> Tensor:
        if self.token_width is None:
            return super().token_states(inputs, training)
        return self._spread(inputs, training, "states")[0]

    def directional_states(self, inputs: Tensor, training: bool = False) -> tuple[Tensor, Tensor]:
        if self.direction_width is None:
            return super().directional_states(inputs, training)
        forward, backward = self._spread(inputs, training, "forward", "backward")
        return (
            tf.pad(forward[:, :-1], [(0, 0), (1, 0), (0, 0)]),
            tf.pad(backward[:, 1:], [(0, 0), (0, 1), (0, 0)]),
        )

    @property
    def word_table(self) -> keras.Variable | None:
        return self.named_weights().get(WORDS)

    def named_weights(self) -> dict[str, keras.Variable]:
        return named_weights(self.network)

    def pretrained_weights(self) -> Iterator[tuple[str, NDArray[Any]]]:
        if self.lexicon.download:
            yield WORDS, word_table(Pretrained(self.lexicon.download))

    def blocks(self) -> list[list[str]]:
        names, depth = list(self.named_weights()), getattr(self.options, "layers", 0)
        return [[name for name in names if name.startswith(f"block_{n}_")] for n in range(depth)]

    def _description(self, whole: bool) -> dict[str, Any]:
        return {
            "design": self.source.name,
            "options": asdict(self.options),  # All of them, so that the defaults may change.
            "lexicon": self.lexicon.get_config(whole),
        }

    def store(self, folder: Path) -> Source:
        content = json.dumps(self._description(whole=False), indent=2).encode()
        folder.mkdir()
        (folder / DESCRIPTION).write_bytes(content)
        return Source(COMPOSED, folder.name, local=True, sha256=hashlib.sha256(content).hexdigest())

    def twin(self) -> "Composed":
        return Composed(self.source, self.lexicon, name=self.name)

    def identity(self) -> Any:
        """Covers the weights as they are now: nothing else tells two random starts apart."""
        facts, digest = self._description(whole=False), hashlib.sha256()
        facts["options"].pop("vectors", None)
        for name, weight in sorted(self.named_weights().items()):
            if name != WORDS or not self.lexicon.download:
                digest.update(weight.numpy().tobytes())
        return [facts, digest.hexdigest()]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | self._description(whole=True)

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Composed":
        config = dict(config)
        source = Source(COMPOSED, config.pop("design"), options=config.pop("options"))
        if source.name not in DESIGNS:
            raise UserError(f"this release has no encoder {source.name!r}; upgrade tf-nli")
        options = design_options(source.name, source.options)
        return cls(source, Lexicon.from_config(config.pop("lexicon"), options), **config)


def _read(source: Source) -> dict[str, Any]:
    path = Path(source.name) / DESCRIPTION
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != source.sha256:
        raise UserError(f"{path} is missing or does not match its checksum; restore it")
    return dict(json.loads(content))
