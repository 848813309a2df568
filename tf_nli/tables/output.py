"""Where results go: checked before the slow work, and replaced whole or not at all."""

import logging
import os
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tf_nli.errors import UserError
from tf_nli.files import atomic_file
from tf_nli.tables.cells import EXCEL_CELL
from tf_nli.tables.table import PUBLIC, Privacy

log = logging.getLogger(__name__)

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet")
DECIMALS = 4
CHUNK_ROWS = 10_000


def output_format(path: str | Path, formats: Collection[str] = FORMATS) -> str:
    known = [name.lstrip(".") for name in formats]
    extension = Path(path).suffix[1:].lower()
    if extension not in known:
        choices = ", ".join(f".{name}" for name in known)
        message = f"cannot tell which format {path} should have; end it with one of {choices}"
        raise UserError(message, "output-format", file=str(path), formats=known)
    return extension


def check_output(
    path: str | Path, inputs: Sequence[str | Path] = (), formats: Collection[str] = FORMATS
) -> None:
    """Raises now what writing to `path` would raise later. `formats` are extensions."""
    if str(path) == "-":
        return
    target = _resolved(path)
    try:
        if target.is_dir():
            raise _error(path, "is a folder; name a file inside it", "is-folder")
        output_format(path, formats)
        if not target.parent.is_dir():
            raise _error(path, "is in a folder that does not exist; create it", "no-folder")
        if target.exists():
            if any(_is_same(target, name) for name in inputs):
                raise _error(path, "is also an input; choose another name", "output-is-input")
            if not target.is_file():
                raise _error(path, "is no ordinary file; use '-' for standard output", "unwritable")
            target.open("r+b").close()  # On Windows this fails while Excel has it open.
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


def _resolved(path: str | Path) -> Path:
    """Writing goes through a symbolic link, and leaves the link in place."""
    return Path(os.path.realpath(Path(path).expanduser()))


def _is_same(target: Path, source: str | Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        if str(source) == "-":  # The shell may have opened the same file as standard input.
            return os.path.samestat(target.stat(), os.fstat(sys.stdin.fileno()))
        return target.samefile(_resolved(source))
    return False


def _error(path: str | Path, problem: str, code: str) -> UserError:
    return UserError(f"{path} {problem}", code, file=str(path))


def _unwritable(path: str | Path, error: OSError) -> UserError:
    remedy = "close it if it is open, free some space, or choose another place"
    return _error(path, f"cannot be written ({error.strerror or error}); {remedy}", "unwritable")


@contextmanager
def replacing(path: str | Path, privacy: Privacy = PUBLIC) -> Iterator[Path]:
    """Yields a name to write to, which only its owner can read if the input was private."""
    try:
        with atomic_file(_resolved(path), privacy.private) as temporary:
            yield temporary
    except OSError as error:
        raise _unwritable(path, error) from None


def chunks(frame: pd.DataFrame) -> Iterator[list[list[Any]]]:
    """The columns' values, some rows at a time. Only scores are NumPy float32, and get rounded."""
    for start in range(0, len(frame), CHUNK_ROWS):
        columns = (column for _, column in frame.iloc[start : start + CHUNK_ROWS].items())
        yield [values_of(column) for column in columns]


def values_of(column: pd.Series) -> list[Any]:
    if column.dtype == np.float32:
        return column.astype(float).round(DECIMALS).tolist()
    if column.dtype == pd.ArrowDtype(pa.float32()):  # A user's, with no more digits than it holds.
        return pa.array(column).cast(pa.string()).cast(pa.float64()).to_pylist()
    return column.tolist()


def report_cut(count: int) -> None:
    if count:
        log.warning(
            f"{count:,} cell(s) were cut to Excel's {EXCEL_CELL:,} characters and end in …; plain "
            "CSV, JSON Lines and Parquet keep them whole"
        )
