"""A Sentence-BERT checkpoint, checked and opened, with its weights under our names."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors

from tf_nli.encoders.checkpoint import Architecture, Checkpoint
from tf_nli.encoders.download import WEIGHTS, checksum, fetch
from tf_nli.encoders.source import Source
from tf_nli.encoders.tokenizers import Tokenizer
from tf_nli.encoders.word_table import WordTable
from tf_nli.interfaces import Floats
from tf_nli.settings import configure, require

WORDS = "embedding/words"
_EMBEDDING = {
    "words": "word_embeddings.weight",
    "positions": "position_embeddings.weight",
    "segment": "token_type_embeddings.weight",
    "norm/gamma": "LayerNorm.weight",
    "norm/beta": "LayerNorm.bias",
}
_BLOCK = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "contract_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Options:
    max_length: int | None = None  # In tokens. The checkpoint's own limit if not given.
    layers: tuple[int, ...] | None = None  # Those to keep, counted from 0. All if not given.


def identity(source: Source, architecture: Architecture, tokenizer: Tokenizer) -> list[Any]:
    kept = configure(Options, source.options, "the encoder").layers
    return [source.sha256, asdict(architecture), tokenizer.get_config(), *(kept or ())]


def _plain_name(name: str) -> str:
    """A task model prefixes its body's weights, and old files have other names for LayerNorm's."""
    name = name.removeprefix("bert.").removeprefix("roberta.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")


class Pretrained:
    """The file stays mapped, so that weights can be read as they are needed."""

    def __init__(self, source: Source) -> None:
        self._options = configure(Options, source.options, "the encoder")
        folder = Path(source.name) if source.local else fetch(source.name, source.revision)
        self.checkpoint = Checkpoint(source.name, folder)
        whole = self.checkpoint.architecture()
        every = range(whole.depth)
        kept = tuple(every) if self._options.layers is None else self._options.layers
        valid = bool(kept) and set(kept) <= set(every)
        require(valid, "layers", f"some of 0 to {whole.depth - 1}, such as 0,1", kept)
        self.architecture = replace(whole, depth=len(kept))
        path = folder / WEIGHTS
        digest = checksum(path)
        if source.sha256 not in (None, digest):
            self.checkpoint.refuse(
                f"{path.resolve()} is not the file that the model was trained with (its checksum "
                f"differs); {'restore it' if source.local else 'delete it to download it again'}"
            )
        revision = None if source.local else source.revision or folder.name
        self.source = replace(source, revision=revision, sha256=digest)
        try:
            self._file = safetensors.safe_open(path, "numpy")
        except safetensors.SafetensorError as error:
            self.checkpoint.refuse(f"{path} is damaged ({error}); delete it and fetch it again")
        self._names = self._find(kept)
        self.words = WordTable(path, self._names[WORDS], self._file.get_slice(self._names[WORDS]))

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return self.checkpoint.tokenizer(self.architecture, self._options.max_length)

    def _find(self, layers: tuple[int, ...]) -> dict[str, str]:
        """The file's name for each of ours."""
        names = {f"embedding/{ours}": f"embeddings.{its}" for ours, its in _EMBEDDING.items()}
        for number, layer in enumerate(layers):
            for ours, its in _BLOCK.items():
                parts = ("gamma", "beta") if ours.endswith("norm") else ("kernel", "bias")
                for part, suffix in zip(parts, ("weight", "bias"), strict=True):
                    names[f"block_{number}/{ours}/{part}"] = f"encoder.layer.{layer}.{its}.{suffix}"
        stored = {_plain_name(name): name for name in self._file.keys()}  # noqa: SIM118
        if lacking := [its for its in names.values() if its not in stored]:
            self.checkpoint.refuse(f"{WEIGHTS} lacks {lacking[0]}")
        return {ours: stored[its] for ours, its in names.items()}

    def weights(self, words: bool = True) -> Iterator[tuple[str, Floats]]:
        """Each weight in Keras's layout, with or without the word table."""
        for ours, its in self._names.items():
            if words or ours != WORDS:
                value = self._file.get_tensor(its).astype(np.float32, copy=False)
                if ours == "embedding/segment":
                    value = value[0]
                yield ours, value.T if ours.endswith("kernel") else value
