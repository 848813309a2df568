"""A persistent store of vectors, found by a hash of their text. It holds no text itself."""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tf_nli import files
from tf_nli.errors import UserError
from tf_nli.index import format as layout
from tf_nli.index.format import Ints, Keys
from tf_nli.index.shards import shard_vectors
from tf_nli.index.sources import Vectors, encode_passages
from tf_nli.index.store import Snapshot, Store, explained, locked
from tf_nli.interfaces import Floats, VectorEncoder
from tf_nli.passages.clauses import vector_counts, vector_positions
from tf_nli.progress import progress

logger = logging.getLogger(__name__)

COMMIT_SECONDS = 3.0  # The work that one commit should hold, and so the most that a kill loses.
BLOCK = 320  # Texts of similar length that stay together: enough to keep every core busy.
_MOST_BLOCKS = 32  # In one commit, to bound memory under a very fast model.
_CHECKED_AT_ONCE = 512
_ATTEMPTS = 5  # A second is needed only if the index is cleared or damaged during the first.
_ABSENT = -1


class Index:
    """The vectors of `model`, kept in `folder` or else in the user's cache.

    `on_commit` is told how many texts each commit held. If it raises, nothing encoded is lost.
    """

    def __init__(
        self,
        model: VectorEncoder,
        folder: str | Path | None = None,
        on_commit: Callable[[int], None] = lambda texts: None,
    ) -> None:
        if not model.fingerprint.isalnum():
            raise ValueError(f"A fingerprint must be a hex digest, not {model.fingerprint!r}.")
        self.folder = _root(folder)
        self._model, self._on_commit = model, on_commit
        self._store = Store(self.folder / model.fingerprint, model.dimension)

    def spans_folder(self) -> Path:
        """This model's folder, which is made if need be."""
        with explained(self._store.folder), locked(self._store.folder):
            return self._store.folder

    def add(self, texts: Sequence[str], clauses: bool = False) -> Vectors:
        """As `VectorSource.add`. Each distinct text that the index lacks is encoded and saved."""
        if isinstance(texts, str):
            raise TypeError("`texts` must be a sequence of strings, not one string.")
        texts = list(texts)
        counts = vector_counts(texts, clauses)
        every_key = layout.with_clause_keys(layout.keys_of(texts), counts)
        first, inverse = np.unique(layout.find(every_key, every_key)[1], return_inverse=True)
        keys, owners = every_key[first], np.repeat(np.arange(len(texts)), counts)[first]
        snapshot = self._store.snapshot()
        slots = self._look_up(snapshot, keys, np.full(len(keys), _ABSENT))
        seen = len(snapshot.entries)
        for found in shard_vectors(self.folder, self._model.fingerprint, keys[slots == _ABSENT]):
            seen = self._store.append(*found, seen)[1]
        if seen != len(snapshot.entries):
            snapshot = self._store.snapshot()
            slots = self._look_up(snapshot, keys, np.full(len(keys), _ABSENT))
        encoded = 0
        for _ in range(_ATTEMPTS):
            missing = slots == _ABSENT
            if not missing.any():
                break
            lacking = [texts[row] for row in np.unique(owners[missing]).tolist()]
            encoded += self._encode(lacking, clauses, len(snapshot.entries))
            before, snapshot = snapshot, self._store.snapshot()
            if os.path.samestat(before.file, snapshot.file):
                # Reading back what was just written would check only the system's cache.
                new = snapshot.entries[len(before.entries) :]
                positions, places = layout.find(new["key"], keys)
                slots[places] = new["slot"][positions]
            else:
                slots[:] = _ABSENT
            slots = self._look_up(snapshot, keys, slots)
        if (slots == _ABSENT).any():
            raise UserError(
                f"The index in {self._store.folder} keeps losing what is written to it. "
                "Stop whatever is clearing it, or use an index folder on another disk."
            )
        return Vectors(snapshot.vectors, slots[inverse], encoded)

    def _look_up(self, snapshot: Snapshot, keys: Keys, checked: Ints) -> Ints:
        """The slot of a sound vector for each of the distinct `keys`, or _ABSENT.

        The slots in `checked` are known to be sound, and are not read again.
        """
        entries = snapshot.entries
        positions, wanted = layout.find(entries["key"], keys)
        slots = np.full(len(keys), _ABSENT)
        damaged = []
        # In the order of the file, which suits a disk that has not cached it.
        for start in range(0, len(positions), _CHECKED_AT_ONCE):
            here = positions[start : start + _CHECKED_AT_ONCE]
            rows = wanted[start : start + _CHECKED_AT_ONCE]
            found = entries[here]
            sound = found["slot"] == checked[rows]
            new = found[~sound]
            sums = layout.checksums(new["key"], snapshot.vectors[new["slot"]])
            sound[~sound] = sums == new["checksum"]
            slots[rows[sound]] = found["slot"][sound]
            damaged.extend(here[~sound].tolist())
        if damaged:
            self._store.withdraw(snapshot, np.array(damaged))
        return slots

    def _encode(self, texts: list[str], clauses: bool, seen: int) -> int:
        """Encodes and commits those that no other process does first. Returns how many it did."""
        counts = vector_counts(texts, clauses)
        own = layout.keys_of(texts)
        keys, waiting = layout.with_clause_keys(own, counts), np.ones(len(texts), bool)
        blocks = _blocks(np.array(list(map(len, texts))))
        encoded, at_once = 0, 1
        with progress(len(texts), "Encoding", "texts") as bar:
            while blocks:
                taken = np.concatenate(blocks[:at_once])
                del blocks[:at_once]
                batch = taken[waiting[taken]]
                if len(batch):
                    started, new = time.perf_counter(), keys[vector_positions(counts, batch)]
                    vectors = self._vectors([texts[i] for i in batch.tolist()], clauses, len(new))
                    theirs, seen = self._store.append(new, vectors, seen)
                    waiting[layout.find(own, theirs)[0]] = False
                    encoded += len(batch)
                    rate = len(batch) / max(time.perf_counter() - started, 1e-6)
                    fitting = round(rate * COMMIT_SECONDS / BLOCK)
                    at_once = max(1, min(fitting, 2 * at_once, _MOST_BLOCKS))
                    self._on_commit(len(batch))
                bar.update(len(taken))
        return encoded

    def _vectors(self, texts: list[str], clauses: bool, count: int) -> Floats:
        vectors = np.asarray(encode_passages(self._model, texts, clauses), np.float32)
        expected = (count, self._model.dimension)
        if vectors.shape != expected:
            raise ValueError(f"The model gave vectors of shape {vectors.shape}, not {expected}.")
        if not np.isfinite(vectors).all():
            raise UserError(
                "The model gave a vector that is not finite, so its weights are probably damaged. "
                "Download or train it again."
            )
        return vectors


def _blocks(lengths: Ints) -> list[Ints]:
    """Groups of similar length. They are shuffled, or the time left would be far off."""
    blocks = np.array_split(np.argsort(lengths, kind="stable"), max(1, len(lengths) // BLOCK))
    return [blocks[i] for i in np.random.default_rng(0).permutation(len(blocks))]


@dataclass(frozen=True)
class Usage:
    """What an index holds for one fingerprint."""

    fingerprint: str
    vectors: int | None  # None if the format is newer than this code.
    bytes: int
    folder: Path


def describe(folder: str | Path | None = None) -> list[Usage]:
    """One `Usage` for each fingerprint in the index. It changes nothing."""
    root = _root(folder)
    usages = []
    with explained(root):
        for store in _stores(root):
            size = _size(store / layout.KEYS_FILE) + _size(store / layout.VECTORS_FILE)
            size += sum(map(_size, store.glob(layout.SPANS_FILES)))
            usages.append(Usage(store.name, _count(store), size, store))
    return usages


def clear(folder: str | Path | None = None) -> int:
    """Removes the index's own files, and returns how many bytes they held."""
    root = _root(folder)
    freed = 0
    with explained(root):
        for store in list(_stores(root)):
            with locked(store):
                try:
                    freed += _remove(store / layout.VECTORS_FILE)
                except PermissionError:  # Windows keeps a file that is mapped.
                    logger.warning(
                        "The index in %s is in use, and was kept. Clear it again once the "
                        "programs that use it have ended.",
                        store,
                    )
                    continue
                freed += _remove(store / layout.KEYS_FILE)
                freed += sum(map(_remove, list(store.glob(layout.SPANS_FILES))))
                with suppress(OSError):  # Windows removes the lock's file on release instead.
                    (store / layout.LOCK_FILE).unlink()
            with suppress(OSError):  # It stays if anything else is in it.
                store.rmdir()
    return freed


def _root(folder: str | Path | None) -> Path:
    return (files.cache_dir() / "index" if folder is None else Path(folder)).expanduser().absolute()


def _stores(root: Path) -> Iterator[Path]:
    names = (layout.KEYS_FILE, layout.VECTORS_FILE, layout.LOCK_FILE)
    for path in sorted(root.iterdir()) if root.exists() else []:
        # Unlike Path.is_file, this passes over other people's folders that cannot be read.
        ours = any(os.path.isfile(path / name) for name in names)  # noqa: PTH113
        if ours and path.name.isalnum() and not path.is_symlink():
            yield path


def _count(store: Path) -> int | None:
    try:
        data = (store / layout.KEYS_FILE).read_bytes()
    except FileNotFoundError:
        return 0
    header = layout.Header.unpack(data[: layout.HEADER_SIZE])
    entries = layout.parse_entries(data[layout.HEADER_SIZE :])
    slots = sys.maxsize  # Without a header, the size of a row is unknown.
    if header:
        if header.version > layout.VERSION:
            return None
        entries = entries[: header.count]
        slots = _size(store / layout.VECTORS_FILE) // (header.dimension * layout.FLOAT.itemsize)
    return int((layout.intact(entries, slots) & (entries["slot"] != layout.WITHDRAWN)).sum())


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _remove(path: Path) -> int:
    size = _size(path)
    path.unlink(missing_ok=True)
    return size
