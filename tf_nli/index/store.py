"""One fingerprint's files: reading, appending and repairing them under a lock.

A committed vector is never moved, overwritten or truncated away. That is what lets readers keep
the vectors file mapped, without the lock, whatever other processes do.
"""

import errno
import logging
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import filelock
import numpy as np

from tf_nli.errors import UserError
from tf_nli.index import format as layout
from tf_nli.index.format import ENTRY, FLOAT, HEADER_SIZE, Entries, Header, Ints, Keys
from tf_nli.interfaces import Floats

logger = logging.getLogger(__name__)

# The lock is held for one read or one commit, never while encoding.
LOCK_SECONDS = 120


@dataclass(frozen=True)
class Snapshot:
    """The store at one moment. The entries passed their own check; the vectors are unchecked."""

    entries: Entries
    vectors: Floats
    file: os.stat_result  # Of the vectors file, to notice that it was replaced.


class Store:
    def __init__(self, folder: Path, dimension: int) -> None:
        self.folder = folder
        self._dimension = dimension
        self._row_size = dimension * FLOAT.itemsize

    def snapshot(self) -> Snapshot:
        with self._opened() as (keys, vectors, count):
            file = os.fstat(vectors.fileno())
            slots = file.st_size // self._row_size
            entries = _read_entries(keys, 0, count)
            damaged = np.flatnonzero(~layout.intact(entries, slots))
            if len(damaged):
                self._withdraw(keys, damaged)
                entries = _read_entries(keys, 0, count)
            size = slots * self._row_size
            data = mmap.mmap(vectors.fileno(), size, access=mmap.ACCESS_READ) if size else b""
            return Snapshot(entries, np.frombuffer(data, FLOAT).reshape(-1, self._dimension), file)

    def withdraw(self, snapshot: Snapshot, positions: Ints) -> None:
        """Reports and retires the entries at `positions`, whose vectors failed their checksum."""
        with self._opened() as (keys, _, count):
            current = _read_entries(keys, 0, count)
            # Another process may have repaired or cleared them since.
            positions = positions[positions < count]
            positions = positions[current[positions] == snapshot.entries[positions]]
            if len(positions):
                self._withdraw(keys, positions)

    def append(self, new_keys: Keys, new_vectors: Floats, seen: int) -> tuple[Keys, int]:
        """Commits vectors, but for those that others have committed after entry number `seen`.

        Returns the keys that others committed, and the `seen` for the next call.
        """
        with self._opened() as (keys, vectors, count):
            theirs = _read_entries(keys, seen if seen <= count else 0, count)["key"]
            if len(theirs):
                ours = ~np.isin(new_keys, theirs)
                new_keys, new_vectors = new_keys[ours], new_vectors[ours]
            size = vectors.seek(0, os.SEEK_END)
            slot = -(-size // self._row_size)  # Past any half-written row.
            entries = layout.new_entries(new_keys, new_vectors, slot)
            try:
                _write(vectors, slot * self._row_size, new_vectors.astype(FLOAT).tobytes())
                os.fsync(vectors.fileno())
                _write(keys, HEADER_SIZE + count * ENTRY.itemsize, entries.tobytes())
                os.fsync(keys.fileno())
            except OSError:
                # Nobody has mapped these bytes yet, and a full disk wants them back.
                with suppress(OSError):
                    vectors.truncate(size)
                raise
            count += len(entries)
            _write(keys, 0, Header(self._dimension, count).pack())
            return theirs, count

    @contextmanager
    def _opened(self) -> Iterator[tuple[BinaryIO, BinaryIO, int]]:
        """The keys file, the vectors file and the number of entries, for as long as it is locked.

        Nothing stays open between calls, so a cleared index simply starts again.
        """
        folder = self.folder
        with explained(folder), locked(folder), _open(folder / layout.KEYS_FILE) as keys:
            count = self._count(keys)
            with _open(folder / layout.VECTORS_FILE) as vectors:
                yield keys, vectors, count

    def _count(self, keys: BinaryIO) -> int:
        """The number of entries. Writes the header if it is new, damaged or promises too many."""
        size = os.fstat(keys.fileno()).st_size
        present = max(size - HEADER_SIZE, 0) // ENTRY.itemsize
        header = Header.unpack(keys.read(HEADER_SIZE))
        if header is None:
            vectors = self.folder / layout.VECTORS_FILE
            if size or (vectors.exists() and vectors.stat().st_size):
                self._report("the header of its keys file was unreadable")
        elif header.version > layout.VERSION:
            raise UserError(
                f"The index in {self.folder} has format version {header.version}, and this tf-nli "
                f"reads version {layout.VERSION}. Upgrade tf-nli, or use another index folder."
            )
        elif header.dimension != self._dimension:
            raise UserError(
                f"The index in {self.folder} holds vectors of {header.dimension} numbers, but this "
                f"model's have {self._dimension}. Clear the index, or use another index folder."
            )
        elif header.count > present:
            self._report(f"its keys file was cut short by {header.count - present:,} entries")
        else:
            return header.count
        _write(keys, 0, Header(self._dimension, present).pack())
        return present

    def _withdraw(self, keys: BinaryIO, positions: Ints) -> None:
        self._report(f"{len(positions):,} of its vectors failed their check")
        entry = layout.withdrawn_entry()
        for run in np.split(positions, np.flatnonzero(np.diff(positions) != 1) + 1):
            _write(keys, HEADER_SIZE + int(run[0]) * ENTRY.itemsize, entry * len(run))

    def _report(self, damage: str) -> None:
        logger.warning(
            "The index in %s was damaged: %s. What was lost is encoded again when needed.",
            self.folder,
            damage,
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes `folder` if need be and holds its lock, which the system frees if the process dies."""
    lock = filelock.FileLock(folder / layout.LOCK_FILE, timeout=LOCK_SECONDS, mode=0o600)
    while True:
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        try:
            lock.acquire()
            break
        except FileNotFoundError:
            if folder.exists():  # Otherwise `clear` has just removed it.
                raise
    try:
        yield
    finally:
        lock.release()


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns the system's errors about the index in `folder` into a cause and a remedy."""
    try:
        yield
    except filelock.Timeout as error:
        raise UserError(
            f"Another process has kept the index in {folder} locked for {LOCK_SECONDS} seconds. "
            "Resume or stop that process, or use another index folder."
        ) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise UserError(
                f"The disk is full: there is no room for the index in {folder}. The vectors saved "
                "so far are kept; free some space and run again, or use another index folder."
            ) from error
        raise UserError(
            f"Cannot use the index in {folder}: {error.strerror or error}. "
            "Use an index folder that you can write to."
        ) from error


def _open(path: Path) -> BinaryIO:
    def private(name: str, flags: int) -> int:
        return os.open(name, flags | os.O_CREAT, 0o600)

    # Unbuffered, so that a failed write is not tried again on closing.
    return open(path, "r+b", buffering=0, opener=private)


def _write(file: BinaryIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


def _read_entries(keys: BinaryIO, start: int, end: int) -> Entries:
    keys.seek(HEADER_SIZE + start * ENTRY.itemsize)
    return layout.parse_entries(keys.read())[: end - start]
