"""Rows of a checkpoint's word table, which is most of a multilingual encoder's size."""

import json
import os
import weakref
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.encoders.tokenizers import Ids
from tf_nli.interfaces import Floats

RECENT_ROWS = 16_384  # Each read lets another thread take the GIL, which costs more than reading.


class WordTable:
    """The tensor `name` of the safetensors file at `path`, of which `mapped` is a slice.

    Rows are read from the file. Through the map, each would bring its neighbours into the
    process's memory, and a large corpus would bring the whole table.
    """

    def __init__(self, path: Path, name: str, mapped: Any) -> None:
        self._mapped, self._row, self._count = mapped, mapped[:1], mapped.get_shape()[0]
        self._file = path.open("rb")
        weakref.finalize(self, self._file.close)
        size = int.from_bytes(self._file.read(8), "little")
        self._start = 8 + size + json.loads(self._file.read(size))[name]["data_offsets"][0]
        self._recent = lru_cache(RECENT_ROWS)(self._read)

    def __call__(self, ids: Ids) -> Floats:
        """The vector of each id, in an array of any shape."""
        if (last := ids.max()) >= self._count:
            raise IndexError(f"the token {last} is not among the table's {self._count}")
        content = b"".join(map(self._recent, ids.ravel().tolist()))
        rows = np.frombuffer(content, self._row.dtype).reshape(*ids.shape, self._row.size)
        return rows.astype(np.float32, copy=False)

    def _read(self, row: int) -> bytes:
        if not hasattr(os, "pread"):  # Windows.
            return self._mapped[row : row + 1].tobytes()
        size = self._row.nbytes
        return os.pread(self._file.fileno(), size, self._start + row * size)
