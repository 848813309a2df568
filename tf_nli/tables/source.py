"""A file or standard input as bytes that can be read more than once, with gzip undone."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from tf_nli.errors import UserError
from tf_nli.tables import limits

_BLOCK = 1 << 20
_GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    name: str
    extension: str  # In lower case, with no dot and no .gz.
    content: Path | bytes  # Bytes for a pipe, which can be read only once.
    size: int  # As stored.
    gzipped: bool

    def open(self) -> IO[bytes]:
        stored = io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content
        if self.gzipped:
            return cast(IO[bytes], gzip.open(stored))
        return stored.open("rb") if isinstance(stored, Path) else stored

    def head(self) -> bytes:
        with self.open() as file:
            return file.read(1 << 16)

    def blocks(self) -> Iterator[bytes]:
        with self.open() as file:
            while block := file.read(_BLOCK):
                yield block

    def seekable(self) -> IO[bytes]:
        """For formats that jump about, which is very slow inside gzip."""
        return io.BytesIO(b"".join(self.blocks())) if self.gzipped else self.open()


def open_source(path: str | Path) -> Source:
    if str(path) == "-":
        source = _piped("standard input", "", _standard_input())
    else:
        source = _stored(Path(path).expanduser())
    if source.gzipped:
        _check_gzip(source)
    return source


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise UserError("'-' means standard input, but nothing is piped in; name a file instead")
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer.read()
    return sys.stdin.read().encode()


def _piped(name: str, extension: str, data: bytes) -> Source:
    return Source(name, extension, data, len(data), data.startswith(_GZIP))


def _stored(path: Path) -> Source:
    extension = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    try:
        if path.is_dir():
            raise UserError(f"{path} is a folder; name the files inside it")
        with path.open("rb") as file:
            if not path.is_file():
                return _piped(path.name, extension, file.read())
            return Source(path.name, extension, path, path.stat().st_size, file.read(2) == _GZIP)
    except FileNotFoundError:
        raise UserError(f"{path} does not exist; check the name and the folder") from None
    except OSError as error:
        raise UserError(
            f"cannot read {path} ({error.strerror}); check its permissions, and close any program "
            "that holds it"
        ) from None


def _check_gzip(source: Source) -> None:
    """Measures first and keeps nothing, since the size in a gzip trailer can lie."""
    unpacked = 0
    try:
        for block in source.blocks():
            unpacked += len(block)
            limits.check_expansion(source.name, source.size, unpacked)
    except (OSError, EOFError, zlib.error):
        raise UserError(
            f"{source.name} is a damaged or incomplete gzip file; get a fresh copy"
        ) from None
