"""Parquet files on any of Beam's file systems, read in pieces and written whole or not at all."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

_AS_IS = {"compression_type": CompressionTypes.UNCOMPRESSED}


class Unreadable(Exception):
    """The fault is in the data, so trying again would not help."""


@dataclass(frozen=True)
class Piece:
    """Rows `start` to `stop` of a row group, which itself starts at the file's row `offset`."""

    path: str
    name: str
    group: int
    offset: int
    start: int
    stop: int

    @property
    def rows(self) -> range:
        """Counted from 1 in the file."""
        return range(self.offset + self.start + 1, self.offset + self.stop + 1)


@contextmanager
def opened(path: str) -> Iterator[pq.ParquetFile]:
    with FileSystems.open(path, **_AS_IS) as file:
        try:
            yield pq.ParquetFile(file, page_checksum_verification=True)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            # Arrow reports bad bytes as a bare OSError. A failing disk or network must be retried.
            failing = isinstance(error, OSError) and (type(error) is not OSError or error.errno)
            if failing or isinstance(error, MemoryError):
                raise
            raise Unreadable(f"damaged or not Parquet: {str(error).strip()}") from error


def pieces(path: str, number: int, size: int) -> list[Piece]:
    """Their names sort in the order of the rows."""
    with opened(path) as file:
        counts = [file.metadata.row_group(g).num_rows for g in range(file.num_row_groups)]
    found: list[Piece] = []
    offset = 0
    for group, count in enumerate(counts):
        for start in range(0, count, size):
            name = f"{number:06}-{len(found):06}"
            found.append(Piece(path, name, group, offset, start, min(start + size, count)))
        offset += count
    return found


def read_piece(piece: Piece) -> pa.Table:
    with opened(piece.path) as file:
        batches, seen = [], 0
        for batch in file.iter_batches(piece.stop - piece.start, [piece.group]):
            low, high = max(piece.start - seen, 0), piece.stop - seen
            batches += [batch[low:high]] if low < len(batch) else []
            if (seen := seen + len(batch)) >= piece.stop:
                return pa.Table.from_batches(batches)
    raise Unreadable("damaged: it has fewer rows than its footer says")


def read_bytes(path: str) -> bytes:
    with FileSystems.open(path, **_AS_IS) as file:
        return bytes(file.read())


def write_bytes(content: bytes, folder: str, name: str, changes: bool = False) -> None:
    """Parquet readers skip the name of an unfinished file.

    On Windows and HDFS a rename does not replace. An earlier attempt's file is as good as this
    one's and stays, so that no result is ever missing, unless the content `changes` between runs.
    """
    temporary, path = (FileSystems.join(folder, n) for n in (f"_{uuid.uuid4().hex}.tmp", name))
    with FileSystems.create(temporary, **_AS_IS) as file:
        file.write(content)
    try:
        FileSystems.rename([temporary], [path])
    except OSError:
        if not FileSystems.exists(path):
            raise
        FileSystems.delete([path if changes else temporary])
        if changes:
            FileSystems.rename([temporary], [path])


def write_shard(table: pa.Table, folder: str, name: str, changes: bool = False) -> None:
    buffer = pa.BufferOutputStream()
    pq.write_table(table, buffer, write_page_checksum=True)
    write_bytes(buffer.getvalue().to_pybytes(), folder, f"{name}.parquet", changes)


def has_shard(folder: str, name: str) -> bool:
    return bool(FileSystems.exists(FileSystems.join(folder, f"{name}.parquet")))
