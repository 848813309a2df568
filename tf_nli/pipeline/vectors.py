"""A piece's vectors as a Parquet shard. Like the local index, it holds hashes and no text."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from apache_beam.io.filesystems import FileSystems

from tf_nli.interfaces import Floats, VectorModel
from tf_nli.pipeline.shards import Piece, Unreadable, has_shard, opened, write_shard

VERSION = "v1"


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]


class Remembering:
    """`model`, except that it takes the vectors that it can from the piece's shard."""

    def __init__(self, model: VectorModel, index: str, piece: Piece) -> None:
        self._model = model
        self._folder = FileSystems.join(index, VERSION, model.fingerprint)
        self._name = f"{_digest(piece.path).hex()}-{piece.rows.start}"
        self._stored: dict[bytes, Floats] = {}
        self._used: dict[bytes, Floats] = {}
        self.encoded = 0
        if has_shard(self._folder, self._name):
            path = FileSystems.join(self._folder, f"{self._name}.parquet")
            with suppress(Unreadable), opened(path) as file:  # A damaged shard is made again.
                table = file.read()
                rows = table["vector"].combine_chunks().flatten().to_numpy()
                vectors = rows.reshape(-1, model.dimension)
                self._stored = dict(zip(table["key"].to_pylist(), vectors, strict=True))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def encode(self, texts: Sequence[str]) -> Floats:
        keys = list(map(_digest, texts))
        if new := {k: text for k, text in zip(keys, texts, strict=True) if k not in self._stored}:
            self._stored.update(zip(new, self._model.encode(list(new.values())), strict=True))
            self.encoded += len(new)
        self._used.update((key, self._stored[key]) for key in keys)
        return np.stack([self._stored[key] for key in keys])

    def save(self) -> None:
        if self.encoded:
            values = np.concatenate(list(self._used.values()))
            vectors = pa.FixedSizeListArray.from_arrays(values, self._model.dimension)
            table = pa.table({"key": pa.array(self._used, pa.binary(16)), "vector": vectors})
            write_shard(table, self._folder, self._name)
