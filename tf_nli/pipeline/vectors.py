"""A piece's vectors as a Parquet shard. Like the local index, it holds hashes and no text."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
from apache_beam.io.filesystems import FileSystems

from tf_nli.index.format import keys_of, with_clause_keys
from tf_nli.index.shards import VERSION
from tf_nli.index.sources import Vectors, encode_passages
from tf_nli.interfaces import Floats, VectorModel
from tf_nli.passages.clauses import vector_counts, vector_positions
from tf_nli.pipeline.shards import Piece, Unreadable, has_shard, opened, write_shard


class ShardVectors:
    """A `VectorSource` that takes what it can from the piece's shard, and encodes the rest."""

    def __init__(self, model: VectorModel, index: str, piece: Piece) -> None:
        self._model = model
        self._folder = FileSystems.join(index, VERSION, model.fingerprint)
        digest = hashlib.sha256(piece.path.encode(errors="replace")).hexdigest()
        self._name = f"{digest[:32]}-{piece.rows.start}"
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

    def add(self, texts: Sequence[str], clauses: bool = False) -> Vectors:
        counts = vector_counts(texts, clauses)
        keys = with_clause_keys(keys_of(texts), counts).view("V16").tolist()
        owners = np.repeat(np.arange(len(texts)), counts)
        lacking = np.unique(owners[[key not in self._stored for key in keys]])
        if len(lacking):
            vectors = encode_passages(self._model, [texts[i] for i in lacking], clauses)
            new = [keys[position] for position in vector_positions(counts, lacking)]
            self._stored.update(zip(new, vectors, strict=True))
            self.encoded += len(lacking)
        self._used.update((key, self._stored[key]) for key in keys)
        found = np.array([self._stored[key] for key in keys], np.float32)
        return Vectors(found.reshape(-1, self._model.dimension), np.arange(len(keys)), len(lacking))

    def spans_folder(self) -> None:
        return None

    def save(self) -> None:
        if self.encoded:
            values = np.concatenate(list(self._used.values()))
            vectors = pa.FixedSizeListArray.from_arrays(values, self._model.dimension)
            table = pa.table({"key": pa.array(self._used, pa.binary(16)), "vector": vectors})
            write_shard(table, self._folder, self._name, changes=True)
