"""The bytes of an index's files. docs/index.md describes them."""

import hashlib
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tf_nli.interfaces import Floats

VERSION = 1
KEYS_FILE = "keys.tfnli"
VECTORS_FILE = "vectors.tfnli"
LOCK_FILE = "lock.tfnli"
SPANS_FILES = "spans-*.tfnli"

Keys = NDArray[np.bytes_]
Entries = NDArray[np.void]
Ints = NDArray[np.int64]

FLOAT = np.dtype("<f4")
ENTRY = np.dtype([("key", "S16"), ("slot", "<i8"), ("checksum", "<u4"), ("parity", "<u4")])
WITHDRAWN = -1  # The slot of an entry that was found damaged.

# Every version must keep the magic, the version and the checksum where they are. That is how a
# newer format is told from a flipped bit.
_MAGIC = b"TFNLIIDX"
_FIELDS = struct.Struct("<8sIIQ4x")
HEADER_SIZE = _FIELDS.size + 4
_PARITY = 0x494C4E54  # Not zero, so that a zeroed stretch of disk fails the check.


@dataclass(frozen=True)
class Header:
    dimension: int
    count: int  # Committed entries. Whatever follows them was left by an interrupted writer.
    version: int = VERSION

    def pack(self) -> bytes:
        fields = _FIELDS.pack(_MAGIC, self.version, self.dimension, self.count)
        return fields + zlib.crc32(fields).to_bytes(4, "little")

    @staticmethod
    def unpack(data: bytes) -> "Header | None":
        """None if the header is damaged."""
        fields, checksum = data[: _FIELDS.size], data[_FIELDS.size :]
        if len(data) != HEADER_SIZE or zlib.crc32(fields) != int.from_bytes(checksum, "little"):
            return None
        magic, version, dimension, count = _FIELDS.unpack(fields)
        return Header(dimension, count, version) if magic == _MAGIC else None


def keys_of(texts: Sequence[str]) -> Keys:
    digests = (hashlib.sha256(t.encode("utf-8", "surrogatepass")).digest()[:16] for t in texts)
    return np.fromiter(digests, ENTRY["key"], len(texts))


def with_clause_keys(keys: Keys, counts: Ints) -> Keys:
    """`counts` keys for each: its own, and then for clause n its own plus n in the first word."""
    every = np.repeat(keys, counts)
    numbers = np.arange(len(every)) - np.repeat(np.cumsum(counts) - counts, counts)
    every.view("<u8")[::2] += numbers.astype(np.uint64)
    return every


def find(stored: Keys, wanted: Keys) -> tuple[Ints, Ints]:
    """Where `stored` has one of the keys `wanted`, and the first place of each in `wanted`."""

    def arrow(keys: Keys) -> pa.Array:
        data = pa.py_buffer(np.ascontiguousarray(keys).view(np.uint8))
        return pa.Array.from_buffers(pa.binary(keys.itemsize), len(keys), [None, data])

    places = pc.index_in(arrow(stored), arrow(wanted)).fill_null(-1).to_numpy().astype(np.int64)
    return np.flatnonzero(places >= 0), places[places >= 0]


def checksums(keys: Keys, vectors: Floats) -> NDArray[np.uint32]:
    """CRC-32 of each key followed by its vector, so that no vector passes for another text's."""
    # As void, a key keeps its trailing zero bytes.
    seeds = map(zlib.crc32, keys.view("V16").tolist())
    rows = np.ascontiguousarray(vectors, FLOAT)
    return np.fromiter(map(zlib.crc32, rows, seeds), np.uint32, len(keys))


def _parity(entries: Entries) -> NDArray[np.uint32]:
    words = entries.view("<u4").reshape(-1, ENTRY.itemsize // 4)
    return np.bitwise_xor.reduce(words[:, :-1], axis=1) ^ np.uint32(_PARITY)


def new_entries(keys: Keys, vectors: Floats, first_slot: int) -> Entries:
    entries = np.zeros(len(keys), ENTRY)
    entries["key"] = keys
    entries["slot"] = first_slot + np.arange(len(keys))
    entries["checksum"] = checksums(keys, vectors)
    entries["parity"] = _parity(entries)
    return entries


def withdrawn_entry() -> bytes:
    entry = np.zeros(1, ENTRY)
    entry["slot"] = WITHDRAWN
    entry["parity"] = _parity(entry)
    return entry.tobytes()


def intact(entries: Entries, slots: int) -> NDArray[np.bool_]:
    """Which entries pass their own check and point inside a vectors file of `slots` rows."""
    slot = entries["slot"]
    return (entries["parity"] == _parity(entries)) & (slot >= WITHDRAWN) & (slot < slots)


def parse_entries(data: bytes) -> Entries:
    return np.frombuffer(data, ENTRY, len(data) // ENTRY.itemsize)
