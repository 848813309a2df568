"""Reading the Parquet shards in which the Beam pipeline keeps its vectors."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tf_nli.index.format import ENTRY, Keys, find
from tf_nli.interfaces import Floats

VERSION = "v1"


def shard_vectors(index: Path, fingerprint: str, wanted: Keys) -> Iterator[tuple[Keys, Floats]]:
    """Those of the distinct keys `wanted` that a shard has, each once, with their vectors."""
    lacking = np.ones(len(wanted), bool)
    for path in sorted((index / VERSION / fingerprint).glob("*.parquet")):
        if not lacking.any():
            return
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                keys = np.array(file.read(["key"])["key"].to_pylist(), ENTRY["key"])
                rows, places = find(keys, wanted)
                rows, places = rows[lacking[places]], places[lacking[places]]
                if not len(rows):
                    continue
                vectors = file.read(["vector"])["vector"].take(rows).combine_chunks()
        except (pa.ArrowException, OSError):
            continue  # It is a cache, so what a damaged shard held is encoded again.
        lacking[places] = False
        yield keys[rows], vectors.flatten().to_numpy().reshape(len(rows), -1)
